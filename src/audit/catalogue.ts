import { sql } from "drizzle-orm";
import { oncePer } from "../base/once.js";
import type { Dataset } from "../env/dataset.js";
import { type Cell, describeTables, quote } from "../env/tables.js";
import type { Action } from "../env/task.js";
import type { Tool } from "../env/tool.js";
import { leavesOf, type Scalar, wordsOf } from "./arguments.js";

interface Column {
  table: string;
  name: string;
  /** It is the whole primary key of its table. */
  isKey: boolean;
  values: ReadonlySet<Scalar>;
}

/** What a dataset shows about the values that its tools take: the seed's columns, and its solutions' calls. */
class Catalogue {
  private readonly columns: Column[];
  private readonly sources = new Map<string, Column[]>();

  readonly examplesOf = oncePer((tool: Tool): Action[] =>
    this.dataset.tasks.flatMap(({ actions }) => actions.filter((action) => action.tool === tool.name)),
  );

  constructor(private readonly dataset: Dataset) {
    this.columns = describeTables(dataset.domain.schema).flatMap(({ name: table, columns, primaryKey }) =>
      columns.map(({ name }) => {
        const cells = this.select(sql.raw(`SELECT DISTINCT ${quote(name)} FROM ${quote(table)}`));
        return { table, name, isKey: primaryKey.join() === name, values: new Set(cells) };
      }),
    );
  }

  holding(value: Scalar): Column[] {
    return this.columns.filter(({ values }) => values.has(value));
  }

  /** The columns that a parameter takes its values from: where the solutions' values are, and those named like it. */
  sourcesOf(tool: Tool, parameter: string): Column[] {
    const key = `${tool.name}.${parameter}`;
    const known = this.sources.get(key);
    if (known) return known;
    const examples = this.examplesOf(tool)
      .flatMap((action) => leavesOf(action.arguments))
      .filter(({ name, value }) => name === parameter && typeof value === "string");
    const found = [...new Set([...examples.flatMap(({ value }) => this.holding(value)), ...this.namedLike(parameter)])];
    this.sources.set(key, found);
    return found;
  }

  /** The other cells of a few rows that hold this value. */
  neighboursOf(value: Scalar): Scalar[] {
    return this.holding(value).flatMap(({ table, name }) =>
      this.select(sql`SELECT * FROM ${sql.identifier(table)} WHERE ${sql.identifier(name)} = ${value} LIMIT 1`),
    );
  }

  private namedLike(parameter: string): Column[] {
    const wanted = wordsOf(parameter);
    const likeness = ({ table, name, isKey }: Column): number => {
      const own = [...wordsOf(name), ...(isKey ? ["id"] : [])];
      if (!own.includes(wanted.at(-1) ?? "")) return 0;
      return wanted.filter((word) => own.includes(word) || (isKey && wordsOf(table).includes(word))).length;
    };
    const best = Math.max(1, ...this.columns.map(likeness));
    return this.columns.filter((column) => likeness(column) === best);
  }

  private select(query: ReturnType<typeof sql.raw>): Scalar[] {
    const { world } = this.dataset;
    const rows = world.inspect(world.seed, "the seed", ({ db }) => db.values<Cell[]>(query));
    return rows.flat().filter((cell) => cell !== null);
  }
}

export const catalogueOf = oncePer((dataset: Dataset) => new Catalogue(dataset));
