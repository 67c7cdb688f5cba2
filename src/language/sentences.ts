import { recently } from "../base/once.js";

export interface Sentence {
  /** In lower case, without markup. */
  text: string;
  /** Whether it is part of an item in a list. */
  listed: boolean;
}

const LIST_MARKER = /^(?:[-•+*]|\d{1,2}[.)]|[a-z]\))\s/;
const SENTENCE_END = / (?<=[.!?] |\.[")] )(?<!\b(?:e\.g|i\.e|mr|mrs|ms|dr|st|vs|approx)\. )/;
/** Most lines are one sentence, and this tells so at once. */
export const MAY_GO_ON = /[.!?][")]? |。/;
/** Any white space but a single blank, which needs no replacing. */
const IRREGULAR_SPACE = /\s{2,}|[^\S ]/g;

const PLAIN_FORMS: Record<string, string> = { "‘": "'", "’": "'", "“": '"', "”": '"', "\\n": "\n" };

/** Lower case with straight quotes. Line breaks that a model wrote as `\n` become real ones. */
export function plain(text: string): string {
  return text.toLowerCase().replace(/[‘’“”]|\\n/g, (found) => PLAIN_FORMS[found] ?? found);
}

/** Nothing longer is a sentence. Patterns are run on no more than this, so that their backtracking is bounded. */
const LONGEST_PIECE = 800;
const OVERLAP = 200;

/**
 * A text in pieces of bounded length, which keeps the time to read it in step with its length. Each piece starts with
 * the end of the last, so that no padding can put a cut through a statement.
 */
export function piecesOf(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > LONGEST_PIECE) {
    const piece = text.slice(start, start + LONGEST_PIECE);
    // Where they can, pieces end between words and start between clauses, so that a verb keeps its "not".
    const end = lastBreak(piece, [" "], LONGEST_PIECE);
    pieces.push(piece.slice(0, end).trimEnd());
    start += lastBreak(piece, ["; ", ", ", " "], end - OVERLAP);
  }
  return [...pieces, text.slice(start)];
}

/** The offset after the last of the best kind of break that comes shortly before a limit, or else the limit. */
function lastBreak(text: string, breaks: readonly string[], limit: number): number {
  const ends = breaks.map((mark) => text.lastIndexOf(mark, limit - mark.length) + mark.length);
  return ends.find((end) => end > limit - OVERLAP) ?? limit;
}

/** Many rules read one message in turn. */
export const sentencesOf = recently(64, (text): readonly Sentence[] => {
  const sentences: Sentence[] = [];
  for (const written of plain(text).split("\n")) {
    const trimmed = written.trim();
    if (!trimmed) continue;
    const bare = trimmed.replace(/\*\*|`|^#+ /g, "");
    const line = bare.replace(LIST_MARKER, "");
    const listed = line !== bare;
    const words = line.replaceAll("*", "").replace(IRREGULAR_SPACE, " ").trim();
    for (const part of MAY_GO_ON.test(words) ? words.split(SENTENCE_END).flatMap(piecesOf) : piecesOf(words)) {
      if (part) sentences.push({ text: part, listed });
    }
  }
  return sentences;
});

export function isQuestion(sentence: string): boolean {
  return sentence.slice(-4).includes("?");
}

/** A pattern for any of these alternatives, as whole words. */
export function anyOf(...alternatives: readonly string[]): RegExp {
  return new RegExp(`\\b(?:${alternatives.join("|")})(?![a-z])`);
}

/** The words of a text, each between spaces, so that `includes` finds whole phrases. */
export const wordsOf = recently(2000, (text): string => {
  return ` ${plain(text)
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;
});
