import { existsSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { InputError } from "../base/errors.js";
import { refuseNewerFormat } from "../base/refusals.js";
import { suggest } from "../base/suggest.js";
import type { BackendDomain, Domain } from "../env/domain.js";
import { readData } from "../input/data.js";
import { parseWith } from "../input/parse.js";
import { BUNDLED, BUNDLED_NAMES, packagePath } from "./bundled.js";
import { parseDomain } from "./domain-shape.js";
import { importUserModule, isModuleFile } from "./module.js";

/** A domain's code, before its data is read. */
export interface DomainSource {
  domain: Domain;
  /** A domain with a backend, as it was written. `domain` then lacks its tools, which the backend must list. */
  backed?: BackendDomain;
  /** The domain's name, or the variant that was asked for. */
  name: string;
  /** What the domain's relative paths start from. */
  folder: string;
  /** Finds the code again from anywhere: a bundled name or an absolute path. Absent for a `Domain` object. */
  origin?: string;
  /** The domain's own file, for error messages. */
  file?: string;
}

export const MANIFEST = "dataset.json";
export const DOCUMENTS_FILE = "documents.jsonl";
export const MANIFEST_FORMAT = 1;
const ENTRY_FILES = ["domain", "index"].flatMap((name) => ["ts", "mts", "js", "mjs"].map((end) => `${name}.${end}`));

const manifestSchema = z.strictObject({
  format: z.literal(MANIFEST_FORMAT),
  domain: z.string().min(1),
  seed: z.int(),
  count: z.int().positive(),
  difficulty: z.int().positive().optional(),
});

export type Manifest = z.output<typeof manifestSchema>;

export async function readManifest(folder: string): Promise<Manifest> {
  const file = join(folder, MANIFEST);
  const value = await readData(file);
  refuseNewerFormat(file, value, MANIFEST_FORMAT);
  return parseWith(manifestSchema, value, { file });
}

export const pathFrom = (folder: string, path: string): string => (isAbsolute(path) ? path : join(folder, path));

function rootOf({ root }: Pick<Domain, "root">, from: string, file?: string): string {
  if (root === undefined) return from;
  const path = String(root).startsWith("file:") ? fileURLToPath(root) : pathFrom(from, String(root));
  if (existsSync(path)) return statSync(path).isDirectory() ? path : dirname(path);
  const fix = "Write `root: import.meta.url` for the folder of the domain's own file.";
  throw new InputError({ file, field: "root", problem: `there is no folder ${path}`, fix });
}

/** Finds a bundled name, a folder, a file or an installed package. A bundled name wins over a folder of that name. */
export async function findDomain(wanted: string | Domain | BackendDomain, from = "."): Promise<DomainSource> {
  if (typeof wanted !== "string") return { ...parseDomain(wanted), name: wanted.name, folder: rootOf(wanted, from) };
  for (const [name, { load, variants }] of Object.entries(BUNDLED)) {
    if (wanted !== name && !variants?.includes(wanted)) continue;
    return { domain: (await load()).default, name: wanted, folder: packagePath("data", name), origin: name };
  }
  const path = pathFrom(from, wanted);
  if (wanted === "" || !existsSync(path)) return fromModule(await packageEntry(wanted, from));
  if (statSync(path).isDirectory()) return fromFolder(path);
  if (isModuleFile(path)) return fromModule(path);
  const domain = await (await import("./fixed-history.js")).readFixedHistories(path);
  return { domain, name: domain.name, folder: dirname(path), origin: resolve(path), file: path };
}

async function fromFolder(folder: string): Promise<DomainSource> {
  const entry = ENTRY_FILES.map((name) => join(folder, name)).find(existsSync);
  if (entry) return fromModule(entry);
  if (existsSync(join(folder, MANIFEST))) return fromDatasetFolder(folder);
  if (existsSync(join(folder, "package.json"))) return fromModule(await packageEntry(resolve(folder), folder));
  throw new InputError({
    file: folder,
    problem: `this folder has no domain.ts, index.ts or ${MANIFEST}`,
    fix: "Name the domain's file, or start a domain with `tausim init DIR`.",
  });
}

async function fromDatasetFolder(folder: string): Promise<DomainSource> {
  const named = (await readManifest(folder)).domain;
  if (existsSync(join(pathFrom(folder, named), MANIFEST))) {
    const fix = "Name the domain itself.";
    throw new InputError({ file: join(folder, MANIFEST), field: "domain", problem: "this is a dataset folder", fix });
  }
  const source = await findDomain(named, folder);
  const optional = (name: string) => (existsSync(join(folder, name)) ? name : undefined);
  const soloPolicy = optional("solo-policy.md");
  const domain: Domain = {
    ...source.domain,
    seed: Object.keys(source.domain.schema).length > 0 ? "seed" : undefined,
    tasks: "tasks.json",
    policy: { file: "policy.md" },
    soloPolicy: soloPolicy && { file: soloPolicy },
    budgets: optional("budgets.json"),
    documents: optional(DOCUMENTS_FILE),
  };
  return { ...source, domain, folder };
}

async function fromModule(file: string): Promise<DomainSource> {
  const exported = (await importUserModule(resolve(file))).default;
  if (exported === undefined) {
    throw new InputError({
      file,
      problem: "no default export",
      fix: "End it with `export default defineDomain({ … })`.",
    });
  }
  const parsed = parseDomain(exported, file);
  return {
    ...parsed,
    name: parsed.domain.name,
    folder: rootOf(parsed.domain, dirname(file), file),
    origin: resolve(file),
    file,
  };
}

const looksLikePath = (name: string): boolean => /[/\\.]/.test(name);

async function installedEntry(name: string, from: string): Promise<string | undefined> {
  const { createJiti } = await import("jiti");
  const entry = name && createJiti(resolve(from, "_")).esmResolve(name, { try: true });
  return entry?.startsWith("file:") ? fileURLToPath(entry) : undefined;
}

/** Whether a name is meant for `findDomain`, and is not just what some other program calls a domain. Nothing is loaded. */
export async function namesCode(name: string): Promise<boolean> {
  if (BUNDLED_NAMES.includes(name) || looksLikePath(name) || existsSync(name)) return true;
  return (await installedEntry(name, ".")) !== undefined;
}

async function packageEntry(name: string, from: string): Promise<string> {
  const entry = await installedEntry(name, from);
  if (entry) return entry;
  throw new InputError({
    problem: `there is no bundled domain, folder, file or installed package named "${name}"`,
    fix: looksLikePath(name)
      ? "Check the path. If the domain has moved, name it with --domain."
      : suggest(name, Object.keys(BUNDLED)),
  });
}
