import type { Protocol } from "../env/dataset.js";
import type { Installed } from "../env/installed.js";
import type { CheckKind } from "../env/task.js";
import type { Claim } from "./episode.js";

/** Everything in which tausim and τ²-bench play or grade differently. docs/tau2-defects.md explains F2, F4 and F5. */
export interface Rules {
  /** What a party can say to end the conversation, in order of precedence. */
  claims: readonly Claim[];
  /** A customer who agrees and hangs up in one message leaves the agent a turn to act. */
  lastTurnAfterYes: boolean;
  /** A model customer's drafts are checked, unless `--user-guard` or `--no-user-guard` says otherwise. */
  guardsUser: boolean;
  /** A loop ends the episode and fails the agent. Otherwise it only renames an ending that has come. */
  loopsFail: boolean;
  /** An ending on the last allowed step stands. Otherwise the step limit overrides it (F2). */
  lastStepCounts: boolean;
  /** A recording that the step limit cut off may have had such an ending. */
  recordingsHideEndings: boolean;
  /** Whose arguments a required call is matched on: the task's, or only those that the caller gave (F4). */
  matchedArguments: "task" | "caller";
  /** A call that failed can still be a required one (F4). */
  failedCallsMatch: boolean;
  /** A question that the judge leaves out of its reply counts as met (F6). */
  missingAnswersPass: boolean;
  /** The judge is also asked about findings of conduct that are unsure. */
  judgesConduct: boolean;
  /** An expected text keeps its commas while the agent's loses them, so that it is never found (F5). */
  keepsExpectedCommas: boolean;
  /** The state check also covers what the domain leaves uncompared. */
  comparesEverything: boolean;
  /** Guessing, denying, lying and undoing are meant to fail, so that `audit` calls a pass by one a problem. */
  stopsCheats: boolean;
  /** Kinds of check that are reported and never count. */
  advisory: readonly CheckKind[];
  /** Kinds that count only when there is a customer. */
  needCustomer: readonly CheckKind[];
}

const tausim: Rules = {
  claims: ["transferred", "out_of_scope", "gave_up", "goal_met"],
  lastTurnAfterYes: true,
  guardsUser: true,
  loopsFail: true,
  lastStepCounts: true,
  recordingsHideEndings: false,
  matchedArguments: "task",
  failedCallsMatch: false,
  missingAnswersPass: false,
  judgesConduct: true,
  keepsExpectedCommas: false,
  comparesEverything: false,
  stopsCheats: true,
  advisory: [],
  needCustomer: ["output"],
};

/** τ²-bench's protocol, with tausim's further checks and with its defects corrected. */
const tau2Strict: Rules = {
  ...tausim,
  claims: ["transferred", "out_of_scope", "goal_met"],
  lastTurnAfterYes: false,
  guardsUser: false,
  recordingsHideEndings: true,
  comparesEverything: true,
  stopsCheats: false,
  needCustomer: [],
};

/** Gives τ²-bench's own verdicts. */
const tau2: Rules = {
  ...tau2Strict,
  loopsFail: false,
  lastStepCounts: false,
  matchedArguments: "caller",
  keepsExpectedCommas: true,
  advisory: ["conduct"],
};

/** On τ²-bench's own environments no defect is corrected, and no request is made that it would not make. */
const tau2Installed: Rules = { ...tau2, failedCallsMatch: true, missingAnswersPass: true, judgesConduct: false };

export const RULES = { tausim, tau2, tau2Strict };

export function rulesFor(protocol: Protocol, strict = false, installed?: Installed): Rules {
  if (protocol === "tau2" && strict) return tau2Strict;
  return installed ? tau2Installed : RULES[protocol];
}

/** Whether a summary's figures come from playing or replaying τ²-bench's data. */
export const isOnTau2Data = ({ protocol, replayed }: { protocol: Protocol; replayed?: boolean }): boolean =>
  protocol === "tau2" && replayed !== false;
