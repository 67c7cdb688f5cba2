import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { InputError } from "../../base/errors.js";
import { isSqliteFile } from "../../store/format.js";

const FOLDER_LEVELS = 4;

function entriesIn(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    // The first run has yet to make it, or it is closed to this user.
    return [];
  }
}

/** Does not follow links to folders. */
function runsIn(folder: string, levels: number): string[] {
  return entriesIn(folder).flatMap((entry) => {
    const { name } = entry;
    const path = join(folder, name);
    if (!entry.isDirectory()) return name.endsWith(".sqlite") || (entry.isFile() && isSqliteFile(path)) ? [name] : [];
    const isSearched = levels > 1 && !name.startsWith(".") && name !== "node_modules";
    return isSearched ? runsIn(path, levels - 1).map((inner) => `${name}/${inner}`) : [];
  });
}

/** The run files that the viewer may open: those under a folder, or a single one. */
export class RunFolder {
  readonly folder: string;
  /** The name of the single file. */
  readonly only?: string;

  constructor(path: string) {
    const file = statSync(path, { throwIfNoEntry: false })?.isFile() ? realpathSync(path) : undefined;
    this.folder = file ? dirname(file) : path;
    this.only = file && basename(file);
  }

  /** Paths from the folder, with forward slashes. */
  names(): string[] {
    return this.only ? [this.only] : runsIn(this.folder, FOLDER_LEVELS);
  }

  /** The real path of a name from a request. A file outside and a missing one get the same answer. */
  pathOf(name: string): string {
    const asked = resolve(this.folder, name);
    if ((this.only ?? name) === name && existsSync(asked)) {
      const path = realpathSync(asked);
      const fromFolder = relative(realpathSync(this.folder), path);
      if (fromFolder.split(sep)[0] !== ".." && !isAbsolute(fromFolder)) return path;
    }
    throw new InputError({
      file: name,
      problem: `no such run file inside ${join(this.folder, this.only ?? "")}`,
      fix: "For a file elsewhere, or a link to one, start `tausim view` with its path.",
    });
  }

  /** Changes whenever the run does, and is found without opening it. */
  stampOf(name: string): string {
    const path = this.pathOf(name);
    return [path, `${path}-wal`]
      .map((part) => statSync(part, { bigint: true, throwIfNoEntry: false }))
      .map((stats) => (stats?.size ? `${stats.ino}-${stats.size}-${stats.mtimeNs}` : ""))
      .join("+");
  }
}
