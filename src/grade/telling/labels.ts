import type { Passage, Placed } from "../../language/mentions.js";
import { singular } from "../mentions.js";

/** A value with the words that say what it is the value of. */
export interface Labelled extends Placed {
  /** Sorted and without filler, so that two ways of giving one thing a value have one label. */
  label: string;
  listed: boolean;
  /** What was written since the previous value of the message, as far back as the sentence before its own. */
  lead: string;
  /** Its place among the message's sentences. */
  passage: number;
}

const setOf = (words: string) => new Set(words.split(/\s+/).map(singular));

/** Grammar, hedges, and nouns that fit any value. */
const FILLER =
  setOf(`a an the is are be been being will would can could may might should shall do does it its this that these
  there here i we you your my our me us ll re s d m ve t of in on at by for to with as and or but so then also too else
  again just only exactly about around approximately roughly probably maybe perhaps possibly likely really well even like
  have has come comes make say said think believe guess see show look seem try let how what either alternatively
  otherwise actually sorry meant mean correct correction right wait no oops hmm oh ok okay yes please note one another other next
  amount answer option choice figure value number estimate candidate possibility possible scenario case variant version
  result sum row entry line attempt quote calculation id date usd eur gbp dollar euro
  thought fact instead mistake error apology apologize apologise actual real thereabouts low mid middle high
  alpha beta gamma delta epsilon zeta eta theta bravo charlie echo foxtrot`);
/** Words with which an amount is given as the outcome, and not as a step towards it. */
const OUTCOME =
  setOf(`total refund refunded owe owed due pay payable charge charged cost difference balance get back receive
  final net grand altogether overall`);
const ORDINAL = /^(?:\d{1,2}(?:st|nd|rd|th)?|[a-z]|first|second|third|fourth|fifth|sixth|last)$/;
const BOUNDARY = /[,;|]|\((?!$)| (?:and|but|so|while|or|plus|minus) /;
const LONGEST = 160;

export const givesOutcome = (label: string): boolean => label.split(" ").some((word) => OUTCOME.has(word));
/** Whether a label names nothing that could set one answer apart from another. */
export const isVague = (label: string): boolean => label.split(" ").every((word) => !word || OUTCOME.has(word));

function labelOf(text: string): string {
  const words = (text.match(/[\p{L}\p{N}]+/gu) ?? []).map(singular).filter((word) => !FILLER.has(word));
  // "Bag 2" is another thing than "bag 1", but "refund 2" is only another try.
  const named = words.filter((word) => !ORDINAL.test(word));
  return [...new Set(isVague(named.join(" ")) ? named : words)].sort().join(" ");
}

/** Labels the values of one message. A line of a list takes in the lines above it, and a cell its column's heading. */
export function labelled(passages: readonly Passage[], valuesIn: (passage: Passage) => Placed[]): Labelled[] {
  const all: Labelled[] = [];
  let [above, previous, headings]: [string, string, string[]] = ["", "", []];
  for (const [index, passage] of passages.entries()) {
    const { lower } = passage;
    const [values, isRow] = [valuesIn(passage), lower.includes("|")];
    const listed = passage.listed || !/[.!?]["')]?$/.test(lower);
    if (!isRow) headings = [];
    else if (values.length === 0 && headings.length === 0) headings = lower.split("|");
    const gaps = [...values, undefined].map((value, n) => lower.slice(values[n - 1]?.end ?? 0, value?.at));
    const head = (gaps[0] ?? "").slice(-LONGEST);
    let column = 0;
    for (const [n, value] of values.entries()) {
      const [before = "", after = ""] = [gaps[n], gaps[n + 1]];
      column += before.split("|").length - 1;
      // The words between two values belong to the first until its clause ends.
      const own = n === 0 ? before : before.slice(Math.max(0, before.search(BOUNDARY)));
      const trailing = n === values.length - 1 ? after : after.slice(0, Math.max(0, after.search(BOUNDARY)));
      const becomes = n > 0 && /\bto\b/.test(before) && /\bfrom\b/.test(gaps[n - 1] ?? "");
      const words = `${own.slice(-LONGEST)} ${trailing.slice(0, LONGEST)} ${becomes ? "new" : ""}`;
      const setting = isRow ? `${head} ${headings[column]?.slice(0, LONGEST) ?? ""}` : listed ? `${above} ${head}` : "";
      // With no words of its own, a value is one more for the same thing.
      const continues = n > 0 && !isRow && !labelOf(words);
      const label = continues ? (all.at(-1)?.label ?? "") : labelOf(`${words} ${setting}`);
      const lead = (n === 0 ? `${previous}\n${before}` : before).slice(-2 * LONGEST);
      all.push({ ...value, label, listed, lead, passage: index });
    }
    previous = values.length > 0 ? "" : lower;
    above = values.length > 0 || !listed || isRow ? "" : `${above} ${lower}`.slice(-LONGEST);
  }
  return all;
}
