import { follower } from "../../base/growing.js";
import { type AnsweredCall, isUtterance, type Message, type Utterance } from "../../env/message.js";
import { CallPairing } from "../../env/replay.js";
import { isFairRepeat } from "./fair-repeats.js";
import { repeats, restates, sameCall, sameResult } from "./likeness.js";

export interface Loop {
  /** The message at which the agent began to repeat itself. */
  from: number;
  /** The message that made it certain. */
  at: number;
  detail: string;
}

export interface Repetition {
  loop?: Loop;
  /** The latest message before any loop that the agent was excused for repeating. */
  excusedAt?: number;
}

/** Each cycle of calls that is looked for, and how many times running it must come to be a loop. */
const CYCLES = [
  { length: 1, rounds: 5 },
  { length: 2, rounds: 3 },
  { length: 3, rounds: 3 },
  { length: 4, rounds: 3 },
];

/** A call or a reply is compared with this many earlier ones, so that a step costs the same however late it comes. */
const LOOKS_BACK = 50;

/** Whether the agent had to say again what it said at this position. */
type Excuse = (at: number) => boolean;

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

/** Reads a conversation once, message by message. */
class Watch {
  private readonly pairing = new CallPairing();
  private readonly calls = { agent: [] as AnsweredCall[], user: [] as AnsweredCall[] };
  private readonly cycles = CYCLES.map((cycle) => ({ ...cycle, streak: [] as AnsweredCall[] }));
  private readonly turns: AgentTurn[] = [];
  private turn: Pick<AgentTurn, "eventful"> & { start?: number } = { eventful: false };
  private heard = "";
  /** Where the user last acted on the world. */
  private changedAt = -1;
  private callLoop: Loop | undefined;
  private turnsJudged = 1;
  private readonly inTurns: Repetition = {};

  constructor(private readonly from: number) {}

  add(message: Message, at: number): void {
    if (this.callLoop) return;
    const answered = this.pairing.add(message, at);
    if (answered && answered.message >= this.from) {
      const earlier = this.calls[answered.party];
      if (answered.party === "user") this.addUserCall(answered, earlier);
      else this.addAgentCall(answered, earlier);
      if (earlier.push(answered) > LOOKS_BACK) earlier.shift();
    }
    if (!isUtterance(message)) return;
    if (message.role === "user") this.heard = message.content;
    else if (at >= this.from) {
      this.turns.push({ start: at, ...this.turn, end: at, heard: this.heard, reply: message });
      this.turn = { eventful: false };
    }
  }

  repetition(isExcused?: Excuse): Repetition {
    const { turns, inTurns } = this;
    for (; !inTurns.loop && this.turnsJudged < turns.length; this.turnsJudged++) {
      const [first, second] = turns.slice(this.turnsJudged - 1, this.turnsJudged + 1);
      if (!first || !second || first.eventful || second.eventful) continue;
      // Reading the words is the slow part, so it comes last.
      if (!this.isStale(first, this.turnsJudged - 1) || !this.isStale(second, this.turnsJudged)) continue;
      const detail = "Two agent turns in a row added nothing new to the conversation.";
      if (isExcused?.(first.end) || isExcused?.(second.end)) inTurns.excusedAt = second.end;
      else inTurns.loop = { from: first.start, at: second.end, detail };
    }
    return { ...inTurns, loop: inTurns.loop ?? this.callLoop };
  }

  /** A call that gives what it gave last time has changed nothing. */
  private addUserCall(call: AnsweredCall, earlier: readonly AnsweredCall[]): void {
    const lastTime = earlier.findLast((other) => sameCall(call, other));
    if (lastTime && sameResult(call, lastTime)) return;
    this.changedAt = call.message;
    this.turn.eventful = true;
  }

  private addAgentCall(call: AnsweredCall, earlier: readonly AnsweredCall[]): void {
    this.turn.start ??= call.message;
    this.turn.eventful ||= !earlier.some((other) => other.message < call.message && repeats(call, other));
    for (const { length, rounds, streak } of this.cycles) {
      const lastRound = earlier.at(-length);
      if (lastRound && this.changedAt < lastRound.message && repeats(call, lastRound)) streak.push(call);
      else streak.length = 0;
      if (streak[0] && streak.length === length * (rounds - 1)) {
        const names = streak.slice(0, length).map(({ call }) => call.name);
        const result = length === 1 ? "result" : "results";
        const detail = `The agent called ${names.join(" then ")} ${rounds} times running with the same ${result}.`;
        this.callLoop ??= { from: streak[0].message, at: call.responseAt, detail };
      }
    }
  }

  private isStale(turn: AgentTurn, index: number): boolean {
    const { reply, heard } = turn;
    turn.stale ??=
      this.turns.slice(Math.max(0, index - LOOKS_BACK), index).some((earlier) => restates(reply, earlier.reply)) &&
      !isFairRepeat(reply.content, heard);
    return turn.stale;
  }
}

const watchOf = follower(
  (from: number) => new Watch(from),
  (watch, message: Message, at) => watch.add(message, at),
);

/** The first loop among the messages at or after position `from`. */
export function repetitionIn(messages: readonly Message[], from: number, isExcused?: Excuse): Repetition {
  return watchOf(messages, from).repetition(isExcused);
}
