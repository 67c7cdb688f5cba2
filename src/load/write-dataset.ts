import { isAbsolute, relative, resolve, sep } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../base/errors.js";
import { seededRandom } from "../base/random.js";
import { documentsIn, type Generated } from "../env/domain.js";
import { parseWith } from "../input/parse.js";
import { assemble, budgetsOf, policiesOf } from "./dataset.js";
import { withDocuments } from "./documents.js";
import { type Files, writeNewFolder } from "./folder.js";
import { DOCUMENTS_FILE, type DomainSource, MANIFEST, MANIFEST_FORMAT, type Manifest } from "./source.js";

export interface Recipe {
  source: DomainSource;
  seed: number;
  count: number;
  difficulty?: number;
}

const numbersSchema = z.object({
  "--seed": z.int(),
  "--count": z.int().min(1).max(100_000),
  "--difficulty": z.int().min(1).max(5).optional(),
});

const generatedSchema = z.strictObject({
  seed: z.record(z.string(), z.array(z.unknown()).optional()),
  tasks: z.array(z.looseObject({})).min(1),
  documents: z.array(z.unknown()).optional(),
});

/** Runs the domain's generator, and checks what it made as any dataset is checked. */
export async function generateDataset({ source, seed, count, difficulty }: Recipe) {
  const { domain, file } = source;
  if (!domain.generate) {
    throw new InputError({
      problem: `the domain ${domain.name} has no generator`,
      fix: "Add `generate({ random, count })` to it, returning { seed, tasks }.",
    });
  }
  parseWith(numbersSchema, { "--seed": seed, "--count": count, "--difficulty": difficulty }, {});
  let generated: Generated;
  try {
    generated = await domain.generate({ random: seededRandom(seed), count, difficulty });
  } catch (error) {
    if (error instanceof InputError) throw error;
    const problem = `failed with seed ${seed} and count ${count}: ${messageOf(error)}`;
    throw new InputError({ file, field: "generate", problem, fix: "Correct the generator, or try a lower count." });
  }
  parseWith(generatedSchema, generated, { file, field: "generate()" });
  if (difficulty && !generated.tasks.some(({ splits }) => splits?.includes(`level-${difficulty}`))) {
    const problem = `the generator of ${domain.name} has no levels`;
    throw new InputError({ field: "--difficulty", problem, fix: "Leave it out, or add --dataset hard." });
  }
  const { seed: rows, tasks, documents = domain.documents } = generated;
  const dataset = await assemble(
    await withDocuments({ ...source, domain: { ...domain, seed: rows, tasks, documents } }),
  );
  return { generated: { ...generated, documents: [...documentsIn(dataset.domain)] }, dataset };
}

const pretty = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;
const lines = (rows: readonly unknown[] = []) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** The text of each file that follows from the generator, by its path in the dataset folder `dir`. */
export function generatedFiles(dir: string, generated: Generated, { source, seed, count, difficulty }: Recipe): Files {
  const { origin = source.name } = source;
  // A relative path keeps working when the dataset and its domain are moved together.
  const domain = isAbsolute(origin) ? relative(resolve(dir), origin).replaceAll(sep, "/") : origin;
  const tables = Object.keys(source.domain.schema).map((table) => [
    `seed/${table}.jsonl`,
    // An empty file would look like a failed export.
    lines(generated.seed[table]) || "[]\n",
  ]);
  return {
    ...Object.fromEntries(tables),
    ...(generated.documents?.length && { [DOCUMENTS_FILE]: lines(generated.documents) }),
    "tasks.json": `[\n${generated.tasks.map((task) => JSON.stringify(task)).join(",\n")}\n]\n`,
    [MANIFEST]: pretty({ format: MANIFEST_FORMAT, domain, seed, count, difficulty } satisfies Manifest),
  };
}

/** Writes a folder that `--domain` runs. It must not exist yet, or be empty. */
export async function writeDataset(dir: string, generated: Generated, recipe: Recipe): Promise<void> {
  const { policy, soloPolicy } = policiesOf(recipe.source);
  const budgets = await budgetsOf(recipe.source);
  writeNewFolder(dir, {
    "policy.md": `${policy}\n`,
    ...(soloPolicy !== policy && { "solo-policy.md": `${soloPolicy}\n` }),
    "budgets.json": pretty(budgets),
    ...generatedFiles(dir, generated, recipe),
  });
}
