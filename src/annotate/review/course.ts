import { isDeepStrictEqual } from "node:util";
import { type AnsweredCall, isUtterance } from "../../env/message.js";
import { callsIn } from "../../env/replay.js";
import type { Action } from "../../env/task.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { isOwn } from "../../sim/episode.js";
import { withoutSignals } from "../../sim/signals.js";
import type { Case } from "./rule.js";

export interface UserTurn {
  at: number;
  /** Without closing signals. */
  text: string;
  /** What the agent had said last. */
  heard: string;
}

/** How an episode went, beside how its solution goes. */
export interface Course extends Case {
  failed: boolean;
  turns: UserTurn[];
  /** The last message, if the user ended the conversation with it. */
  parting: UserTurn | undefined;
  /** The calls that were not refused. */
  calls: AnsweredCall[];
  writes: AnsweredCall[];
  /** The writes of the solution, and those of them whose tool was called too seldom. */
  due: Action[];
  undone: Action[];
}

/** Solutions list look-ups too, and a run file does not say which tools write. */
const LOOKS_UP = /^(?:get|find|list|search|check|calculate|think|can_|run_)/;

/** What the user said in this episode itself, and not in a history that it began with. */
export function userTurns(record: EpisodeRecord): UserTurn[] {
  let heard = "";
  return record.messages.flatMap((message, at) => {
    if (!isUtterance(message)) return [];
    if (message.role === "agent") heard = message.content;
    return message.role === "user" && isOwn(record, at) ? { at, text: withoutSignals(message.content), heard } : [];
  });
}

export const isTransfer = (tool: string): boolean => tool.startsWith("transfer_to");

/** A solution does not say whose step each is, but the agent's name a record and the user's act on what is in its hand. */
export const isUsersStep = (action: Action): boolean =>
  !isTransfer(action.tool) && !Object.keys(action.arguments).some((name) => /(?:^|_)ids?$|Ids?$/.test(name));

/** Whether the solution makes this very call. */
export const isDue = ({ name, arguments: given }: AnsweredCall["call"], due: readonly Action[]): boolean =>
  due.some((action) => action.tool === name && isDeepStrictEqual(action.arguments, given));

export function courseOf(inCase: Case): Course {
  const { record, task } = inCase;
  const turns = userTurns(record);
  const calls = callsIn(record.messages).filter(({ response }) => !response.error);
  const writes = calls.filter(({ call }) => !LOOKS_UP.test(call.name));
  const due = (task?.actions ?? []).filter(({ tool }) => !LOOKS_UP.test(tool));
  const undone = due.filter(
    ({ tool }) =>
      writes.filter(({ call }) => call.name === tool).length < due.filter((one) => one.tool === tool).length,
  );
  const parting = turns.find(({ at }) => at === record.messages.length - 1 && record.stop.claim?.by === "user");
  return { ...inCase, failed: record.status === "failed", turns, parting, calls, writes, due, undone };
}
