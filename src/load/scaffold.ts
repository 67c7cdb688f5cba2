import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "./bundled.js";
import { writeNewFolder } from "./folder.js";

/** The folder under `templates/` of each kind of domain. */
export const TEMPLATES = { sqlite: "domain", mcp: "mcp" };

/** Copies an example domain into a new or empty folder, and gives the names of its files. */
export function scaffoldDomain(dir: string, kind: keyof typeof TEMPLATES = "sqlite"): string[] {
  const template = packagePath("templates", TEMPLATES[kind]);
  const names = readdirSync(template, { recursive: true, encoding: "utf8" });
  const files = Object.fromEntries(
    names
      .filter((name) => statSync(join(template, name)).isFile())
      .map((name) => [name, readFileSync(join(template, name), "utf8")]),
  );
  files["tasks.schema.json"] = readFileSync(packagePath("schemas", "tasks.schema.json"), "utf8");
  writeNewFolder(dir, files);
  return Object.keys(files).sort();
}
