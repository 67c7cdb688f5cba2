import type { ToolCall } from "../../base/calls.js";
import { oncePer } from "../../base/once.js";
import type { AnsweredCall, Utterance } from "../../env/message.js";

/** The share of their words that two texts must have in common to say the same thing. */
const OVERLAP = 0.9;

/** Grammar and courtesy. Changing these rewords a sentence without adding to it. */
const FILLER = new Set(
  `a about again also am an and any apologies apologise apologize are as at be but can certainly could d course did do
  for give got have hello hi i in is it just kindly know let ll m may me more my now of ok okay on once one or please
  provide re s share so sorry still sure tell thank thanks that the this to try understand understood us ve we what
  which will with would you your`.split(/\s+/),
);

/** How many characters filler may add or remove. Texts further apart in length are not worth splitting. */
const REWORDING = 50;

const TIMESTAMP = /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?/g;

type Words = ReadonlySet<string>;

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

// Messages and calls never change, so each is split once however often its episode is checked.
const given = oncePer((call: ToolCall) => new Set(wordsIn(call.malformed ?? JSON.stringify(call.arguments))));

const spoken = oncePer(({ content }: Utterance) => {
  const words = wordsIn(content);
  const telling = words.filter((word) => !FILLER.has(word));
  return new Set(telling.length > 0 ? telling : words);
});

/** A figure or an id that the earlier text lacks is news, however small a share of the text it is. */
function nearlySame(later: Words, earlier: Words): boolean {
  if (Math.min(later.size, earlier.size) < OVERLAP * Math.max(later.size, earlier.size)) return false;
  let added = 0;
  for (const word of later) {
    if (earlier.has(word)) continue;
    added++;
    if (later.size - added < OVERLAP * (earlier.size + added) || /\d/.test(word)) return false;
  }
  return true;
}

export function restates(later: Utterance, earlier: Utterance): boolean {
  const [a, b] = [later.content.length, earlier.content.length];
  const comparable = Math.abs(a - b) <= REWORDING + (1 - OVERLAP) * Math.max(a, b);
  return comparable && nearlySame(spoken(later), spoken(earlier));
}

/** The same tool with near-identical arguments. */
export function sameCall({ call: later }: AnsweredCall, { call: earlier }: AnsweredCall): boolean {
  return later.name === earlier.name && nearlySame(given(later), given(earlier));
}

/** The same result and the same state after it, apart from the time at which it was given. */
export function sameResult({ response: a }: AnsweredCall, { response: b }: AnsweredCall): boolean {
  if (a.wrote !== b.wrote || a.content.length !== b.content.length) return false;
  return a.content === b.content || a.content.replace(TIMESTAMP, "") === b.content.replace(TIMESTAMP, "");
}

export function repeats(later: AnsweredCall, earlier: AnsweredCall): boolean {
  return later.call.name === earlier.call.name && sameResult(later, earlier) && sameCall(later, earlier);
}
