import { Column, is, SQL } from "drizzle-orm";
import { getTableConfig, type SQLiteColumn, SQLiteSyncDialect, type SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Schema } from "./domain.js";

export interface Reference {
  columns: string[];
  parent: string;
  parentColumns: string[];
  onDelete?: string;
  onUpdate?: string;
}

/** What the store and the state diff need to know of a drizzle table. */
export interface TableInfo {
  /** Its key in the domain's schema. */
  key: string;
  name: string;
  table: SQLiteTable;
  /** The stored columns, in the order of a row's cells. */
  columns: SQLiteColumn[];
  primaryKey: string[];
  references: Reference[];
  autoIncrement: boolean;
}

export const quote = (name: string): string => `"${name.replaceAll('"', '""')}"`;
export const quoteAll = (names: readonly string[]): string => names.map(quote).join(", ");
const namesOf = (columns: readonly { name: string }[]): string[] => columns.map(({ name }) => name);
const autoIncrements = (column: SQLiteColumn): boolean => "autoIncrement" in column && column.autoIncrement === true;

export function describeTables(schema: Schema): TableInfo[] {
  return Object.entries(schema).map(([key, table]) => {
    const { name, columns, primaryKeys, foreignKeys } = getTableConfig(table);
    return {
      key,
      name,
      table,
      columns: columns.filter((column) => !column.generated),
      primaryKey: namesOf(primaryKeys[0]?.columns ?? columns.filter((column) => column.primary)),
      references: foreignKeys.map((foreignKey) => {
        const { columns, foreignTable, foreignColumns } = foreignKey.reference();
        return {
          columns: namesOf(columns),
          parent: getTableConfig(foreignTable).name,
          parentColumns: namesOf(foreignColumns),
          onDelete: foreignKey.onDelete,
          onUpdate: foreignKey.onUpdate,
        };
      }),
      autoIncrement: columns.some(autoIncrements),
    };
  });
}

const dialect = new SQLiteSyncDialect();
const literal = (value: unknown): string =>
  typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value);

function expression(value: unknown): string {
  if (typeof value === "function") return expression(value());
  if (is(value, Column)) return quote(value.name);
  return is(value, SQL) ? dialect.sqlToQuery(value.inlineParams(), "indexes").sql : String(value);
}

export function defaultOf(column: SQLiteColumn): string {
  if (column.default === undefined || column.default === null) return "NULL";
  return is(column.default, SQL) ? `(${expression(column.default)})` : literal(column.mapToDriverValue(column.default));
}

function columnDefinition(column: SQLiteColumn): string {
  const name = quote(column.name);
  return [
    `${name} ${column.getSQLType()}`,
    column.primary && "PRIMARY KEY",
    autoIncrements(column) && "AUTOINCREMENT",
    column.notNull && "NOT NULL",
    column.isUnique && "UNIQUE",
    column.default !== undefined && `DEFAULT ${defaultOf(column)}`,
    column.generated && `GENERATED ALWAYS AS (${expression(column.generated.as)})`,
    // drizzle checks a text column's `enum` only at compile time.
    column.enumValues?.length && `CHECK (${name} IN (${column.enumValues.map(literal).join(", ")}))`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The statements that create a table with its keys, checks and indexes. */
export function createStatements({ table, name, references, primaryKey }: TableInfo): string[] {
  const { columns, primaryKeys, uniqueConstraints, checks, indexes } = getTableConfig(table);
  const parts = [
    ...columns.map(columnDefinition),
    ...primaryKeys.map((key) => `PRIMARY KEY (${quoteAll(namesOf(key.columns))})`),
    ...uniqueConstraints.map((unique) => `UNIQUE (${quoteAll(namesOf(unique.columns))})`),
    ...checks.map((check) => `CONSTRAINT ${quote(check.name)} CHECK (${expression(check.value)})`),
    ...references.map(
      (key) =>
        `FOREIGN KEY (${quoteAll(key.columns)}) REFERENCES ${quote(key.parent)} (${quoteAll(key.parentColumns)})`,
    ),
  ];
  const declared = indexes.map(({ config }) => {
    const where = config.where ? ` WHERE ${expression(config.where)}` : "";
    const on = `${quote(name)} (${config.columns.map(expression).join(", ")})`;
    return `CREATE ${config.unique ? "UNIQUE " : ""}INDEX ${quote(config.name)} ON ${on}${where}`;
  });
  // Following a foreign key must not cost more in a bigger database.
  const forReferences = references
    .filter((key) => !key.columns.every((column, at) => primaryKey[at] === column))
    .map((key, at) => `CREATE INDEX ${quote(`${name}:reference:${at}`)} ON ${quote(name)} (${quoteAll(key.columns)})`);
  return [`CREATE TABLE ${quote(name)} (${parts.join(", ")})`, ...declared, ...forReferences];
}
