import Database from "better-sqlite3";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { callsIn } from "../src/env/replay.js";
import { SqliteWorld } from "../src/env/sqlite/world.js";
import { quote, quoteAll, type TableInfo } from "../src/env/tables.js";
import type { Task } from "../src/env/task.js";
import type { Episode } from "../src/sim/episode.js";
import type { Benchmark } from "./figure.js";
import { medians } from "./process.js";
import { cpuSecondsOf, loadRecorded } from "./recorded.js";

const FACTOR = 10;
const PASSES = 20;

/** Adds copies of every row as other people's: all free text gets a prefix, so keys stay apart and still join. */
function multiply(sqlite: Database.Database, tables: readonly TableInfo[]): void {
  const isFreeText = (column: SQLiteColumn) => column.dataType === "string" && !column.enumValues?.length;
  sqlite.exec("PRAGMA foreign_keys = OFF; PRAGMA ignore_check_constraints = ON");
  for (const { name, columns } of tables) {
    const cells = columns.map((column) => (isFreeText(column) ? "@copy || " : "") + quote(column.name));
    const last = sqlite
      .prepare(`SELECT max(rowid) FROM ${quote(name)}`)
      .pluck()
      .get();
    const insert = sqlite.prepare(
      `INSERT INTO ${quote(name)} (${quoteAll(columns.map((column) => column.name))})
       SELECT ${cells.join()} FROM ${quote(name)} WHERE rowid <= @last`,
    );
    for (let copy = 1; copy < FACTOR; copy++) insert.run({ copy: `${copy}:`, last });
  }
  sqlite.exec("PRAGMA ignore_check_constraints = OFF");
}

/** Makes an episode's calls with none remembered, and finds the rows that changed: all that the database is used for. */
function useDatabase(world: SqliteWorld, task: Task, { messages }: Episode): void {
  const start = world.start(task.setup);
  const end = callsIn(messages).reduce((state, { party, call }) => world.call(state, party, call).state, start);
  world.diff(start, end, "graded");
}

export const rows: Benchmark = async (workload) => {
  const { dataset, image, episodes } = await loadRecorded(workload);
  const passes = Array.from({ length: PASSES }, () => episodes).flat();
  const timerFor = (sqlite: Database.Database) => {
    const world = new SqliteWorld(dataset.domain, sqlite);
    const playAll = () => {
      for (const { task, episode } of passes) useDatabase(world, task, episode);
    };
    return async () => ((await cpuSecondsOf(playAll)) * 1000) / passes.length;
  };
  const bigger = new Database(image);
  multiply(bigger, dataset.world.tables);
  const [timeUsual, timeTenfold] = [timerFor(new Database(image)), timerFor(bigger)];
  const { usual, ratio } = await medians(11, async () => {
    const usual = await timeUsual();
    return { usual, ratio: (await timeTenfold()) / usual };
  });
  return [
    { name: "CPU for an episode's calls and diff, none remembered", value: usual, unit: "ms" },
    { name: "With ten times the rows", value: ratio, unit: "times", atMost: 1.2 },
  ];
};
