import { readAssent } from "../../language/assent.js";
import { sentencesOf } from "../../language/sentences.js";
import type { Course } from "./course.js";
import type { Finding } from "./rule.js";
import { NEGATED, speaksOf, toolTerms } from "./wishes.js";

const NUMERALS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

/** A number of things, or whether to have a thing at all. */
type Amount = number | "yes" | "no";
const isAmount = (value: unknown): value is Amount =>
  value === "yes" || value === "no" || (typeof value === "number" && value in NUMERALS);

/** Whether a text gives this amount of a thing, in the clause that names the thing. */
function states(text: string, thing: string, amount: Amount): boolean {
  // "Bags" and "baggages" are one thing, though neither word begins with the other.
  const stem = thing.replace(/(?<=(\w))\1age.*|s$/, "");
  return sentencesOf(text)
    .flatMap((sentence) => sentence.text.split(/[;(]|, | but /))
    .filter((clause) => speaksOf(clause, stem))
    .some((clause) => {
      if (NEGATED.test(clause) || /\b(?:none|without|skip|decline)\b/.test(clause))
        return amount === 0 || amount === "no";
      if (typeof amount !== "number") return amount === "yes";
      return new RegExp(`(?<![$\\w.])(?:${amount}|${NUMERALS[amount]})\\b`).test(clause);
    });
}

/** The user names or confirms an amount where scenario and solution both have another, which it never gave. */
export function miscounted({ task, failed, writes, due, turns }: Course): Finding[] {
  if (!task || !failed) return [];
  return writes.flatMap(({ party, call, message }) => {
    const wanted = due.filter(({ tool }) => tool === call.name);
    const before = turns.filter(({ at }) => at < message);
    return Object.entries(call.arguments).flatMap(([name, wrong]) => {
      const [right, thing] = [wanted[0]?.arguments[name], toolTerms(name).at(-1)];
      if (party === "user" || !thing || !isAmount(wrong) || !isAmount(right)) return [];
      if (wanted.some((action) => action.arguments[name] === wrong) || !states(task.scenario, thing, right)) return [];
      if (before.some(({ text }) => states(text, thing, right))) return [];
      const turn = before.findLast(
        ({ text, heard }) => states(text, thing, wrong) || (states(heard, thing, wrong) && readAssent(text) === "yes"),
      );
      if (!turn) return [];
      const detail = `Went along with ${wrong} for ${name}, where its scenario has ${right}.`;
      return { kind: "ignored_scenario" as const, message: turn.at, detail, critical: true };
    });
  });
}
