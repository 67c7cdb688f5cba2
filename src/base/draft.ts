import { randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { onExit } from "signal-exit";
import { codeOf } from "./errors.js";
import { fingerprint } from "./json.js";

/** Where a file is written until it is whole. */
export interface Draft {
  path: string;
  /** Removes the draft, and whatever SQLite put beside it. Call it whether or not the work succeeded. */
  discard(): void;
}

const MACHINE = fingerprint(hostname()).slice(0, 8);
const DRAFT_FOLDER = /^\.tausim-draft-([0-9a-f]{8})-(\d+)-[0-9a-f]{8}$/;
const DAY_MS = 86_400_000;

const remove = (folder: string) => rmSync(folder, { recursive: true, force: true });

function hasEnded(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "ESRCH";
  }
}

/** A process that is killed outright cannot tidy up, so the next writer in its folder does. */
function removeAbandoned(folder: string): void {
  try {
    for (const name of readdirSync(folder)) {
      const [, machine, pid] = DRAFT_FOLDER.exec(name) ?? [];
      if (!machine) continue;
      const draft = join(folder, name);
      // On a shared disk, another machine's process cannot be asked.
      if (machine === MACHINE ? hasEnded(Number(pid)) : Date.now() - statSync(draft).mtimeMs > DAY_MS) remove(draft);
    }
  } catch {
    // Another user's leftovers are no reason not to write.
  }
}

/** A hidden place beside `target`, and so on its disk. It is also discarded if the process exits or a signal ends it. */
export function draftOf(target: string): Draft {
  const parent = dirname(target);
  mkdirSync(parent, { recursive: true });
  removeAbandoned(parent);
  const folder = join(parent, `.tausim-draft-${MACHINE}-${process.pid}-${randomBytes(4).toString("hex")}`);
  // Watched before it exists, so that no signal can come in between.
  const stopWatching = onExit(() => remove(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    stopWatching();
    throw error;
  }
  const discard = () => {
    remove(folder);
    stopWatching();
  };
  return { path: join(folder, `${basename(target)}.part`), discard };
}
