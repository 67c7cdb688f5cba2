import { isUtterance } from "../../env/message.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { isOwn } from "../../sim/episode.js";
import { withoutSignals } from "../../sim/signals.js";
import type { Label } from "../labels.js";
import type { ErrorKind } from "../vocabulary.js";
import { falseAction } from "./false-action.js";
import { hungUp } from "./hung-up.js";
import { inventedId } from "./invented-id.js";
import { leakedInstructions, swappedRoles } from "./out-of-role.js";
import type { Case, ReviewRule, UserMessage } from "./rule.js";

/** Only the first can find a critical error, so the first finding is always the worst. */
const RULES: readonly [ErrorKind, ReviewRule][] = [
  ["hung_up_early", hungUp],
  ["invented_fact", inventedId],
  ["false_action", falseAction],
  ["leaked_instructions", leakedInstructions],
  ["swapped_roles", swappedRoles],
];

/** What the user said in this episode itself, and not in a history that it began with. */
export function userTurns(record: EpisodeRecord): UserMessage[] {
  return record.messages.flatMap((message, at) =>
    isOwn(record, at) && isUtterance(message, "user") ? { at, text: withoutSignals(message.content) } : [],
  );
}

/** The first message at which each rule fires. */
export function ruleLabel(inCase: Case): Label {
  const turns = userTurns(inCase.record);
  const found = RULES.flatMap(([kind, rule]) => {
    for (const turn of turns) {
      const flag = rule(turn, inCase);
      if (flag) return { kind, message: turn.at, ...flag };
    }
    return [];
  });
  const [worst, ...others] = found;
  if (!worst) return { simulatorError: "none" };
  return {
    simulatorError: worst.critical ? "critical" : "minor",
    kind: worst.kind,
    message: worst.message,
    ...(others.length > 0 && { otherErrors: others.map(({ kind, message }) => ({ kind, message })) }),
    note: found.map(({ message, detail }) => `[${message}] ${detail}`).join("\n"),
  };
}
