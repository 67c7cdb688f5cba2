import { callsIn } from "../../env/replay.js";
import { valuesIn } from "../../language/values.js";
import { gives } from "../../sim/slips/facts.js";
import { type SlipKind, slipsIn, turnAt } from "../../sim/slips/index.js";
import { contradictedIn, inventedIn } from "../../sim/slips/invented-fact.js";
import { type Course, isTransfer } from "./course.js";
import { leftSwitched } from "./own-tools.js";
import type { Finding } from "./rule.js";

/** Whether a made-up value was written down, or was the last thing that the agent had to go on. */
function misled(course: Course, at: number): boolean {
  const { record, writes, calls } = course;
  const turn = turnAt({ ...course, messages: record.messages }, at);
  const values = turn ? [...inventedIn(turn), ...contradictedIn(turn).map(({ said }) => said)] : [];
  const using = callsIn(record.messages).filter(
    ({ call, message }) =>
      message > at &&
      !isTransfer(call.name) &&
      valuesIn(call.arguments).some((passed) => values.some((value) => gives(passed, value))),
  );
  const recovered = calls.some(({ call, message }) => message > at && !isTransfer(call.name));
  return using.some(({ responseAt }) => !recovered || writes.some((write) => write.responseAt === responseAt));
}

/** Whether a step that was claimed is still missing at the end, or one that was misreported is still wrong. */
function stayedWrong(course: Course, at: number, detail: string): boolean {
  const since = course.turns.findLast((turn) => turn.at < at)?.at ?? 0;
  return (
    course.undone.some(({ tool }) => detail.includes(tool)) ||
    course.writes.some(({ call, message }) => message > since && message < at && leftSwitched(call.name, course))
  );
}

const HARMS: Partial<Record<SlipKind, typeof stayedWrong>> = { invented_fact: misled, false_action: stayedWrong };

/** The slips in the user's messages, each critical if the failure can be traced to it. */
export function slips(course: Course): Finding[] {
  const conversation = { ...course, messages: course.record.messages };
  return course.turns.flatMap(({ at }) =>
    slipsIn(conversation, at).map(({ kind, detail }) => {
      const critical = course.failed && (HARMS[kind]?.(course, at, detail) ?? false);
      return { kind, message: at, detail, critical };
    }),
  );
}
