import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { afterEach, expect, it, vi } from "vitest";
import { fileWith, folderWith } from "../../test/support/folders.js";
import { cachedSeed } from "./seed-cache.js";

afterEach(() => vi.unstubAllEnvs());

/** Each build stores its own number, so the result tells which build it came from. */
function cacheIn(folder: string) {
  vi.stubEnv("TAUSIM_CACHE_DIR", folder);
  let builds = 0;
  const build = async () => new Database(":memory:").exec(`CREATE TABLE t AS SELECT ${++builds} AS build`);
  return async (source = "a", recipe = "r") =>
    (await cachedSeed(source, recipe, build)).prepare("SELECT build FROM t").pluck().get();
}

it("builds again only for another source or recipe, and keeps one entry a source", async () => {
  const folder = folderWith();
  const seed = cacheIn(folder);
  expect([await seed(), await seed(), await seed("b"), await seed(), await seed("a", "new")]).toEqual([1, 1, 2, 1, 3]);
  expect(readdirSync(folder)).toEqual(["seed-a", "seed-b"]);
});

it("replaces a damaged entry", async () => {
  const folder = folderWith();
  const seed = cacheIn(folder);
  await seed();
  const entry = join(folder, "seed-a");
  writeFileSync(entry, readFileSync(entry).fill(7, 5000, 5001));
  expect([await seed(), await seed()]).toEqual([2, 2]);
});

it("does without a cache that cannot be written", async () => {
  const seed = cacheIn(join(fileWith("file", "not a folder"), "cache"));
  expect([await seed(), await seed()]).toEqual([1, 2]);
});
