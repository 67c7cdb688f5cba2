import { isJsonObject, type Json, type JsonObject, tryParseJson } from "../../../base/json.js";
import { wordsIn } from "../../../language/things.js";

/** An argument of a tool, as its schema describes it. */
export interface Parameter {
  name: string;
  type: Json | undefined;
  /** The values of its enum, or those that its description lists after "one of". */
  choices: Json[];
  /** The values that its description quotes. */
  examples: string[];
}

const ASSIGNMENT = /\b(\w{1,64})["']? ?[=:] ?(?:"([^"\n]{0,200})"|'([^'\n]{0,200})'|([\w.-]{1,200}))/g;
const QUOTED = /"([^"\n]{1,200})"|(?<!\w)'([^'\n]{1,200})'(?!\w)/g;
/** What is changed from or ruled out, and where it is done. */
const UNWANTED = /\bfrom .*? to |\b(?:instead of|rather than|not) .*|\byour (?:phone|device)\b/gi;
const NUMBER = /(?<![\w.])-?\d[\d,]{0,20}(?:\.\d+)?/g;

const quotedIn = (text: string) => [...text.matchAll(QUOTED)].map((match) => match[1] ?? match[2] ?? "");

export const isSwitch = ({ type, choices }: Parameter): boolean =>
  type === "boolean" || choices.includes("on") || choices.includes("off");

export function parametersOf({ properties }: JsonObject): Parameter[] {
  return Object.entries(isJsonObject(properties) ? properties : {}).map(([name, schema]) => {
    const { enum: allowed, type, description } = isJsonObject(schema) ? schema : ({} as JsonObject);
    const about = typeof description === "string" ? description : "";
    const listed = /\bone of:? (.+?)\.?$/i
      .exec(about)?.[1]
      ?.replace(/["'`]/g, "")
      .split(/,? or |, /);
    return { name, type, choices: Array.isArray(allowed) ? allowed : (listed ?? []), examples: quotedIn(about) };
  });
}

/** The values that a text writes as `name=value`. The first for each name counts. */
export function assignmentsIn(text: string): Map<string, string> {
  const found = [...text.matchAll(ASSIGNMENT)].map(
    ([, name = "", double, single, bare = ""]) => [name, double ?? single ?? bare.replace(/\.$/, "")] as const,
  );
  return new Map(found.reverse());
}

/** The one value that the text says most of. */
function chosenIn(text: string, { name, choices, examples }: Parameter): Json | undefined {
  const wanted = text.replace(UNWANTED, " ");
  const isSource = /from|source/i.test(name);
  const cued = isSource ? /\bfrom (.*?)(?: to |$)/i.exec(text) : /\bto (.*?)(?: from |$)/i.exec(text);
  for (const part of isSource ? [cued?.[1] ?? ""] : [cued?.[1]?.replace(UNWANTED, " ") ?? "", wanted]) {
    const said = wordsIn(part).filter((word, at, all) => word !== "on" || !/^(?:your|the)$/.test(all[at + 1] ?? ""));
    const [best, second] = [...choices, ...examples]
      .filter((value, at, all) => all.indexOf(value) === at)
      .map((value) => {
        const words = wordsIn(String(value));
        const shared = words.filter((word) => said.includes(word) || said.includes(`${word}ing`)).length;
        return { value, score: shared + (shared === words.length ? 0.5 : 0) };
      })
      .sort((a, b) => b.score - a.score);
    if (best && best.score >= 1 && best.score > (second?.score ?? 0)) return best.value;
  }
  return undefined;
}

/** The value that a clause gives a parameter in plain words. `isAlone` says that no other parameter has its type. */
export function valueIn(text: string, parameter: Parameter, isAlone: boolean): Json | undefined {
  const chosen = chosenIn(text, parameter);
  if (chosen !== undefined || parameter.choices.length > 0) return chosen;
  const labels = wordsIn(parameter.name).filter((word) => /^\w+$/.test(word));
  const labelled = new RegExp(`\\b(?:${labels.join("|")})\\b(.*)`, "i").exec(text)?.[1];
  const rest = [labelled, isAlone ? text : undefined].flatMap((part) => part ?? []);
  if (parameter.type === "number" || parameter.type === "integer") {
    const [figure] = rest.flatMap((part) => part.replace(/\bfrom \S+ to /i, "").match(NUMBER) ?? []);
    return figure === undefined ? undefined : Number(figure.replaceAll(",", ""));
  }
  if (parameter.type !== "string") return undefined;
  const code = (part: string) => part.match(/\b(?=[\w@.-]{0,40}[\d@])[\w@.-]{2,80}\w/) ?? [];
  const closing = (part: string) => / (?:to|as) ([\w-]+)\W*$/.exec(part)?.[1] ?? [];
  return [quotedIn, code, closing].flatMap((find) => rest.flatMap((part) => find(part)))[0];
}

/** A value written as `name=value`, in the parameter's type. */
export const assigned = (written: string, { type }: Parameter): Json =>
  type === "string" ? written : (tryParseJson(written) ?? written);
