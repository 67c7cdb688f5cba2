import { join } from "node:path";
import type Database from "better-sqlite3";
import { z } from "zod";
import { InputError, messageOf } from "../base/errors.js";
import { fingerprint, isJsonObject, type JsonObject } from "../base/json.js";
import type { Domain, SeedRows, Tau2Mapping } from "../env/domain.js";
import { buildSeed } from "../env/sqlite/seed.js";
import { createStatements, describeTables } from "../env/tables.js";
import { readData } from "../input/data.js";
import { formatOf, readText } from "../input/text.js";
import { editsBetween, merged } from "./initial-data.js";
import { cachedSeed } from "./seed-cache.js";
import type { TaskContext } from "./tasks.js";

/** A smaller store imports at once, and is more likely to belong to a mapping that is still being written. */
const CACHED_FROM_LENGTH = 250_000;
const FIX = "Correct it, or take a fresh copy.";

type Stores = Parameters<Tau2Mapping["rows"]>[0];

async function readStore(file: string): Promise<JsonObject> {
  const store = await readData(file);
  if (!isJsonObject(store)) throw new InputError({ file, problem: "expected an object", fix: FIX });
  if (formatOf(file) !== "toml") return store;
  // TOML's own times arrive with milliseconds, which τ²-bench's tools do not show.
  return JSON.parse(JSON.stringify(store).replace(/("\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)\.000/g, "$1"));
}

function causeOf(error: unknown): string {
  return error instanceof z.ZodError ? z.prettifyError(new z.ZodError(error.issues.slice(0, 3))) : messageOf(error);
}

interface OpenStores {
  seed: Database.Database;
  digest: string;
  editsFor: TaskContext["editsFor"];
}

/** The seed that a domain's store files give. They are parsed only when the cache or a task needs that. */
export async function openStores(domain: Domain, mapping: Tau2Mapping, folder: string): Promise<OpenStores> {
  const file = join(folder, mapping.stores.agent);
  const userFile = mapping.stores.user && join(folder, mapping.stores.user);
  const texts = [readText(file), userFile ? readText(userFile) : ""];
  const digest = fingerprint(domain.name, ...texts);

  function rowsOf(stores: Stores, what: string): SeedRows {
    try {
      return mapping.rows(stores);
    } catch (error) {
      const problem = `${what} does not have the shape of τ²-bench's ${domain.name} data: ${causeOf(error)}`;
      throw new InputError({ file, problem, fix: FIX });
    }
  }

  async function parse() {
    const stores = { agent: await readStore(file), user: userFile ? await readStore(userFile) : {} };
    return { stores, rows: rowsOf(stores, "the store") };
  }

  async function build() {
    return buildSeed(domain.schema, (await parse()).rows, (table, index) => ({ file, field: `${table}[${index}]` }));
  }

  let parsed: ReturnType<typeof parse> | undefined;
  async function editsFor(data: Stores) {
    parsed ??= parse();
    const { stores, rows } = await parsed;
    const updated = { agent: merged(stores.agent, data.agent), user: merged(stores.user, data.user) };
    return editsBetween(domain.schema, rows, rowsOf(updated, "the store with a task's initialization_data"));
  }

  const recipe = [...describeTables(domain.schema).flatMap(createStatements), String(mapping.rows)].join("\n");
  const isLarge = texts.some((text) => text.length >= CACHED_FROM_LENGTH);
  return { digest, editsFor, seed: await (isLarge ? cachedSeed(digest, recipe, build) : build()) };
}
