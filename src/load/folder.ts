import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, InputError, Interruption, messageOf } from "../base/errors.js";

/** Text by path inside a folder. */
export type Files = Record<string, string>;

/** Hidden files, such as those of git, do not make a folder used. */
export function requireUnused(dir: string): void {
  const fix = "Name a new or empty folder.";
  if (dir === "") throw new InputError({ problem: "the folder's name is empty", fix });
  if (!existsSync(dir)) return;
  if (statSync(dir).isDirectory() && readdirSync(dir).every((name) => name.startsWith("."))) return;
  throw new InputError({ file: dir, problem: "this already exists, and nothing is overwritten", fix });
}

export function writeNewFolder(dir: string, files: Files): void {
  requireUnused(dir);
  writeFiles(dir, files);
}

export function writeFiles(dir: string, files: Files): void {
  try {
    for (const [name, text] of Object.entries(files)) {
      const file = join(dir, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text, { flag: "wx" });
    }
  } catch (error) {
    if (codeOf(error) === "ENOSPC")
      throw new Interruption(`${dir}: the disk is full. Free some space and remove the folder.`);
    throw new InputError({ file: dir, problem: `cannot be written: ${messageOf(error)}`, fix: "Name another folder." });
  }
}
