import { isJsonObject, type Json, type JsonObject, tryParseJson } from "../base/json.js";
import { oncePer } from "../base/once.js";
import type { Dataset } from "../env/dataset.js";
import type { Task } from "../env/task.js";
import type { Tool } from "../env/tool.js";
import { toolSpec } from "../env/tool-spec.js";
import { mentions } from "../grade/mentions.js";
import { leavesOf, type Scalar, type Shape } from "./arguments.js";
import { catalogueOf } from "./catalogue.js";

/** What every agent is given: the policy and the tools' schemas. */
export const briefing = oncePer(({ policy, domain }: Dataset): string =>
  [policy, ...domain.tools.map((tool) => JSON.stringify(toolSpec(tool)))].join("\n"),
);

/** What the customer can say, for each way of playing them that the task has. */
export function customerTexts({ scenario, script, ticket, persona, history }: Task): [source: string, text: string][] {
  const shared = [persona ?? "", ...history.map(({ content }) => content ?? "")];
  const scripted = script && leavesOf(script as Json).map(({ value }) => value);
  return Object.entries({ scenario, script: scripted?.join("\n"), ticket }).flatMap(([source, text]) =>
    text ? [[source, [text, ...shared].join("\n")]] : [],
  );
}

/** The values that an agent has come across, in the order it met them. */
export class Knowledge {
  /** The objects in tool results. */
  readonly records: JsonObject[] = [];
  /** Each value with the property names that it was seen under. */
  private readonly names = new Map<Scalar, Set<string>>();
  private prose = "";

  constructor(private readonly dataset: Dataset) {}

  add(value: Scalar, name = ""): void {
    this.names.set(value, (this.names.get(value) ?? new Set<string>()).add(name));
  }

  /** Takes in words, and pairs of words for the sake of full names. */
  hear(text: string): this {
    this.prose += `${text}\n`;
    const words = text.match(/[#+]?[\p{L}\p{N}](?:[\p{L}\p{N}_@.+/-]*[\p{L}\p{N}])?/gu) ?? [];
    words.forEach((word, at) => {
      this.add(word);
      if (/^#?\d+$/.test(word)) this.add(Number(word.replace("#", "")));
      if (at > 0 && /^\p{Lu}/u.test(word)) this.add(`${words[at - 1]} ${word}`);
    });
    return this;
  }

  /** Takes in a tool's result. */
  read(result: string): void {
    const parsed = tryParseJson(result);
    if (typeof parsed === "object") this.walk(parsed, "");
    else this.hear(result);
  }

  has(value: Scalar): boolean {
    return this.names.has(value) || mentions(this.prose, isDate(value) ? "date" : "id", String(value));
  }

  /** The known values that a parameter may take. */
  candidatesFor(tool: Tool, parameter: string, shape: Shape): Scalar[] {
    if (shape.enum) return shape.enum;
    if (shape.type === "boolean") return [true, false];
    const sources = catalogueOf(this.dataset).sourcesOf(tool, parameter);
    const type = shape.type === "integer" ? "number" : (shape.type ?? "string");
    const fits = (value: Scalar, names: Set<string>) =>
      names.has(parameter) ||
      (sources.length > 0 ? sources.some(({ values }) => values.has(value)) : /\d|@/.test(String(value)));
    const found: Scalar[] = [];
    for (const [value, names] of this.names) if (typeof value === type && fits(value, names)) found.push(value);
    return found;
  }

  private walk(value: Json, name: string): void {
    if (Array.isArray(value)) {
      for (const item of value) this.walk(item, name);
    } else if (isJsonObject(value)) {
      this.records.push(value);
      for (const [key, item] of Object.entries(value)) {
        // Some results are keyed by id.
        this.add(key);
        this.walk(item, key);
      }
    } else if (value !== null) {
      if (typeof value === "string" && value.includes(" ") && !this.names.has(value)) this.prose += `${value}\n`;
      this.add(value, name);
    }
  }
}

export const isDate = (value: Scalar): boolean => /^\d{4}-\d\d-\d\d/.test(String(value));
