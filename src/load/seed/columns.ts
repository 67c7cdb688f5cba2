import { getTableColumns } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { oncePer } from "../../base/once.js";
import type { TableInfo } from "../../env/tables.js";
import type { TableOptions } from "../../input/table.js";

/** The columns that a row may set, by their key in the schema. */
export const storedColumns = oncePer(({ table }: TableInfo): [string, SQLiteColumn][] =>
  Object.entries<SQLiteColumn>(getTableColumns(table)).filter(([, column]) => !column.generated),
);

/** A row may name a column by its key or by its name in the database. */
export const columnNamed = (given: string, info: TableInfo): [string, SQLiteColumn] | undefined =>
  storedColumns(info).find(([key]) => key === given) ?? storedColumns(info).find(([, { name }]) => name === given);

export const isRequired = (column: SQLiteColumn): boolean => column.notNull && !column.hasDefault;

/** What to look for in a file of this table's rows. */
export function headingsOf(info: TableInfo): TableOptions {
  const columns = storedColumns(info);
  const keys = (wanted: (column: SQLiteColumn) => boolean) =>
    columns.flatMap(([key, column]) => (wanted(column) ? key : []));
  return {
    columns: keys(() => true),
    required: keys(isRequired),
    numeric: keys(({ dataType }) => dataType === "number"),
    aliases: Object.fromEntries(columns.map(([key, { name }]) => [name, key])),
  };
}
