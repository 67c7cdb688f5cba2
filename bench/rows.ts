import Database from "better-sqlite3";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { quote, quoteAll, type TableInfo } from "../src/env/tables.js";
import { World } from "../src/env/world.js";
import { grade } from "../src/grade/grade.js";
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

/** Grading makes every call of an episode again and compares the states, so it holds all that the rows can slow. */
export const rows: Benchmark = async (workload) => {
  const { dataset, image, episodesOn } = await loadRecorded(workload);
  const timerFor = (sqlite: Database.Database) => {
    const episodes = episodesOn({ ...dataset, world: new World(dataset.domain, sqlite) });
    const passes = Array.from({ length: PASSES }, () => episodes).flat();
    const gradeAll = async () => {
      for (const { stage, episode, status } of passes) {
        if ((await grade(stage, episode)).status !== status) throw new Error(`the verdict on ${episode.id} changed`);
      }
    };
    return async () => ((await cpuSecondsOf(gradeAll)) * 1000) / passes.length;
  };
  const bigger = new Database(image);
  multiply(bigger, dataset.world.tables);
  const [timeUsual, timeTenfold] = [timerFor(new Database(image)), timerFor(bigger)];
  const { usual, ratio } = await medians(11, async () => {
    const usual = await timeUsual();
    return { usual, ratio: (await timeTenfold()) / usual };
  });
  return [
    { name: "CPU to replay and grade an episode", value: usual, unit: "ms" },
    { name: "With ten times the rows", value: ratio, unit: "times", atMost: 1.2 },
  ];
};
