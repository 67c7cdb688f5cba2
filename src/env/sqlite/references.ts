import type Database from "better-sqlite3";
import type { Cell } from "../rows.js";
import { defaultOf, quote, quoteAll, type Reference, type TableInfo } from "../tables.js";

/**
 * Foreign keys, enforced by triggers. SQLite's own enforcement cannot be switched off inside a transaction, and it
 * would cascade again each time a changeset is re-applied. Actions run at once; keys are checked when a call ends.
 */
export class References {
  private readonly checks: { description: string; dangles: Database.Statement }[] = [];
  private suspects: { check: number; key: Cell[] }[] = [];

  constructor(sqlite: Database.Database, tables: readonly TableInfo[], isRecording: () => boolean) {
    sqlite.function("tausim_recording", () => Number(isRecording()));
    sqlite.function("tausim_suspect", { varargs: true }, (check: number, ...key: Cell[]) => {
      this.suspects.push({ check, key });
      return null;
    });
    for (const child of tables) for (const reference of child.references) this.watch(sqlite, child, reference);
  }

  /** Describes a reference that the writes since the last call left dangling, and forgets those writes. */
  takeViolation(): string | undefined {
    const suspects = this.suspects;
    this.suspects = [];
    const broken = suspects.find(({ check, key }) => this.checks[check]?.dangles.get(...key, ...key));
    return broken && `${this.checks[broken.check]?.description} (${broken.key.join(", ")}), which does not exist`;
  }

  private watch(sqlite: Database.Database, child: TableInfo, reference: Reference): void {
    const { columns, parent, parentColumns } = reference;
    const check = this.checks.length;
    const matching = (names: string[]) => names.map((name) => `${quote(name)} = ?`).join(" AND ");
    this.checks.push({
      description: `a row of ${child.name} refers to ${parent}`,
      dangles: sqlite.prepare(
        `SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM ${quote(parent)} WHERE ${matching(parentColumns)})
           AND EXISTS (SELECT 1 FROM ${quote(child.name)} WHERE ${matching(columns)})`,
      ),
    });

    const of = (row: "old" | "new", names: string[]) => names.map((name) => `${row}.${quote(name)}`).join(", ");
    const children = `(${quoteAll(columns)}) = (${of("old", parentColumns)})`;
    const assign = (values: string) =>
      `UPDATE ${quote(child.name)} SET (${quoteAll(columns)}) = (${values}) WHERE ${children};`;
    const defaults = columns.flatMap((name) => child.columns.filter((column) => column.name === name).map(defaultOf));
    const react = (action: string | undefined, cascade: string): string => {
      if (action === "cascade") return cascade;
      if (action === "set null") return assign(columns.map(() => "NULL").join());
      return action === "set default" ? assign(defaults.join()) : "";
    };
    const suspectChild = `SELECT tausim_suspect(${check}, ${of("new", columns)});`;
    const suspectParent = `SELECT tausim_suspect(${check}, ${of("old", parentColumns)});`;
    const triggers = [
      [`INSERT ON ${quote(child.name)}`, "1", suspectChild],
      [`UPDATE OF ${quoteAll(columns)} ON ${quote(child.name)}`, "1", suspectChild],
      [
        `DELETE ON ${quote(parent)}`,
        "1",
        react(reference.onDelete, `DELETE FROM ${quote(child.name)} WHERE ${children};`) + suspectParent,
      ],
      [
        `UPDATE OF ${quoteAll(parentColumns)} ON ${quote(parent)}`,
        `(${of("old", parentColumns)}) IS NOT (${of("new", parentColumns)})`,
        react(reference.onUpdate, assign(of("new", parentColumns))) + suspectParent,
      ],
    ];
    triggers.forEach(([event, condition, body], at) => {
      sqlite.exec(
        `CREATE TEMP TRIGGER "reference:${check}:${at}" AFTER ${event} WHEN tausim_recording() AND ${condition} BEGIN ${body} END`,
      );
    });
  }
}
