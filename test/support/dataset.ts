import assert from "node:assert";
import type { Dataset } from "../../src/env/dataset.js";
import { SqliteWorld } from "../../src/env/sqlite/world.js";
import { type DatasetOptions, loadDataset as load } from "../../src/load/dataset.js";

/** A dataset whose world is SQLite's, so that its calls need no waiting. */
export async function loadDataset(options: DatasetOptions): Promise<Dataset<SqliteWorld>> {
  const dataset = await load(options);
  assert(dataset.world instanceof SqliteWorld);
  return dataset as Dataset<SqliteWorld>;
}
