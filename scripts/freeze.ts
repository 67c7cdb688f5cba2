// Rewrites data/NAME from the domain's generator, leaving its policy and budgets alone.
// Usage: npm run freeze -- NAME [--seed N] [--count M]. The defaults are those of the last freeze.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { InputError } from "../src/base/errors.js";
import { BUNDLED } from "../src/load/bundled.js";
import { writeFiles } from "../src/load/folder.js";
import { findDomain, MANIFEST, readManifest } from "../src/load/source.js";
import { generateDataset, generatedFiles } from "../src/load/write-dataset.js";

const options = { seed: { type: "string" }, count: { type: "string" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });

try {
  const [name = ""] = positionals;
  if (!Object.hasOwn(BUNDLED, name))
    throw new InputError({ problem: `name one of ${Object.keys(BUNDLED).join(", ")}` });
  const source = await findDomain(name);
  const { folder } = source;
  const last = existsSync(join(folder, MANIFEST)) ? await readManifest(folder) : { seed: 1, count: 120 };
  const recipe = { source, seed: Number(values.seed ?? last.seed), count: Number(values.count ?? last.count) };
  const { generated, dataset } = await generateDataset(recipe);
  const files = generatedFiles(folder, generated, recipe);
  for (const stale of ["seed", ...Object.keys(files)]) rmSync(join(folder, stale), { recursive: true, force: true });
  writeFiles(folder, files);
  console.log(`Froze ${dataset.tasks.length} tasks in ${folder} (seed ${recipe.seed}, count ${recipe.count}).`);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
