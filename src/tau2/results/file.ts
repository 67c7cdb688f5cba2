import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { InputError } from "../../base/errors.js";
import { isJsonObject, type Json, type JsonObject, tryParseJson } from "../../base/json.js";
import type { Place } from "../../input/parse.js";
import { parseWith } from "../../input/parse.js";
import { formatOf, LARGEST_MAX_BYTES, readJsonBytes } from "../../input/text.js";
import { isFolder } from "../data-folder.js";
import { taskTexts } from "../task-text.js";
import { cutList } from "./cut-list.js";

/** A simulation that has not been parsed yet, and where it is. */
export interface FoundSimulation {
  read(): Json;
  /** The same as JSON text, once `read` has succeeded. */
  text(): string;
  place: Place & { file: string };
}

/** Simulations with neither `info` nor `tasks` around them. */
export interface BareList {
  kind: "list";
  file: string;
  simulations: FoundSimulation[];
}

export interface Tau2File extends Omit<BareList, "kind"> {
  kind: "tau2";
  content: JsonObject;
  taskTexts: (string | undefined)[];
}

export type ResultsFile = { kind: "tau1"; file: string; entries: Json[] } | BareList | Tau2File;

const WHAT_TO_GIVE = "Give a results file of τ²-bench or τ-bench, or a run file.";

/** Programs write these files, so only Python's bare NaN and Infinity are forgiven, as in a cost that it did not know. */
const withoutNaN = (json: string): string => json.replace(/(?<=[^\\]": )(NaN|-?Infinity)(?=\s*[,}])/g, "null");

function parseJson(bytes: Buffer): Json | undefined {
  const text = bytes.toString();
  return tryParseJson(text) ?? tryParseJson(withoutNaN(text));
}

function damaged(file: string): InputError {
  const problem = "not valid JSON: the file is truncated or damaged";
  return new InputError({ file, problem, fix: "Copy it again, once the run that writes it has finished." });
}

/** `inline` holds the simulations, which are most of a file. Parsing them all at once takes five times its size. */
function readJson(file: string): { content: Json; rest: Buffer; inline: Buffer[] } {
  const { rest, items } = cutList(readJsonBytes(file, { maxBytes: LARGEST_MAX_BYTES }), "simulations");
  const content = parseJson(rest);
  if (content !== undefined) return { content, rest, inline: items };
  const text = rest.toString();
  if (!/^\s*[[{]/.test(text)) throw new InputError({ file, problem: "not a JSON file", fix: WHAT_TO_GIVE });
  const [firstLine = ""] = text.trimStart().split("\n", 1);
  if (tryParseJson(firstLine) !== undefined) {
    throw new InputError({ file, problem: "this is JSON Lines, not a results file", fix: WHAT_TO_GIVE });
  }
  throw damaged(file);
}

function inlineSimulations(inline: readonly Buffer[], file: string): FoundSimulation[] {
  return inline.map((bytes, at) => ({
    place: { file, field: `simulations[${at}]` },
    text: () => withoutNaN(bytes.toString()),
    read() {
      const raw = parseJson(bytes);
      if (raw === undefined) throw damaged(file);
      return raw;
    },
  }));
}

const indexSchema = z.array(z.object({ id: z.string() })).nullish();

function simulationFiles(folder: string, file: string, index: Json | undefined): FoundSimulation[] {
  const names = isFolder(folder) ? readdirSync(folder).filter((name) => formatOf(name) === "json") : [];
  const present = new Set(names.map((name) => name.replace(/\.json(\.gz)?$/i, "")));
  const field = "simulation_index";
  const missing = parseWith(indexSchema, index, { file, field })?.filter(({ id }) => !present.has(id)) ?? [];
  if (missing.length > 0) {
    const problem = `${missing.length} of its simulations, such as "${missing[0]?.id}", have no file in ${folder}`;
    throw new InputError({ file, field, problem, fix: "Copy the whole folder of the run." });
  }
  const paths = names.sort().map((name) => join(folder, name));
  return paths.map((path) => ({
    place: { file: path, field: "simulation" },
    read: () => readJson(path).content,
    text: () => withoutNaN(readJson(path).rest.toString()),
  }));
}

const mainFileIn = (folder: string) => readdirSync(folder).find((name) => /^results\.json(\.gz)?$/.test(name));
const isTau1 = ([first]: readonly Json[]) => isJsonObject(first) && "traj" in first;
const isBareList = ([first]: readonly Json[]) => isJsonObject(first) && "task_id" in first;
const isTau2 = (content: Json): content is JsonObject =>
  isJsonObject(content) && "info" in content && "tasks" in content;

/** Whether `openResults` is meant for this path. A JSON file that is damaged is an error, not a no. */
export function holdsResults(path: string): boolean {
  if (isFolder(path)) return mainFileIn(path) !== undefined;
  const content = formatOf(path) === "json" ? readJson(path).content : null;
  return Array.isArray(content) ? isTau1(content) : isTau2(content);
}

/** Opens results in either layout. `path` is the file, or the folder that holds `results.json`. */
export function openResults(path: string): ResultsFile {
  const named = isFolder(path) ? mainFileIn(path) : "";
  if (named === undefined) {
    throw new InputError({ file: path, problem: "this folder has no results.json", fix: WHAT_TO_GIVE });
  }
  const file = named ? join(path, named) : path;
  const { content, rest, inline } = readJson(file);
  if (Array.isArray(content)) {
    if (isTau1(content)) return { kind: "tau1", file, entries: content };
    if (isBareList(content)) {
      const { items } = cutList(rest);
      const simulations = content.map((raw, at) => ({
        read: () => raw,
        text: () => withoutNaN(String(items[at])),
        place: { file, field: `[${at}]` },
      }));
      return { kind: "list", file, simulations };
    }
    const found = content.length === 0 ? "an empty list" : 'a list whose entries have no "task_id"';
    throw new InputError({ file, problem: `not a results file: it is ${found}`, fix: WHAT_TO_GIVE });
  }
  if (!isTau2(content)) {
    const isOnlyList = inline.length > 0 && isJsonObject(content) && !("info" in content || "tasks" in content);
    if (isOnlyList) return { kind: "list", file, simulations: inlineSimulations(inline, file) };
    const problem = 'not a results file: it does not have both "info" and "tasks"';
    throw new InputError({ file, problem, fix: WHAT_TO_GIVE });
  }
  parseWith(z.array(z.never("give the simulations once")).nullish(), content.simulations, {
    file,
    field: "simulations",
  });
  const simulations = inline.length
    ? inlineSimulations(inline, file)
    : simulationFiles(join(dirname(file), "simulations"), file, content.simulation_index);
  return { kind: "tau2", file, content, taskTexts: taskTexts(rest), simulations };
}
