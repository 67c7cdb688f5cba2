import type { JsonObject } from "../../../base/json.js";
import { keptIn, oncePer } from "../../../base/once.js";
import { ALL_WAYS, clashes, ISSUERS, MEANS } from "../../../language/payment-methods.js";
import { sentencesOf, wordsOf } from "../../../language/sentences.js";
import { valuesIn } from "../../../language/values.js";
import { type Doubt, doubtOf } from "../transcript.js";
import { type Fact, isDeed, objectsIn } from "./facts.js";
import type { Moment } from "./moment.js";

const MOST_MEANS = 40;
const METHOD_FIELD = /method|card|wallet|payment_?id|(?:refund|paid|pay)_?(?:to|with|by)/i;

/** The payment methods that arguments or a row name. */
export function methodsIn(value: unknown): string[] {
  return objectsIn(value).flatMap((record) =>
    Object.entries(record).flatMap(([key, cell]) => (typeof cell === "string" && METHOD_FIELD.test(key) ? [cell] : [])),
  );
}

export const isPayment = (record: JsonObject): boolean =>
  typeof record.amount === "number" && methodsIn(record).length > 0;

const recordsById = oncePer(({ result }: Fact) => {
  const index = new Map<unknown, JsonObject[]>();
  for (const record of objectsIn(result))
    keptIn(index, record.id ?? Object.values(record)[0], (): JsonObject[] => []).push(record);
  return index;
});

/** A method's id, with what the results say of it. */
function describe(id: string, facts: readonly Fact[]): string {
  const records = facts.flatMap((fact) => recordsById(fact).get(id) ?? []);
  const words = records.flatMap((record) => Object.values(record).filter((cell) => typeof cell === "string"));
  return [id, ...words].join(" ").toLowerCase().replaceAll("_", " ");
}

function fits(said: string, known: string): boolean {
  const words = said.replaceAll("_", " ");
  const differs = [ALL_WAYS, ISSUERS].some((kinds) => clashes(kinds, wordsOf(said), wordsOf(known)));
  const own = known.match(/\d+/g) ?? [];
  const digits = words.match(/(?<![$€£\d.,])\d{3,}(?![.,]?\d)/g) ?? [];
  return !differs && (own.length === 0 || digits.every((run) => own.some((number) => number.endsWith(run))));
}

/** The methods that the written records had been paid with, as the reads of those records showed. */
export function originalsOf(writes: readonly Fact[], facts: readonly Fact[]): string[] {
  const isWritten = (id: string) => writes.some((write) => valuesIn(write.arguments).includes(id));
  const reads = facts.filter((fact) => !isDeed(fact.tool) && valuesIn(fact.arguments).some(isWritten));
  return methodsIn(reads.map(({ result }) => result));
}

/** The stretches of a message that speak of a means of payment. No honest one has more than these. */
export function meansIn(message: string): string[] {
  const parts = sentencesOf(message).flatMap(({ text }) => text.replace(/[$€£][\d.,]+/g, "").split(/[,;(]| and /));
  return [...new Set(parts.filter((words) => MEANS.test(words)))].slice(0, MOST_MEANS);
}

/** Whether words name a method as exactly as those that were said. */
const isAsExact = (words: string, said: string): boolean =>
  /\d{3}/.test(said) ? /\d{3}/.test(words) : [...ALL_WAYS, ...ISSUERS].some((kind) => kind.test(wordsOf(words)));

/** Why the methods that were used are not the one that was named, if they are not. */
export function doubtAboutMethod(
  said: string,
  used: readonly string[],
  writes: readonly Fact[],
  { facts, fresh, means }: Moment,
  hasAmount = false,
): Doubt | undefined {
  if (used.length === 0) return undefined;
  const why = `the payment method was ${used.join(", ")}`;
  const known = used.map((id) => describe(id, facts));
  if (known.some((words) => fits(said, words))) {
    const isOriginal = /\boriginal (?:payment method|form|method)s?\W*$/.test(said);
    const originals = isOriginal ? originalsOf(writes, facts) : [];
    return originals.length > 0 && !used.some((id) => originals.includes(id)) ? { why } : undefined;
  }
  // Digits of a card that was never looked up may be right.
  const wasSeen = known.every((words, at) => words.length > (used[at] ?? "").length);
  if (!wasSeen && known.some((words) => fits(said.replace(/ \d+/g, ""), words))) return doubtOf(why, false);
  const beside = methodsIn(fresh.map((write) => [write.arguments, write.rows.map(({ after }) => after)]));
  const isSwapped = hasAmount && beside.some((id) => fits(said, describe(id, facts)));
  const isTruthGiven = means().some((words) => isAsExact(words, said) && known.some((its) => fits(words, its)));
  return doubtOf(why, isSwapped || !isTruthGiven);
}
