import { eq, getTableColumns, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { type Db, prepared } from "../../src/define.js";

type Key = string | number;

/** Prepared reads and updates of the rows in which `column` has a given value. Rows come in the order of insertion. */
export function rowsBy<Table extends SQLiteTable>(table: Table, column: SQLiteColumn) {
  type Row = Table["$inferSelect"];
  const matches = eq(column, sql.placeholder("key"));
  const select = prepared((db) =>
    db
      .select()
      .from(table as SQLiteTable)
      .where(matches)
      .orderBy(sql`rowid`)
      .prepare(),
  );
  const updateOf = (fields: string[]) => {
    const columns = getTableColumns(table);
    const slots = fields.map((field) => [field, sql`${sql.param(sql.placeholder(field), columns[field])}`]);
    return prepared((db) => db.update(table).set(Object.fromEntries(slots)).where(matches).prepare());
  };
  const updates = new Map<string, ReturnType<typeof updateOf>>();

  return {
    get: (db: Db, key: Key) => select(db).get({ key }) as Row | undefined,
    all: (db: Db, key: Key) => select(db).all({ key }) as Row[],
    update(db: Db, key: Key, changes: Partial<Row>): void {
      const fields = Object.keys(changes);
      const update = updates.get(fields.join()) ?? updateOf(fields);
      updates.set(fields.join(), update);
      update(db).run({ ...changes, key });
    },
  };
}

/** A prepared insert of one whole row. */
export function inserter<Table extends SQLiteTable>(table: Table): (db: Db, row: Table["$inferSelect"]) => void {
  const slots = Object.keys(getTableColumns(table)).map((field) => [field, sql.placeholder(field)]);
  const insert = prepared((db) => db.insert(table).values(Object.fromEntries(slots)).prepare());
  return (db, row) => void insert(db).run(row);
}
