import { existsSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Draft, draftOf } from "../base/draft.js";
import { InputError, Interruption, isDiskFull, messageOf } from "../base/errors.js";
import { refuseExisting } from "../base/refusals.js";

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

/** Adds all the files to a folder, or none. The draft is inside it, since it may be the current folder or a mount. */
export function writeFiles(dir: string, files: Files): void {
  let draft: Draft | undefined;
  try {
    draft = draftOf(join(dir, "files"));
    for (const [name, text] of Object.entries(files)) {
      const file = join(draft.path, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
    const names = readdirSync(draft.path);
    for (const name of names) refuseExisting(join(dir, name), "Name another folder.");
    for (const name of names) renameSync(join(draft.path, name), join(dir, name));
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (isDiskFull(error))
      throw new Interruption(`${dir} could not be written. The disk may be full: free some space.`);
    throw new InputError({ file: dir, problem: `cannot be written: ${messageOf(error)}`, fix: "Name another folder." });
  } finally {
    draft?.discard();
  }
}
