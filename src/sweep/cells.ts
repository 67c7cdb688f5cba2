import { putAt } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { anchored, unseated } from "../settings/config.js";
import type { Options } from "../settings/options.js";
import type { SweepFile } from "./file.js";
import { type Choice, fileNameOf, labelsOf, leavesOf } from "./names.js";

/** One combination of a matrix's values. */
export interface Cell {
  fileName: string;
  options: Options;
}

function withValues(base: Options, choices: readonly Choice[]): Options {
  const options = structuredClone(base);
  for (const { place, value } of choices.flatMap(({ option, value }) => leavesOf(option.split("."), value)))
    putAt(options, place, value);
  return options;
}

/** Every combination. Options come in the order of their schema, so all runs of one domain precede the next. */
export function cellsOf({ file, shared, matrix }: SweepFile): Cell[] {
  const combinations = Object.entries(matrix).reduce<Choice[][]>(
    (before, [option, values]) =>
      before.flatMap((choices) => values.map((value) => [...choices, { option, value, values }])),
    [[]],
  );
  if (new Set(combinations.map(fileNameOf)).size < combinations.length) {
    const problem = "two of its runs are the same, or differ only in a key";
    throw new InputError({ file, field: "matrix", problem, fix: "Remove one of them." });
  }
  return combinations.map((choices) => {
    const name = [shared.name ?? [], labelsOf(choices)].flat().join(", ") || undefined;
    const options = withValues(unseated(shared, withValues({}, choices)), choices);
    return { fileName: fileNameOf(choices), options: anchored({ ...options, name }, file) };
  });
}
