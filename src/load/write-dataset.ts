import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { seededRandom } from "../base/random.js";
import type { Generated } from "../env/domain.js";
import { assemble, budgetsOf, policiesOf } from "./dataset.js";
import { type DomainSource, MANIFEST, MANIFEST_FORMAT, type Manifest } from "./source.js";

export interface Recipe {
  source: DomainSource;
  seed: number;
  count: number;
}

/** Runs the domain's generator, and checks what it made as any dataset is checked. */
export async function generateDataset({ source, seed, count }: Recipe) {
  const { domain } = source;
  if (!domain.generate) {
    throw new InputError({
      problem: `the domain ${domain.name} has no generator`,
      fix: "Add `generate({ random, count })` to it, returning { seed, tasks }.",
    });
  }
  const generated = await domain.generate({ random: seededRandom(seed), count });
  const dataset = await assemble({ ...source, domain: { ...domain, seed: generated.seed, tasks: generated.tasks } });
  return { generated, dataset };
}

const pretty = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

/** The text of each file that follows from the generator, by its path in the dataset folder `dir`. */
export function generatedFiles(
  dir: string,
  generated: Generated,
  { source, seed, count }: Recipe,
): Record<string, string> {
  const { origin = source.name } = source;
  const domain = isAbsolute(origin)
    ? `./${relative(resolve(dir), origin).replaceAll("\\", "/")}`.replace("./../", "../")
    : origin;
  const tables = Object.entries(generated.seed).map(([table, rows = []]) => [
    `seed/${table}.jsonl`,
    rows.map((row) => `${JSON.stringify(row)}\n`).join(""),
  ]);
  return {
    ...Object.fromEntries(tables),
    "tasks.json": `[\n${generated.tasks.map((task) => JSON.stringify(task)).join(",\n")}\n]\n`,
    [MANIFEST]: pretty({ format: MANIFEST_FORMAT, domain, seed, count } satisfies Manifest),
  };
}

/** Writes a folder that `--domain` runs. It must not exist yet, or be empty. */
export async function writeDataset(dir: string, generated: Generated, recipe: Recipe): Promise<void> {
  const { policy, soloPolicy } = policiesOf(recipe.source);
  const budgets = await budgetsOf(recipe.source);
  requireUnused(dir);
  writeFiles(dir, {
    "policy.md": policy,
    ...(soloPolicy !== policy && { "solo-policy.md": soloPolicy }),
    "budgets.json": pretty(budgets),
    ...generatedFiles(dir, generated, recipe),
  });
}

export function requireUnused(dir: string): void {
  if (existsSync(dir) && !(statSync(dir).isDirectory() && readdirSync(dir).every((name) => name === ".git"))) {
    throw new InputError({
      file: dir,
      problem: "this already exists, and nothing is overwritten",
      fix: "Name a new or empty folder.",
    });
  }
}

export function writeFiles(dir: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    const file = join(dir, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: "wx" });
  }
}
