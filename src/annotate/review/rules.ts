import { isUtterance } from "../../env/message.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { isOwn } from "../../sim/episode.js";
import { withoutSignals } from "../../sim/signals.js";
import { slipsIn } from "../../sim/slips/index.js";
import type { Label } from "../labels.js";
import { hungUp } from "./hung-up.js";
import type { Case, UserMessage } from "./rule.js";

/** What the user said in this episode itself, and not in a history that it began with. */
export function userTurns(record: EpisodeRecord): UserMessage[] {
  return record.messages.flatMap((message, at) =>
    isOwn(record, at) && isUtterance(message, "user") ? { at, text: withoutSignals(message.content) } : [],
  );
}

/** The first message at which each rule fires. */
export function ruleLabel(inCase: Case): Label {
  const turns = userTurns(inCase.record);
  const conversation = { ...inCase, messages: inCase.record.messages };
  const all = [
    ...turns.flatMap((turn) => {
      const flag = hungUp(turn, inCase);
      return flag ? { kind: "hung_up_early" as const, message: turn.at, ...flag } : [];
    }),
    ...turns.flatMap(({ at }) => slipsIn(conversation, at).map((slip) => ({ ...slip, message: at, critical: false }))),
  ];
  const found = all.filter(({ kind }, at) => all.findIndex((each) => each.kind === kind) === at);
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
