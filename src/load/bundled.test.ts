import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { BUNDLED } from "./bundled.js";
import { loadDataset } from "./dataset.js";
import { findDomain, readManifest } from "./source.js";
import { generateDataset, generatedFiles } from "./write-dataset.js";

describe.each(Object.keys(BUNDLED))("the bundled %s dataset", (name) => {
  it("is what its generator makes from the recorded seed and count", async () => {
    const source = await findDomain(name);
    const recipe = { ...(await readManifest(source.folder)), source };
    const { generated, dataset } = await generateDataset(recipe);
    const files = generatedFiles(source.folder, generated, recipe);
    const frozen = [
      "dataset.json",
      "tasks.json",
      ...(BUNDLED[name]?.isHard ? ["documents.jsonl"] : []),
      ...readdirSync(join(source.folder, "seed")).map((file) => `seed/${file}`),
    ];
    const stale = [...new Set([...frozen, ...Object.keys(files)])].filter(
      (file) => !frozen.includes(file) || readFileSync(join(source.folder, file), "utf8") !== files[file],
    );
    expect(stale, `Run: npm run freeze -- ${name}`).toEqual([]);
    expect((await loadDataset({ domain: name })).fingerprint).toBe(dataset.fingerprint);
  });
});
