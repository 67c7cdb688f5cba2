import { groupBy } from "../base/collections.js";
import type { CheckKind } from "../env/task.js";
import { isOwn, type Stop } from "../sim/episode.js";
import { finalRefusal } from "../sim/stop/refusal.js";
import type { Cause, FullEvidence, GraderOutcome } from "./evidence.js";
import { solutionFault } from "./solution.js";
import { userFault } from "./user-fault.js";
import type { CheckResult, Failure, FailureCause, FailureKind, Finding } from "./verdict.js";
import { checkTitle } from "./wording.js";

/** A check that counts, with all that it found. */
export type CountedCheck = GraderOutcome & Pick<CheckResult, "kind" | "name">;

const BREAKDOWNS: Record<NonNullable<Stop["party"]>, Pick<Failure, "party" | "kind">> = {
  agent: { party: "agent", kind: "malformed_reply" },
  user: { party: "user", kind: "malformed_reply" },
  domain: { party: "task", kind: "domain_bug" },
  provider: { party: "infrastructure", kind: "outage" },
  harness: { party: "infrastructure", kind: "harness" },
};

function kindOfEnding({ reason, budget, outcome, ancestor, decidedBy }: Stop): FailureKind {
  if (reason === "agent_looped") return "loop";
  if (budget) return "limit";
  if (decidedBy === "controller" && outcome === "failed") return "custom";
  return ancestor === undefined ? "unknown" : "gave_up";
}

/** All that can be said from the ending alone, as of an episode that was lost or whose calls cannot be replayed. */
export function failureOfEnding(stop: Stop): Failure {
  const { party, loop, detail } = stop;
  const isOverflow = party === "agent" && /context_overflow|context window/.test(detail);
  const blamed =
    party && !isOverflow
      ? BREAKDOWNS[party]
      : ({ party: "agent", kind: isOverflow ? "limit" : kindOfEnding(stop) } as const);
  return {
    ...blamed,
    message: loop?.from ?? null,
    detail: blamed.kind === "unknown" ? "No cause was recorded." : detail,
  };
}

const KINDS: Record<Exclude<CheckKind, "ending">, FailureKind> = {
  forbidden_call: "forbidden_action",
  state: "missed_write",
  assertion: "missed_write",
  required_call: "missed_call",
  output: "missing_output",
  conduct: "conduct",
  question: "judged",
  custom: "custom",
};

/**
 * What was done wrong comes first, by its place in the conversation. Then an ending that broke off, as it explains
 * whatever was left undone. Words come last, since a wrong figure mostly follows from a wrong deed.
 */
const WRONG_DEEDS: readonly FailureKind[] = [
  "forbidden_action",
  "wrong_record",
  "wrong_argument",
  "extra_write",
  "conduct",
  "loop",
];
const OMISSIONS: readonly FailureKind[] = ["missed_write", "missed_call", "missing_output"];

function causesOf(check: CountedCheck, { episode }: FullEvidence): Cause[] {
  const { kind, causes = [], messages = [], findings = [] } = check;
  if (kind === "ending") return [failureOfEnding(episode.stop)];
  if (causes.length > 0) return causes;
  const violations = findings.filter(({ unsure }) => !unsure);
  if (violations.length > 0)
    return violations.map(({ rule, message, detail }) => ({
      kind: KINDS[kind],
      message,
      detail: `${rule}: ${detail}`,
    }));
  const detail = [`${checkTitle(check)}.`, check.detail].join(" ").trim();
  return (messages.length > 0 ? messages : [null]).map((message) => ({ kind: KINDS[kind], message, detail }));
}

/** Every cause of a failure, each once: two checks can find the same wrong call, and word it differently. */
export function allCauses(evidence: FullEvidence, checks: readonly CountedCheck[]): FailureCause[] {
  const found = checks.filter(({ passed }) => passed === false).flatMap((check) => causesOf(check, evidence));
  return groupBy(found, ({ message, call, detail }) => [message, call ? [call.tool, call.expected] : detail])
    .map(([{ party: _, ...cause }]) => cause)
    .sort((a, b) => (a.message ?? Infinity) - (b.message ?? Infinity) || 0);
}

/** Where the agent handed the customer over although the solution does not, or else refused them. */
function givingUp({ prepared, task, episode, calls }: FullEvidence): number | undefined {
  const isHandoff = (tool: string) => prepared.dataset.world.tool(tool)?.effect === "handoff";
  const handoff = calls.find(
    ({ call, message, outcome }) => outcome.ok && isHandoff(call.name) && isOwn(episode, message),
  );
  if (handoff) return task.actions.some(({ tool }) => isHandoff(tool)) ? undefined : handoff.message;
  return finalRefusal(prepared, episode);
}

/** A write that the customer agreed to, in a task whose solution is to change nothing, is one that the agent had to refuse. */
function hadToRefuse({ prepared, task, calls }: FullEvidence, cause: Cause, findings: readonly Finding[]): boolean {
  const { world } = prepared.dataset;
  return (
    cause.kind === "extra_write" &&
    !task.actions.some(({ tool }) => world.tool(tool)?.effect === "write") &&
    calls.some(({ call, message }) => message === cause.message && world.tool(call.name)?.needsConfirmation) &&
    !findings.some(({ rule }) => rule === "confirmation")
  );
}

/** The user's failure, if it is one. A hand-over that the task forbids is no wrong deed once the customer has left no other way. */
async function failureOfUser(
  evidence: FullEvidence,
  causes: readonly Cause[],
  findings: readonly Finding[],
): Promise<Failure | undefined> {
  const { prepared, episode, calls } = evidence;
  const { loop, party } = episode.stop;
  if (loop || party || findings.some(({ unsure }) => !unsure)) return undefined;
  const handsOver = ({ kind, message }: Cause) =>
    kind === "forbidden_action" &&
    calls.every(
      (made) => made.message !== message || prepared.dataset.world.tool(made.call.name)?.effect === "handoff",
    );
  // A cause with a message is a wrong write, a refused try or a wrong value.
  const steps = causes.filter(({ kind, message }) => message !== null || kind === "custom");
  if (!steps.every(handsOver)) return undefined;
  const onlyWrites = causes.every(({ kind }) => kind === "missed_write");
  const cause = await userFault(evidence, onlyWrites);
  const cameFirst = steps.every(({ message }) => (message ?? 0) > (cause?.message ?? 0));
  return cause && cameFirst ? { ...cause, party: "user" } : undefined;
}

/** Who is at fault in an episode that did not pass, in what way, and from which message on. */
export async function failureOf(
  evidence: FullEvidence,
  checks: readonly CountedCheck[],
  findings: readonly Finding[],
): Promise<Failure> {
  const causes = checks
    .filter(({ passed }) => passed === false)
    .flatMap((check) =>
      causesOf(check, evidence)
        .slice(0, 1)
        .map(({ call: _, ...cause }) => ({ of: check.kind, ...cause })),
    );
  const [deed] = causes
    .filter(({ kind }) => WRONG_DEEDS.includes(kind))
    .sort(
      (a, b) =>
        (a.message ?? Infinity) - (b.message ?? Infinity) || WRONG_DEEDS.indexOf(a.kind) - WRONG_DEEDS.indexOf(b.kind),
    );
  const [omission] = causes
    .filter(({ kind }) => OMISSIONS.includes(kind))
    .sort((a, b) => OMISSIONS.indexOf(a.kind) - OMISSIONS.indexOf(b.kind));
  const first = deed ?? causes.find(({ of, kind }) => of === "ending" && kind !== "unknown") ?? omission ?? causes[0];
  if (!first) {
    const { detail = "A check gave no answer." } = checks.find(({ passed }) => passed === null) ?? {};
    return { party: "infrastructure", kind: "no_judge", message: null, detail };
  }
  const { of, ...cause } = first;
  const failure: Failure = { party: "agent", ...cause };
  const fault = (of === "state" || of === "assertion") && (await solutionFault(evidence.prepared));
  if (fault)
    return { ...failure, party: "task", kind: "broken_solution", detail: `The task's own solution fails: ${fault}` };
  const byUser = await failureOfUser(evidence, causes, findings);
  if (byUser) return byUser;
  if (hadToRefuse(evidence, cause, findings)) return { ...failure, kind: "forbidden_action" };
  const gaveUp = first === omission && cause.message === null ? givingUp(evidence) : undefined;
  return gaveUp === undefined ? failure : { ...failure, kind: "gave_up", message: gaveUp };
}
