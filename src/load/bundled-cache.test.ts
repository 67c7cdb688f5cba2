import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { folderWith } from "../../test/support/folders.js";
import type { Dataset } from "../env/dataset.js";
import type { SqliteWorld } from "../env/sqlite/world.js";
import { SEED_STATE } from "../env/sqlite/world.js";
import { BUNDLED } from "./bundled.js";
import { cachedDataset } from "./bundled-cache.js";
import { assemble } from "./dataset.js";
import { withDocuments } from "./documents.js";
import { findDomain } from "./source.js";

beforeEach(() => void vi.stubEnv("TAUSIM_CACHE_DIR", folderWith()));
afterEach(() => vi.unstubAllEnvs());

function contentOf({ world, domain: _, ...data }: Dataset<SqliteWorld>) {
  const rows = world.inspect(SEED_STATE, "the test", ({ db }) =>
    world.tables.map(({ table }) => db.all(sql`SELECT rowid, * FROM ${table}`)),
  );
  return { ...data, rows };
}

it.each(Object.keys(BUNDLED))("reads %s once, and gives the same dataset afterwards", async (name) => {
  const source = await withDocuments(await findDomain(name));
  const read = vi.fn(assemble);
  await cachedDataset(source, read);
  expect(contentOf(await cachedDataset(source, read))).toEqual(contentOf(await assemble(source)));
  expect(read).toHaveBeenCalledOnce();
});

it("reads a dataset again when one of its files changes", async () => {
  const bundled = await findDomain("retail");
  const source = { ...bundled, folder: folderWith() };
  cpSync(bundled.folder, source.folder, { recursive: true });
  await cachedDataset(source, assemble);
  appendFileSync(join(source.folder, "policy.md"), "Never rhyme.");
  expect((await cachedDataset(source, assemble)).policy).toContain("Never rhyme.");
  appendFileSync(join(source.folder, "seed", "users.jsonl"), "{");
  await expect(cachedDataset(source, assemble)).rejects.toThrow("users.jsonl");
});
