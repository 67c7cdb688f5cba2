// Checks that imports point one way. docs/architecture.md explains the layers.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

/** A folder may import only from the rows above its own. */
const LAYERS = [
  ["base"],
  ["http", "input", "language", "stats"],
  ["env", "llm"],
  ["sim"],
  ["agents", "grade"],
  ["tau2"],
  ["load"],
  ["run"],
  ["queue", "report"],
  ["annotate", "audit", "gate"],
  ["server"],
  ["cli"],
];
const DOMAIN_PACKAGES = /^(tausim|zod|drizzle-orm(\/sqlite-core)?)$/;
/** The list of bundled domains, and the loader that hands the public entry to users' modules. */
const EXCEPTIONS = new Set(["src/load/bundled.ts > domains", "src/load/module.ts > src/index.js"]);

const rankOf = (folder: string): number => LAYERS.findIndex((layer) => layer.includes(folder));

function isAllowed(file: string, specifier: string): boolean {
  const [root, folder = "", ...rest] = file.split(sep);
  if (!specifier.startsWith(".")) return root === "src" ? specifier !== "tausim" : DOMAIN_PACKAGES.test(specifier);
  const [targetRoot, targetFolder = ""] = join(dirname(file), specifier).split(sep);
  const from = file.replaceAll(sep, "/");
  if (EXCEPTIONS.has(`${from} > ${targetRoot}`) || EXCEPTIONS.has(`${from} > ${targetRoot}/${targetFolder}`))
    return true;
  if (targetRoot !== root) return false;
  if (root === "domains") return targetFolder === folder || targetFolder === "common";
  const isEntryPoint = rest.length === 0;
  return (
    isEntryPoint || targetFolder === folder || (rankOf(targetFolder) >= 0 && rankOf(targetFolder) < rankOf(folder))
  );
}

const imports = ["src", "domains"]
  .flatMap((root) => readdirSync(root, { recursive: true, encoding: "utf8" }).map((file) => join(root, file)))
  .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"))
  .flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(/(?:^(?:import|export) [^;"]*?from |\bimport\()"([^"]+)"/gm)].map(
      ([, specifier = ""]) => ({ file, specifier }),
    ),
  );
const wrong = imports.filter(({ file, specifier }) => !isAllowed(file, specifier));
for (const { file, specifier } of wrong) console.error(`${file} may not import ${specifier}`);
console.log(`${imports.length} imports checked, ${wrong.length} against the layers`);
process.exitCode = wrong.length > 0 || imports.length === 0 ? 1 : 0;
