import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { fingerprint } from "../base/json.js";
import { replaceFile } from "../base/replace-file.js";
import { VERSION } from "../base/version.js";

const SEAL_LENGTH = fingerprint().length;

function cacheFolder(): string {
  const { TAUSIM_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return TAUSIM_CACHE_DIR || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "tausim");
}

/** A rebuild keeps the version, yet can change the code that a mapping calls. */
function buildStamp(): string {
  return `${VERSION} ${statSync(new URL(import.meta.url)).ctimeMs}`;
}

/**
 * The database that `build` gives, from the cache when it was built from the same `source` by the same `recipe`.
 * There is one entry for each source, sealed with a digest of recipe and content, so a stale or damaged one is replaced.
 */
export async function cachedSeed(
  source: string,
  recipe: string,
  build: () => Promise<Database.Database>,
): Promise<Database.Database> {
  const sealOf = (image: Buffer) => fingerprint(buildStamp(), recipe, image);
  const entryPath = () => join(cacheFolder(), `seed-${source}`);
  try {
    const entry = readFileSync(entryPath());
    const image = entry.subarray(SEAL_LENGTH);
    if (entry.toString("latin1", 0, SEAL_LENGTH) === sealOf(image)) return new Database(image);
  } catch {
    // An entry that cannot be read is a miss.
  }
  const seed = await build();
  try {
    const image = seed.serialize();
    await replaceFile(entryPath(), [sealOf(image), image]);
  } catch {
    // Without a cache the next start is slower, and that is all.
  }
  return seed;
}
