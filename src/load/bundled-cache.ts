import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { fingerprint } from "../base/json.js";
import type { Dataset } from "../env/dataset.js";
import { SqliteWorld } from "../env/sqlite/world.js";
import { cachedSeed } from "../tau2/seed-cache.js";
import { loadSeed } from "./seed/seed.js";
import type { DomainSource } from "./source.js";

/** All of a dataset but its code and its database. It must survive JSON. */
type Data = Omit<Dataset, "domain" | "world">;

function digestOf(folder: string): string {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return fingerprint(...files.flatMap(({ parentPath, name }) => [name, readFileSync(join(parentPath, name))]));
}

/**
 * A bundled dataset, read and checked once for each build of tausim, since that takes longer than playing an episode.
 * A user's is not kept, as its code can change at any time.
 */
export async function cachedDataset(
  source: DomainSource,
  assemble: (source: DomainSource, seedOf: typeof loadSeed) => Promise<Dataset>,
): Promise<Dataset<SqliteWorld>> {
  const entry = await cachedSeed(source.name, digestOf(source.folder), async () => {
    let image: Buffer | undefined;
    // The image is taken before the checks run tasks' set-up steps on it.
    const seedOf: typeof loadSeed = async (...from) => {
      const seed = await loadSeed(...from);
      image = seed.serialize();
      return seed;
    };
    const { domain: _domain, world: _world, ...data } = await assemble(source, seedOf);
    const made = new Database(":memory:").exec("CREATE TABLE dataset (image BLOB, data TEXT)");
    made.prepare("INSERT INTO dataset VALUES (?, ?)").run(image, JSON.stringify(data));
    return made;
  });
  const [image, data] = entry.prepare("SELECT image, data FROM dataset").raw().get() as [Buffer, string];
  entry.close();
  const { domain } = source;
  return { ...(JSON.parse(data) as Data), domain, world: new SqliteWorld(domain, new Database(image)) };
}
