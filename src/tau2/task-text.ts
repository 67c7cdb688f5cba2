// Python keeps 2.0 apart from 2, in a task's hash and in the rows that its solution writes. Parsing loses that here.
import { isJsonObject, type JsonObject, sameJson, tryParseJson } from "../base/json.js";
import type { Task } from "../env/task.js";
import { cutList } from "./results/cut-list.js";

/** The end of a number that JavaScript might write another way: with a fraction, an exponent or very many digits. */
const FRAGILE_NUMBER = /\d(\.\d+|e[+-]?\d+|\d{15})\s*[,\]}]/i;

/** The text of each task that needs it kept, by position. `json` holds a list of tasks, or has one under `tasks`. */
export function taskTexts(json: Buffer): (string | undefined)[] {
  const isList = /^\s*\[/.test(json.toString("latin1", 0, 100));
  return cutList(json, isList ? undefined : "tasks").items.map((bytes) => {
    const text = bytes.toString();
    return FRAGILE_NUMBER.test(text) ? text : undefined;
  });
}

/** How a task of τ²-bench travels inside ours. */
export function metadataFor(original: JsonObject, text: string | undefined): JsonObject {
  return text === undefined ? { tau2: original } : { tau2: original, tau2Text: text };
}

export function originalOf({ metadata }: Task): JsonObject | undefined {
  return isJsonObject(metadata?.tau2) ? metadata.tau2 : undefined;
}

/** A task of τ²-bench as JSON on one line, with its numbers as they were written. */
export function originalText(task: Task): string | undefined {
  const [original, text] = [originalOf(task), task.metadata?.tau2Text];
  // The text may hold Python's NaN or be cut from YAML, and anyone can write metadata.
  const isFaithful = typeof text === "string" && sameJson(tryParseJson(text), original);
  return isFaithful ? text.replace(/[\r\n]\s*/g, "").trim() : original && JSON.stringify(original);
}

/** Gives tasks that lack their text that of the `known` task of the same id. `originalText` uses it only if it fits. */
export function withTexts(tasks: readonly Task[], known: readonly Task[]): Task[] {
  const texts = new Map(known.map(({ id, metadata }) => [id, metadata?.tau2Text]));
  return tasks.map((task) => {
    const tau2Text = texts.get(task.id);
    return tau2Text && originalOf(task) ? { ...task, metadata: { tau2Text, ...task.metadata } } : task;
  });
}
