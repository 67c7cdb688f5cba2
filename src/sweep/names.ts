import { withSecretsHidden } from "../agents/secrets.js";
import { canonicalJson, fingerprint, isJsonObject, type Json, sameJson } from "../base/json.js";
import { clip, oneLine } from "../base/text.js";
import { redactSecrets } from "../llm/settings.js";

/** One of the values that a matrix lists for an option. */
export interface Choice {
  option: string;
  value: Json;
  values: readonly Json[];
}

interface Leaf {
  place: string[];
  value: Json;
}

/** The fields that say what a model is. The others say how to reach it, and may change while a sweep goes on. */
export const MODEL_IDENTITY = ["model", "args"];

/** A table has a column for these, so they are no part of a run's name. */
const SHOWN_AS_DOMAIN = ["domain", "dataset"];

export function leavesOf(place: string[], value: Json): Leaf[] {
  if (!isJsonObject(value)) return [{ place, value }];
  return Object.entries(value).flatMap(([name, inner]) => leavesOf([...place, name], inner));
}

function shownLeaves(option: string, value: Json): Leaf[] {
  const safe = option === "agent" ? withSecretsHidden(String(value)) : redactSecrets(value);
  return leavesOf(option.split("."), safe);
}

/** How a model is reached counts only where nothing else tells two values apart. */
function tellingLeaves({ option, value, values }: Choice): Leaf[] {
  const identity = (of: Json) =>
    shownLeaves(option, of).filter(({ place }) => place[0] !== "models" || MODEL_IDENTITY.includes(place[2] ?? ""));
  const alike = values.filter((other) => sameJson(identity(other), identity(value)));
  return alike.length === 1 ? identity(value) : shownLeaves(option, value);
}

function leafText({ place, value }: Leaf): string {
  const label = place.filter((name) => !["models", "model", "limits", "args", "text"].includes(name)).join(".");
  const text = clip(oneLine(String(value)), 80);
  return label === "agent" ? text : `${label}=${text}`;
}

/** The parts of a run's name, such as `gpt-4.1` and `user=script`. */
export function labelsOf(choices: readonly Choice[]): string[] {
  return choices
    .filter(({ option }) => !SHOWN_AS_DOMAIN.includes(option))
    .flatMap((choice) => tellingLeaves(choice).map(leafText));
}

/** It follows from the run's own values, so it stays the same when others are added. */
export function fileNameOf(choices: readonly Choice[]): string {
  const leaves = choices.flatMap(tellingLeaves).sort((a, b) => (`${a.place}` < `${b.place}` ? -1 : 1));
  const words = leaves.map(({ value }) =>
    String(value)
      .replace(/[^\w.]+/g, "-")
      .slice(-30)
      .replace(/^[.-]+/, ""),
  );
  return `${words.join("_").slice(0, 100) || "run"}_${fingerprint(canonicalJson(leaves)).slice(0, 8)}.sqlite`;
}
