import { withSecretsHidden } from "../agents/secrets.js";
import { putAt } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { canonicalJson, fingerprint, isJsonObject, type Json } from "../base/json.js";
import { clip, oneLine } from "../base/text.js";
import { redactSecrets } from "../llm/settings.js";
import { anchored, unseated } from "../settings/config.js";
import type { Options } from "../settings/options.js";
import type { SweepFile } from "./file.js";

/** One combination of a matrix's values. */
export interface Cell {
  /** It follows from the cell's own values, so it stays the same when others are added. */
  fileName: string;
  options: Options;
}

interface Leaf {
  place: string[];
  value: Json;
}

/** A table has a column for these, so they are no part of a run's name. */
const SHOWN_AS_DOMAIN = ["domain", "dataset"];

function leavesOf(place: string[], value: Json): Leaf[] {
  if (!isJsonObject(value)) return [{ place, value }];
  return Object.entries(value).flatMap(([name, inner]) => leavesOf([...place, name], inner));
}

function shownLeaves(option: string, value: Json): Leaf[] {
  const safe = option === "agent" ? withSecretsHidden(String(value)) : redactSecrets(value);
  return leavesOf(option.split("."), safe);
}

function leafText({ place, value }: Leaf): string {
  const label = place.filter((name) => !["models", "model", "limits", "args", "text"].includes(name)).join(".");
  const text = clip(oneLine(String(value)), 80);
  return label === "agent" ? text : `${label}=${text}`;
}

/** What tells a value from the others of its option: its models' names if they suffice, or else all that differs. */
function labelOf(option: string, value: Json, values: readonly Json[]): string[] {
  const texts = (of: Json) => shownLeaves(option, of).map(leafText);
  const models = (of: Json) =>
    shownLeaves(option, of)
      .filter(({ place }) => place.at(-1) === "model")
      .map(leafText);
  const others = values.filter((other) => other !== value);
  if (models(value).length > 0 && others.every((other) => `${models(other)}` !== `${models(value)}`))
    return models(value);
  const own = texts(value).filter(
    (text) => others.length === 0 || others.some((other) => !texts(other).includes(text)),
  );
  return own.length > 0 ? own : [...models(value), `${option} ${values.indexOf(value) + 1}`];
}

function fileNameOf(chosen: readonly [string, Json][]): string {
  const leaves = chosen
    .flatMap(([option, value]) => shownLeaves(option, value))
    .sort((a, b) => (`${a.place}` < `${b.place}` ? -1 : 1));
  const words = leaves
    .filter(({ place }) => place.at(-1) !== "baseUrl")
    .map(({ value }) =>
      String(value)
        .replace(/[^\w.]+/g, "-")
        .slice(-30)
        .replace(/^[.-]+/, ""),
    );
  return `${[words.join("_").slice(0, 100) || "run", fingerprint(canonicalJson(leaves)).slice(0, 8)].join("_")}.sqlite`;
}

function withValues(base: Options, chosen: readonly [string, Json][]): Options {
  const options = structuredClone(base);
  for (const { place, value } of chosen.flatMap(([option, value]) => leavesOf(option.split("."), value)))
    putAt(options, place, value);
  return options;
}

/** Every combination. Options come in the order of their schema, so all runs of one domain precede the next. */
export function cellsOf({ file, shared, matrix }: SweepFile): Cell[] {
  const combinations = Object.entries(matrix).reduce<[string, Json][][]>(
    (before, [option, values]) =>
      before.flatMap((chosen) => values.map((value): [string, Json][] => [...chosen, [option, value]])),
    [[]],
  );
  if (new Set(combinations.map(fileNameOf)).size < combinations.length) {
    const problem = "two of its runs are the same, or differ only in a key";
    throw new InputError({ file, field: "matrix", problem, fix: "Remove one of them." });
  }
  return combinations.map((chosen) => {
    const labels = chosen.flatMap(([option, value]) =>
      SHOWN_AS_DOMAIN.includes(option) ? [] : labelOf(option, value, matrix[option] ?? []),
    );
    const name = [shared.name ?? [], labels].flat().join(", ") || undefined;
    const options = withValues(unseated(shared, withValues({}, chosen)), chosen);
    return { fileName: fileNameOf(chosen), options: anchored({ ...options, name }, file) };
  });
}
