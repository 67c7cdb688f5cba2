import type Database from "better-sqlite3";
import { fingerprint } from "../../base/json.js";
import { quote, type TableInfo } from "../tables.js";
import { roundedIntegers } from "./integers.js";

/** A table whose rows changesets hold. */
export interface KeptTable {
  name: string;
  columns: string[];
  autoIncrement: boolean;
}

interface Listed {
  name: string;
  /** A virtual table stores its rows in `shadow` tables. */
  type: "table" | "shadow";
  withoutRowid: number;
  sql: string;
}

/** The schema's tables and whichever others of the seed a changeset can hold, and then the names of the rest. */
export function sortTables(sqlite: Database.Database, schema: readonly TableInfo[]) {
  const listed = sqlite
    .prepare<[], Listed>(
      `SELECT name, list.type, wr AS withoutRowid, sql FROM sqlite_schema JOIN pragma_table_list AS list USING (name)
       WHERE schema = 'main' AND sqlite_schema.type = 'table' AND list.type <> 'virtual' AND name NOT GLOB 'sqlite_*'`,
    )
    .all();
  const columnsOf = sqlite.prepare<[string], string>("SELECT name FROM pragma_table_info(?)").pluck();
  // A seed function may have added columns.
  const kept = schema.map(({ name, columns, autoIncrement }): KeptTable => {
    const all = new Set([...columns.map((column) => column.name), ...columnsOf.all(name)]);
    return { name, columns: [...all], autoIncrement };
  });
  const fixed: Listed[] = [];
  for (const table of listed.filter(({ name }) => !schema.some((declared) => declared.name === name))) {
    const { name, type, withoutRowid, sql } = table;
    const columns = columnsOf.all(name);
    if (type === "shadow" || withoutRowid || roundedIntegers(sqlite, name, ["rowid"]).length > 0) fixed.push(table);
    else kept.push({ name, columns, autoIncrement: /\bAUTOINCREMENT\b/i.test(sql) });
  }
  return { kept, fixed };
}

/** Notices what a call does that no changeset can hold: changes to definitions, and writes to the `fixed` tables. */
export class Outside {
  private readonly versions: Database.Statement<[], number>[];
  private readonly seedVersions: (number | undefined)[];
  private readonly totalChanges: Database.Statement<[], number>;
  private readonly seedContents: Map<string, string>;
  private changesBefore = 0;

  constructor(
    private readonly sqlite: Database.Database,
    private readonly fixed: readonly Listed[],
  ) {
    this.versions = ["main", "temp"].map((db) => sqlite.prepare<[], number>(`PRAGMA ${db}.schema_version`).pluck());
    this.seedVersions = this.versions.map((version) => version.get());
    this.totalChanges = sqlite.prepare<[], number>("SELECT total_changes()").pluck();
    this.seedContents = this.contents();
  }

  beginCall(): void {
    if (this.fixed.length > 0) this.changesBefore = this.totalChanges.get() ?? 0;
  }

  /** A quick test that errs towards yes. `written` counts the call's inserts and updates of kept rows. */
  mayHaveChanged(written: number): boolean {
    if (this.fixed.length > 0 && this.totalChanges.get() !== this.changesBefore + written) return true;
    return this.versions.some((version, at) => version.get() !== this.seedVersions[at]);
  }

  /** The name of a table or trigger that is not as the seed has it. */
  changed(): string | undefined {
    const [before, after] = [this.seedContents, this.contents()];
    return [...after.keys(), ...before.keys()].find((name) => before.get(name) !== after.get(name));
  }

  private contents(): Map<string, string> {
    // A full-text index holds its writes back until a savepoint.
    this.sqlite.exec("SAVEPOINT flush; RELEASE flush");
    const definitions = this.sqlite.prepare<[], [string, string]>(
      `SELECT name, group_concat(sql) FROM (SELECT * FROM sqlite_schema UNION ALL SELECT * FROM sqlite_temp_schema)
       WHERE type IN ('table', 'trigger') AND name NOT GLOB 'sqlite_*' GROUP BY name ORDER BY name`,
    );
    const contents = new Map(definitions.raw().all());
    for (const { name, type } of this.fixed.filter((table) => contents.has(table.name))) {
      const rows = this.sqlite
        .prepare(`SELECT * FROM ${quote(name)}`)
        .raw()
        .safeIntegers();
      const owner = type === "shadow" ? name.slice(0, name.lastIndexOf("_")) : name;
      contents.set(owner, fingerprint(contents.get(owner) ?? "", rows.all().map(rowText).join()));
    }
    return contents;
  }
}

const rowText = (row: unknown): string =>
  JSON.stringify(row, (_, cell: unknown) => (typeof cell === "bigint" ? `${cell}n` : cell));
