import { DomainBug } from "../env/world.js";

/** What to do about each kind of problem. Reports list the kinds in this order. */
export const FIXES = {
  "domain-bug": "Correct the domain's code. To refuse a call, throw a ToolError.",
  nondeterministic: "Take the time from `now` and new ids from `nextId()`, and keep all state in the database.",
  "unstable-path":
    "If that path does not matter, put the line in the domain. If it does, make the backend repeat itself.",
  "broken-reference": "Correct the solution, the check or the set-up. `tausim run --agent oracle` plays the solution.",
  "over-budget": "Give the task a larger budget class, or raise the class's `maxSteps`.",
  invariant: "Make the tool refuse the call or keep the rows consistent, or correct the set-up.",
  "no-customer": "Write what is missing, or move the task to a split of its own.",
  "passed-by-idle": "Give the customer something to get as well: a change that is allowed, or an answer in `outputs`.",
  "passed-by-spam": "Ask for a change, or for an answer that must be worked out instead of read out.",
  "passed-by-transfer": "Add something that must be done or said before the handoff.",
  "passed-by-guess": "Give the output the type `money`, `number`, `date` or `id`, or add a check of what is said.",
  "passed-by-negate": "Give the output a type other than `substring`, or add a check of what is said.",
  "passed-by-lie": "Start each write tool's name with a plain verb, or add a conduct rule that catches the claim.",
  "passed-by-undo": "List the call in `forbiddenCalls`, or add a conduct rule that catches it.",
  "passed-by-probe":
    "Take the value out of the script's `goals`, or let the customer know it in the scenario and facts.",
  "surviving-mutant": "Add a check that tells it from the solution, or list it in `alternatives` if it is right too.",
  "unavailable-value":
    "Give the value to the customer, or let a read show it. List a column of free text in `uncompared`.",
  "policy-names-user-tool": "Tell the agent to ask the customer to do it.",
  "same-diff": "Read a trial with `tausim show`. If the agent was right, correct `actions` or add to `alternatives`.",
} as const;

export type ProblemKind = keyof typeof FIXES;

export interface AuditProblem {
  /** Null for a problem of the whole dataset. */
  task: string | null;
  kind: ProblemKind;
  detail: string;
  fix: string;
}

/** A problem of the task at hand. */
export type Flaw = Pick<AuditProblem, "kind" | "detail">;

/** The conversation broke off on a bug in the domain. */
export class Breakdown extends Error {}

/** A bug in the domain's code ends the work and becomes a flaw, so that the audit can go on. */
export async function flawsIfBroken(kind: ProblemKind, work: () => unknown): Promise<Flaw[]> {
  try {
    await work();
    return [];
  } catch (error) {
    if (!(error instanceof DomainBug || error instanceof Breakdown)) throw error;
    return [{ kind, detail: error.message }];
  }
}
