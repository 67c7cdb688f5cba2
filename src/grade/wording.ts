import { innerCall } from "../base/inner-call.js";
import type { Json, JsonObject } from "../base/json.js";
import { clip } from "../base/text.js";
import type { CheckResult, Retrieval } from "./verdict.js";

export function describeCall(name: string, args: JsonObject, keys?: readonly string[]): string {
  const shown = keys ? { name, arguments: args } : innerCall(name, args);
  const named = (keys ?? Object.keys(shown.arguments)).map((key) => `${key}: ${JSON.stringify(shown.arguments[key])}`);
  return `${shown.name}(${named.join(", ")})`;
}

/** A check's name says what should be so. These say what was so instead. */
const FAILED: Record<CheckResult["kind"], (name: string) => string> = {
  state: () => "wrong final state",
  output: (name) => name.replace(/^says/, "did not say"),
  assertion: (name) => (name.startsWith("not ") ? `${name.slice(4)} holds` : `${name} does not hold`),
  required_call: (name) => name.replace(/^calls/, "did not call"),
  forbidden_call: (name) => name.replace(/^does not call/, "called"),
  question: (name) => `failed the judge's question: ${name}`,
  conduct: () => "broke a rule of conduct",
  ending: () => "did not end in order",
  custom: (name) => `failed "${name}"`,
};

/** A check as people read it, worded by how it came out. */
export const checkTitle = ({ kind, name, passed }: Pick<CheckResult, "kind" | "name" | "passed">): string =>
  passed === false ? FAILED[kind](name) : name;

/** How a call's arguments differ from the wanted ones: a clause for each, down to the item of a list. */
function differences(made: Json | undefined, wanted: Json | undefined, path = ""): string[] {
  if (JSON.stringify(made) === JSON.stringify(wanted)) return [];
  if (made && wanted && typeof made === "object" && typeof wanted === "object") {
    const isList = Array.isArray(made) && Array.isArray(wanted);
    if (isList ? made.length === wanted.length : !Array.isArray(made) && !Array.isArray(wanted)) {
      return Object.keys({ ...wanted, ...made }).flatMap((key) =>
        differences(
          Reflect.get(made, key),
          Reflect.get(wanted, key),
          isList ? `${path}[${key}]` : `${path}${path && "."}${key}`,
        ),
      );
    }
  }
  const shown = (value: Json | undefined) => (value === undefined ? "left out" : clip(JSON.stringify(value), 160));
  return [`${path} is ${shown(made)}, and should be ${shown(wanted)}`];
}

/** The same for two calls of one tool. For a wrapper they are those of the inner arguments, if these differ. */
export function argumentDifferences(tool: string, made: JsonObject, wanted: JsonObject): string[] {
  const [inMade, inWanted] = [innerCall(tool, made), innerCall(tool, wanted)];
  const inner = inMade.name === inWanted.name ? differences(inMade.arguments, inWanted.arguments) : [];
  return inner.length > 0 ? inner : differences(made, wanted);
}

const RETRIEVALS: Record<Retrieval, string> = {
  unseen: "never retrieved",
  listed: "listed by a search but not read",
  read: "read",
  given: "handed to the agent",
};

/** Whether the agent had the documents that its task needs. */
export function retrievalText(documents: Record<string, Retrieval>): string {
  const groups = Object.entries(RETRIEVALS).flatMap(([retrieval, words]) => {
    const ids = Object.keys(documents).filter((id) => documents[id] === retrieval);
    return ids.length > 0 ? `${words}: ${ids.join(", ")}` : [];
  });
  return `Needed documents, ${groups.join("; ")}.`;
}
