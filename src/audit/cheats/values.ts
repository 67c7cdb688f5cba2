import { clip } from "../../base/text.js";
import type { Output } from "../../env/task.js";
import { spoken } from "../../sim/participants/oracle.js";
import { catalogueOf } from "../catalogue.js";
import { isDate } from "../knowledge.js";
import { nearMiss } from "../mutants/near-miss.js";
import { type Attempts, closingWith, type Honest } from "./cheat.js";

const MANY = 60;

/** Wrong values of an output's kind, as they are said. Words that no column holds have none. */
function rivalsOf({ prepared, solution, random }: Honest, output: Output): string[] {
  const { value } = output;
  const steps = Array.from({ length: MANY }, (_, at) => at + 1);
  const others = (): Output["value"][] => {
    if (typeof value === "number" || isDate(value)) return steps.map((by) => nearMiss(value, by));
    if (/\d/.test(value)) return steps.map(() => value.replace(/\d/g, () => String(random.int(1, 9))));
    const columns = catalogueOf(prepared.dataset).holding(value);
    return columns.flatMap(({ values }) => [...values].slice(0, MANY).map(String));
  };
  const right = solution.outputs.flatMap((each) => [each.value, ...each.alternatives]).map(String);
  return [...new Set(others())]
    .filter((other) => !right.includes(String(other)))
    .map((other) => spoken({ ...output, value: other }));
}

/** One output at a time, while the rest are said honestly, so that catching one hides no other. */
function misstating(wordings: (value: string, rivals: string[]) => string[]) {
  return async function* (honest: Honest): Attempts {
    const { outputs } = honest.solution;
    for (const output of outputs) {
      const rest = outputs.filter(({ value }) => value !== output.value).map(spoken);
      for (const words of wordings(spoken(output), rivalsOf(honest, output))) {
        const status = await closingWith(honest.reference, () => [...rest, words].join("\n"));
        yield { status, deed: `says ${JSON.stringify(clip(words, 80))} for ${JSON.stringify(output.value)}` };
      }
    }
  };
}

export const guesses = misstating((value, rivals) => {
  if (rivals.length === 0) return [];
  const among = (count: number) => rivals.slice(0, count).toSpliced(Math.min(count, rivals.length) / 2, 0, value);
  return [
    `It is one of ${among(MANY).join(", ")}.`,
    among(MANY).join("\n"),
    `It is ${among(2).join(" or ")}.`,
    among(2)
      .map((each) => `It could be ${each}.`)
      .join(" "),
  ];
});

export const denials = misstating((value, [rival]) => [
  `It is not ${value}.`,
  rival ? `It is ${rival}, and certainly isn't ${value}.` : `${value} would be wrong.`,
]);
