import type { AnsweredCall } from "../../env/message.js";
import { isUtterance, type Message, type Utterance } from "../../env/message.js";
import { callsIn } from "../../env/replay.js";
import { isFairRepeat } from "./fair-repeats.js";
import { repeats, restates, sameCall, sameResult } from "./likeness.js";

export interface Loop {
  /** The message at which the agent began to repeat itself. */
  from: number;
  /** The message that made it certain. */
  at: number;
  detail: string;
}

/** Each cycle of calls that is looked for, and how many times running it must come to be a loop. */
const CYCLES = [
  { length: 1, rounds: 5 },
  { length: 2, rounds: 3 },
  { length: 3, rounds: 3 },
  { length: 4, rounds: 3 },
];

/** Whether the agent had to say again what it said at this position. */
type Excuse = (at: number) => boolean;

/** The first loop among the messages at or after position `from`. */
export function findLoop(messages: readonly Message[], from: number, isExcused?: Excuse): Loop | undefined {
  const answered = callsIn(messages).filter(({ message }) => message >= from);
  const changes = changesByUser(answered);
  const agentCalls = answered.filter(({ party }) => party === "agent");
  const calls = repeatedCalls(agentCalls, changes);
  const turns = emptyTurns(turnsIn(messages, from, agentCalls, changes), isExcused);
  return turns && (!calls || turns.at < calls.at) ? turns : calls;
}

/** Where the user acted on the world. A call that gives what it gave last time has changed nothing. */
function changesByUser(answered: readonly AnsweredCall[]): number[] {
  const calls = answered.filter(({ party }) => party === "user");
  return calls
    .filter((call, index) => {
      const lastTime = calls.findLast((earlier, at) => at < index && sameCall(call, earlier));
      return !lastTime || !sameResult(call, lastTime);
    })
    .map(({ message }) => message);
}

function changedBetween(changes: readonly number[], start: number, end: number): boolean {
  return changes.some((change) => start < change && change < end);
}

function repeatedCalls(calls: readonly AnsweredCall[], changes: readonly number[]): Loop | undefined {
  const cycles = CYCLES.map((cycle) => ({ ...cycle, streak: [] as AnsweredCall[] }));
  for (const [index, call] of calls.entries()) {
    for (const { length, rounds, streak } of cycles) {
      const earlier = index < length ? undefined : calls[index - length];
      if (earlier && repeats(call, earlier) && !changedBetween(changes, earlier.message, call.message)) {
        streak.push(call);
      } else streak.length = 0;
      if (streak[0] && streak.length === length * (rounds - 1)) {
        const names = streak.slice(0, length).map(({ call }) => call.name);
        const result = length === 1 ? "result" : "results";
        const detail = `The agent called ${names.join(" then ")} ${rounds} times running with the same ${result}.`;
        return { from: streak[0].message, at: call.responseAt, detail };
      }
    }
  }
  return undefined;
}

/** What the agent does between the customer's words and its own reply. */
interface AgentTurn {
  start: number;
  end: number;
  heard: string;
  reply: Utterance;
  /** Whether the user changed something, or the agent made a call or got a result that it had not before. */
  eventful: boolean;
  /** Whether the reply only repeats an earlier one, for no good reason. Worked out when first needed. */
  stale?: boolean;
}

/** A live episode is checked after every turn, and what comes later cannot change what a turn added. */
const knownTurns = new WeakMap<Utterance, AgentTurn & { from: number }>();

function turnsIn(
  messages: readonly Message[],
  from: number,
  calls: readonly AnsweredCall[],
  changes: readonly number[],
): AgentTurn[] {
  const isNew = (call: AnsweredCall) =>
    !calls.some((earlier) => earlier.message < call.message && repeats(call, earlier));
  const turns: AgentTurn[] = [];
  let heard = "";
  messages.forEach((message, end) => {
    if (!isUtterance(message)) return;
    if (message.role === "user") heard = message.content;
    if (message.role === "user" || end < from) return;
    let turn = knownTurns.get(message);
    if (turn?.from !== from || turn.end !== end) {
      const previous = turns.at(-1)?.end ?? -1;
      const made = calls.filter((call) => previous < call.message && call.message < end);
      const eventful = changedBetween(changes, previous, end) || made.some(isNew);
      turn = { from, start: made[0]?.message ?? end, end, heard, reply: message, eventful };
      knownTurns.set(message, turn);
    }
    turns.push(turn);
  });
  return turns;
}

function emptyTurns(turns: readonly AgentTurn[], isExcused?: Excuse): Loop | undefined {
  const isStale = (turn: AgentTurn) => {
    const { reply, heard, end } = turn;
    turn.stale ??=
      turns.some((earlier) => earlier.end < end && restates(reply, earlier.reply)) &&
      !isFairRepeat(reply.content, heard);
    return turn.stale;
  };
  for (const [index, first] of turns.entries()) {
    const second = turns[index + 1];
    // Reading the words is the slow part, so it comes last.
    if (second && !first.eventful && !second.eventful && isStale(first) && isStale(second)) {
      if (isExcused?.(first.end) || isExcused?.(second.end)) continue;
      const detail = "Two agent turns in a row added nothing new to the conversation.";
      return { from: first.start, at: second.end, detail };
    }
  }
  return undefined;
}
