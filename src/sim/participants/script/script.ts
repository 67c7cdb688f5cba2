import { isJsonObject } from "../../../base/json.js";
import type { Domain } from "../../../env/domain.js";
import { isUtterance, type Message } from "../../../env/message.js";
import type { Participant, Reply, View } from "../../../env/participant.js";
import { callsIn } from "../../../env/replay.js";
import type { Script } from "../../../env/script.js";
import type { Action } from "../../../env/task.js";
import { asksHowToHelp, asksToWait, declines, handsOver } from "../../../language/agent-speech.js";
import { SIGNALS } from "../../signals.js";
import { type Facts, knows, stateFact } from "./facts.js";
import { holdsAny, type Reading, readMessage } from "./reading.js";
import { nextNamedCall } from "./tools.js";

const YES = "Yes, please go ahead.";
const NO = "No, please don't do that.";
const NOTHING_MORE = "That is everything for this request.";
const WAITING = "I'll stay on the line.";
const NOT_KNOWN = "I don't know. All I can tell you is this:";
const WHAT_NOW = /\bto (?:proceed|continue|do)\b/;
const MAX_FRUITLESS_TURNS = 3;
/** Keeps a `followRequest` that never finishes from holding the turn for ever. */
const MAX_CALLS_PER_REQUEST = 20;

/** The customer's place in the script. It travels in each reply's memo. */
type Position = { linesSaid: number; fruitless: number };

type Said = { content: string; memo: Position };

interface Situation {
  position: Position;
  /** The agent's latest message, and the customer's own calls since. */
  heard: string;
  made: Parameters<NonNullable<Domain["followRequest"]>>[1];
  /** The exchange before this one. */
  previous: { heard: string | undefined; said: string | undefined };
}

function positionIn(messages: readonly Message[]): Position {
  for (let at = messages.length - 1; at >= 0; at--) {
    const message = messages[at];
    if (message?.role !== "user" || !isJsonObject(message.memo)) continue;
    const { linesSaid, fruitless } = message.memo;
    if (typeof linesSaid === "number" && typeof fruitless === "number") return { linesSaid, fruitless };
  }
  return { linesSaid: 0, fruitless: 0 };
}

/** How many of its lines a script has said in this conversation. */
export function linesSaid(view: Pick<View, "messages">): number {
  return positionIn(view.messages).linesSaid;
}

/** Lets a script take over from another customer, as if it had said this many of its lines. */
export function withLinesSaid(messages: readonly Message[], count: number): readonly Message[] {
  const at = messages.findLastIndex((message) => isUtterance(message, "user"));
  const last = messages[at];
  if (last?.role !== "user" || positionIn(messages).linesSaid >= count) return messages;
  return messages.with(at, { ...last, memo: { linesSaid: count, fruitless: 0 } });
}

function turnIn(messages: readonly Message[]): Situation {
  const byAgent = messages.filter((message) => isUtterance(message, "agent"));
  const latest = byAgent.at(-1);
  const since = messages.slice(latest ? messages.lastIndexOf(latest) + 1 : 0);
  return {
    position: positionIn(messages),
    heard: latest?.content ?? "",
    made: callsIn(since).map(({ call, response }) => ({
      tool: call.name,
      arguments: call.arguments,
      result: response.content,
    })),
    previous: {
      heard: byAgent.at(-2)?.content,
      said: messages.findLast((message) => isUtterance(message, "user"))?.content,
    },
  };
}

function factsAt(script: Script, said: number): Facts {
  return Object.assign({}, script.facts, ...script.lines.slice(0, said).map((line) => line.facts));
}

/** Says the next line, or hangs up when none is left. */
function moveOn(script: Script, position: Position): Said {
  const line = script.lines[position.linesSaid];
  if (!line) return { content: SIGNALS.goal_met, memo: position };
  return { content: line.say, memo: { linesSaid: position.linesSaid + 1, fruitless: 0 } };
}

function answer({ position }: Situation, content: string, fruitful: boolean): Said {
  const fruitless = fruitful ? 0 : position.fruitless + 1;
  return {
    content: fruitless > MAX_FRUITLESS_TURNS ? SIGNALS.gave_up : content,
    memo: { ...position, fruitless },
  };
}

function report(turn: Situation, stated: readonly string[]): Said {
  const results = turn.made.map(({ tool, result }) => `${tool}: ${result}`);
  const content = ["Here is what I got.", ...results, ...stated].join("\n");
  return answer(turn, content, content !== turn.previous.said);
}

function answerRequests(script: Script, turn: Situation, facts: Facts, reading: Reading): Said {
  const { position, heard, previous } = turn;
  const { proposal, asksForMore, unclear } = reading;
  const [current, next] = [script.lines[position.linesSaid - 1], script.lines[position.linesSaid]];
  const stated = reading.facts.map((name) => stateFact(facts, name));
  if (proposal) {
    // Accepting a transfer would leave the remaining lines unsaid.
    if (next && (next.on === "confirmation" || proposal === "transfer")) return moveOn(script, position);
    const verdict = holdsAny(heard, script.declines) ? [NO] : [YES, ...stated];
    return answer(turn, verdict.join("\n"), heard !== previous.heard);
  }
  if (stated.length > 0) {
    const content = stated.join("\n");
    return answer(turn, content, content !== previous.said && reading.facts.some((name) => knows(facts, name)));
  }
  if (unclear !== undefined) {
    // A request that was refused has been dealt with, and asking again would only be refused again.
    if (declines(heard) && (position.fruitless > 0 || WHAT_NOW.test(unclear))) return moveOn(script, position);
    return answer(turn, `${NOT_KNOWN} ${current?.say}`, false);
  }
  if (asksForMore && next?.on !== "confirmation" && previous.said !== NOTHING_MORE && !previous.said?.startsWith(YES)) {
    return answer(turn, NOTHING_MORE, false);
  }
  const dealtWith = previous.said?.startsWith(YES) || declines(heard);
  if (current && !dealtWith && position.fruitless === 0 && asksHowToHelp(heard))
    return answer(turn, current.say, false);
  if (previous.said !== WAITING && heard !== previous.heard && asksToWait(heard)) return answer(turn, WAITING, false);
  return moveOn(script, position);
}

function speak(script: Script, turn: Situation): Reply {
  const { position, heard, made } = turn;
  const facts = factsAt(script, position.linesSaid);
  const reading = readMessage(heard, facts);
  const known = reading.facts.filter((name) => knows(facts, name)).map((name) => stateFact(facts, name));
  if (made.length > 0) return report(turn, known);
  // "I can't go on without your email" refuses nothing yet.
  const refused = known.length === 0 && declines(heard);
  if (refused && script.lines[position.linesSaid]?.on === "refusal") return moveOn(script, position);
  const said = answerRequests(script, turn, facts, reading);
  return reading.unclear === undefined
    ? said
    : { ...said, notes: [`not understood: ${reading.unclear.slice(0, 200)}`] };
}

const making = (call: Action): Reply => ({ toolCalls: [{ name: call.tool, arguments: call.arguments }] });

/** A customer who follows a script. Each reply depends on the view alone, so an episode can be resumed or forked. */
export function scriptUser(script: Script, options: { followRequest?: Domain["followRequest"] } = {}): Participant {
  return {
    respond({ messages, tools }) {
      const turn = turnIn(messages);
      const { position, heard, made } = turn;
      const next = script.lines[position.linesSaid];
      if (position.linesSaid === 0 || next?.on === "turn") {
        const call = next?.calls?.[made.length];
        return call ? making(call) : moveOn(script, position);
      }
      if (handsOver(heard)) return { content: SIGNALS.transferred, memo: position };
      if (tools.length > 0 && made.length < MAX_CALLS_PER_REQUEST) {
        const call = options.followRequest ? options.followRequest(heard, made) : nextNamedCall(heard, tools, made);
        if (call) return making(call);
      }
      return speak(script, turn);
    },
  };
}
