import { oncePer } from "../base/once.js";
import type { Dataset } from "../env/dataset.js";
import type { StateRow } from "../env/rows.js";
import type { Action } from "../env/task.js";
import type { Tool } from "../env/tool.js";
import { leavesOf, type Scalar, wordsOf } from "./arguments.js";

interface Column {
  table: string;
  name: string;
  /** It is the whole primary key of its table. */
  isKey: boolean;
  values: ReadonlySet<Scalar>;
  rows: readonly StateRow[];
}

/** What a dataset shows about the values that its tools take: the seed's columns, and its solutions' calls. */
class Catalogue {
  private readonly columns: Column[];
  private readonly sources = new Map<string, Column[]>();

  readonly examplesOf = oncePer((tool: Tool): Action[] =>
    this.dataset.tasks.flatMap(({ actions }) => actions.filter((action) => action.tool === tool.name)),
  );

  constructor(private readonly dataset: Dataset) {
    this.columns = dataset.world.seedTables().flatMap(({ name: table, columns, primaryKey, rows: select }) => {
      const rows = select();
      return columns.map((name) => {
        const values = new Set(rows.flatMap((row) => row[name] ?? []));
        return { table, name, isKey: primaryKey.join() === name, values, rows };
      });
    });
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
    return this.holding(value).flatMap(({ rows, name }) =>
      Object.values(rows.find((row) => row[name] === value) ?? {}).filter((cell) => cell !== null),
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
}

export const catalogueOf = oncePer((dataset: Dataset) => new Catalogue(dataset));
