import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "../../test/support/folders.js";
import { loadDataset } from "./dataset.js";
import { findDomain } from "./source.js";
import { generateDataset, writeDataset } from "./write-dataset.js";

const DOMAIN = `
import { integer, sqliteTable } from "drizzle-orm/sqlite-core";
const draws = sqliteTable("draws", { id: integer().primaryKey(), at: integer({ mode: "timestamp" }) });
export default {
  name: "lottery", schema: { draws, unused: sqliteTable("unused", { id: integer().primaryKey() }) },
  tools: [], policy: "Draw fairly.", soloPolicy: "Draw alone.", tasks: [],
  budgets: { classes: [{ name: "short", maxSteps: 4, reason: "A draw is quick." }] },
  generate: ({ random, count }) => ({
    seed: { draws: [{ id: random.int(1, 1e9), at: new Date(0) }], unused: [] },
    tasks: Array.from({ length: count }, (_, at) => ({ id: String(at), class: count > 9 ? "long" : "short" })),
  }),
};`;

async function generate(seed: number, count = 2) {
  const folder = folderWith({ "lottery/domain.ts": DOMAIN });
  const recipe = { source: await findDomain(join(folder, "lottery")), seed, count };
  const { generated, dataset } = await generateDataset(recipe);
  const out = join(folder, "out");
  return { dataset, out, write: () => writeDataset(out, generated, recipe) };
}

it("writes a folder that loads as the dataset that was generated", async () => {
  const { dataset, out, write } = await generate(5);
  await write();
  const { fingerprint, budgets, soloPolicy } = await loadDataset({ domain: out });
  expect([fingerprint, budgets, soloPolicy]).toEqual([dataset.fingerprint, dataset.budgets, "Draw alone."]);
  const manifest = JSON.parse(readFileSync(join(out, "dataset.json"), "utf8"));
  expect(manifest).toEqual({ format: 1, domain: "../lottery/domain.ts", seed: 5, count: 2 });
});

it("depends on the seed alone", async () => {
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map(async (seed) => (await generate(seed)).dataset.fingerprint),
  );
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

it("refuses a generator's bad tasks, a used folder and a newer format", async () => {
  await expect(generate(1, 10)).rejects.toThrow('unknown budget class "long"');
  const { out, write } = await generate(1);
  await write();
  await expect(write()).rejects.toThrow("nothing is overwritten");
  writeFileSync(join(out, "dataset.json"), '{ "format": 2 }');
  await expect(loadDataset({ domain: out })).rejects.toThrow("Upgrade tausim.");
});
