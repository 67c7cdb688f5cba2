import { recently } from "../base/once.js";
import { datesIn } from "./dates.js";
import { figuresIn, sumsOfMoneyIn } from "./figures.js";
import { withoutMarkup } from "./markup.js";
import { MAY_GO_ON } from "./sentences.js";
import { admitsGuessing, type Doubt, offersGuesses, type Stance, stanceAt } from "./stance.js";

export { withoutMarkup };

/** A value where it stands in a sentence, and what the sentence does with it. */
export interface Placed extends Stance {
  value: number | string;
  /** The ISO code of a currency, or the noun that a number counts, in lower case. */
  unit?: string;
  /** Without markup. A line of a list or a row of a table is a sentence. */
  sentence: string;
  at: number;
  end: number;
  /** Whether a number names a thing rather than counts it, as in "step 2". */
  names?: true;
}

/** An amount, a number or a date. Dates are YYYY-MM-DD, or --MM-DD when no year is given. */
export interface Mention extends Placed {
  type: "money" | "number" | "date";
}

export interface Passage {
  sentence: string;
  /** The sentence in lower case, with the same offsets. */
  lower: string;
  /** Whether it is in a list or a table. */
  listed: boolean;
  /** Whether the line that leads into it calls it a guess. */
  guessed: boolean;
}

const LIST_MARKER = /^(?:[-•+]|\d{1,2}[.)]|[a-z]\)) (?=\S)/i;
const SENTENCE_END =
  /(?<=[.!?]|\.[")])(?<!\b(?:e\.g|i\.e|u\.s|mr|mrs|ms|dr|vs|approx|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.) (?!(?<=\d\. )\p{L}{3,10} \d{4}|(?<=\b(?:am|zum|den) \d\d?\. )|(?<=\bno\. )\d)|(?<=。)/iu;

/** In lower case, with the same offsets. */
export const lowered = (text: string): string => text.replaceAll("İ", "I").toLowerCase();

/** The sentences of a message, without markup. None is cut, since what governs a value is sought near it. */
export const passagesOf = recently(64, (message): readonly Passage[] => {
  const passages: Passage[] = [];
  let underGuesses = false;
  for (const written of withoutMarkup(message).split("\n")) {
    const line = written.trim().replace(LIST_MARKER, "");
    if (!/[\p{L}\p{N}]/u.test(line)) continue;
    const listed = line !== written.trim() || line.includes("|");
    underGuesses &&= listed || !/[.!?]$/.test(line);
    for (const sentence of MAY_GO_ON.test(line) ? line.split(SENTENCE_END) : [line]) {
      const lower = lowered(sentence);
      if (sentence) passages.push({ sentence, lower, listed, guessed: underGuesses });
    }
    if (line.endsWith(":") && !listed) underGuesses = offersGuesses(passages.at(-1)?.lower ?? "");
  }
  return passages.some(({ lower }) => admitsGuessing(lower))
    ? passages.map((one) => ({ ...one, guessed: true }))
    : passages;
});

const OR =
  /^\)?,? ?(?:\(?(?:or|and\/or|ou|oder)(?: (?:else|maybe|perhaps|possibly|even|on|about|it is|it's))*|\/) ?#?$/;
const TO = /^(?: (?:to|through|until|till) | ?[-–—~] ?|\.\.\.?)$/;
const CHANGE =
  /\b(?:chang|mov|went|go(?:es)?\b|drop|f[ae]ll|r[io]se|rais|lower|reduc|increas|decreas|updat|adjust|switch|correct|reschedul|push|br(?:ing|ought)|upgrad|downgrad|extend|postpon)/;

type Span = Omit<Placed, "sentence" | "negated"> & { type: string };

/** What the words between two neighbouring values make of both. */
function linkOf(lower: string, first: Span, second: Span): Doubt | undefined {
  const isBare = first.type === "number" && first.unit === undefined;
  const isAlike = first.type === second.type && (first.type !== "number" || !second.unit || first.unit === second.unit);
  const isDay = first.type === "date" && second.type === "number" && second.unit === undefined;
  if (first.names || !(isBare || isAlike || isDay) || second.at - first.end > 30) return undefined;
  const [before, gap] = [lower.slice(Math.max(0, first.at - 80), first.at), lower.slice(first.end, second.at)];
  if (OR.test(gap)) return "guessed";
  if (gap === " and " && before.endsWith("between ")) return /differen/.test(before) ? undefined : "range";
  const isSum = /[=(] ?$/.test(before) || lower.slice(second.end, second.end + 60).includes("=");
  const isLabel = gap.startsWith(" ") && gap.length === 3 && first.type !== second.type;
  return TO.test(gap) && !CHANGE.test(before) && !(isSum && gap.includes("-")) && !isLabel ? "range" : undefined;
}

/** Gives each of a sentence's values, which are in order, its stance. */
export function placed<Found extends Span>({ sentence, lower, guessed }: Passage, spans: Found[]): (Found & Placed)[] {
  const all = spans.map((span): Found & Placed => ({
    ...(guessed && { doubt: "guessed" }),
    ...stanceAt(lower, span.at, span.end),
    ...span,
    sentence,
  }));
  for (const [at, second] of all.entries()) {
    const first = all[at - 1];
    const link = first && linkOf(lower, first, second);
    if (!link) continue;
    first.doubt = second.doubt = link;
    second.negated ||= first.negated;
    // In "5 to 10 days" and "5 or 10 dollars", the unit is that of both.
    if (first.type === "number" && second.type !== "date")
      Object.assign(first, { type: second.type, unit: second.unit });
  }
  return all;
}

/** The amounts, numbers and dates of one sentence, in order. */
export function mentionsOf(passage: Passage): Mention[] {
  const { sentence, lower } = passage;
  // The "20 May" of "$20 May invoice" is no date.
  const dates = datesIn(sentence).filter(({ at }) => !/\p{Sc}$|\d[.,]$/u.test(lower.slice(Math.max(0, at - 2), at)));
  const rest = dates.map(({ at, end }, n) => lower.slice(dates[n - 1]?.end ?? 0, at) + "|".repeat(end - at));
  const spans = [
    ...figuresIn(rest.join("") + lower.slice(dates.at(-1)?.end ?? 0)),
    ...dates.map(({ ranged, ...date }) => ({
      type: "date" as const,
      ...date,
      ...(ranged && { doubt: "range" as const }),
    })),
  ];
  return placed(
    passage,
    spans.sort((a, b) => a.at - b.at),
  );
}

/** Only the amounts of one sentence, which spares it the search for dates. */
export const amountsOf = (passage: Passage): Mention[] => placed(passage, sumsOfMoneyIn(passage.lower));

/** The amounts, numbers and dates of a message, in order. */
export function mentionsIn(message: string): Mention[] {
  return passagesOf(message).flatMap(mentionsOf);
}
