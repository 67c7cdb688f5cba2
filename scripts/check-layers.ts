// Checks that imports point one way and form no cycle. docs/architecture.md explains the layers.
import { readdirSync, readFileSync } from "node:fs";
import { posix, sep } from "node:path";

/** A folder may import only from the rows above its own. */
const LAYERS = [
  ["base"],
  ["http", "input", "language", "stats"],
  ["env", "llm"],
  ["sim"],
  ["agents", "grade"],
  ["tau2"],
  ["load"],
  ["settings"],
  ["store"],
  ["summary"],
  ["run"],
  ["queue", "regrade", "report", "train"],
  ["logs", "sweep"],
  ["annotate", "audit", "gate"],
  ["server"],
  ["cli"],
];
const DOMAIN_PACKAGES = /^(zod|drizzle-orm(\/sqlite-core)?)$/;
const FINDS_THE_DATA = "domains/common/with-data.ts";
/** The list of bundled domains, and the part of the public entry point that they use. */
const EXCEPTIONS = /^(src\/load\/bundled\.ts > domains\/|domains\/.* > src\/define\.ts$)/;

const targetOf = (file: string, specifier: string): string =>
  posix.join(posix.dirname(file), specifier).replace(/\.js$/, ".ts");
const rankOf = (folder: string): number => LAYERS.findIndex((layer) => layer.includes(folder));

function isAllowed(file: string, specifier: string): boolean {
  const [root, folder = "", ...rest] = file.split("/");
  if (file === FINDS_THE_DATA && specifier.startsWith("node:")) return true;
  if (!specifier.startsWith(".")) return root === "src" ? specifier !== "tausim" : DOMAIN_PACKAGES.test(specifier);
  const target = targetOf(file, specifier);
  const [targetRoot, targetFolder = ""] = target.split("/");
  if (EXCEPTIONS.test(`${file} > ${target}`)) return true;
  if (targetRoot !== root) return false;
  if (root === "domains") return targetFolder === folder || targetFolder === "common";
  const isEntryPoint = rest.length === 0;
  return (
    isEntryPoint || targetFolder === folder || (rankOf(targetFolder) >= 0 && rankOf(targetFolder) < rankOf(folder))
  );
}

const imports = ["src", "domains"]
  .flatMap((root) =>
    readdirSync(root, { recursive: true, encoding: "utf8" }).map((file) => `${root}/${file.replaceAll(sep, "/")}`),
  )
  .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"))
  .flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(/(?:^(?:import|export) [^;"]*?from |\bimport\()"([^"]+)"/gm)].map(
      ([, specifier = ""]) => ({ file, specifier }),
    ),
  );
const wrong = imports.filter(({ file, specifier }) => !isAllowed(file, specifier));
for (const { file, specifier } of wrong) console.error(`${file} may not import ${specifier}`);

/** Imports of types count too, since a reader must follow them just the same. */
function cyclesFrom(file: string, path: readonly string[], seen: Set<string>): string[][] {
  if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file]];
  if (seen.has(file)) return [];
  seen.add(file);
  return imports
    .filter((one) => one.file === file && one.specifier.startsWith("."))
    .flatMap(({ specifier }) => cyclesFrom(targetOf(file, specifier), [...path, file], seen));
}

const seen = new Set<string>();
const cycles = imports.flatMap(({ file }) => cyclesFrom(file, [], seen));
for (const cycle of cycles) console.error(`Import cycle: ${cycle.join(" > ")}`);
console.log(`${imports.length} imports checked: ${wrong.length} against the layers, ${cycles.length} cycles`);
process.exitCode = wrong.length + cycles.length > 0 || imports.length === 0 ? 1 : 0;
