import { getTableName } from "drizzle-orm";
import type { State, World } from "../world.js";
import { columnsOf, contentOf } from "./rows.js";

export function sameRows(world: World, a: State, b: State, skipsUncompared: boolean): boolean {
  const { schema, unordered = [], uncompared = [] } = world.domain;
  const skipped = skipsUncompared ? uncompared : [];
  const sides = world.show(a, b);
  return Object.values(schema).every((table) => {
    const name = getTableName(table);
    if (!sides[0]?.has(name) || skipped.includes(table)) return true;
    const ignored = columnsOf(name, [...unordered, ...skipped]);
    const [left, right] = sides.map((side) =>
      side
        .get(name)
        ?.map((row) => contentOf(row, ignored))
        .sort()
        .join(),
    );
    return left === right;
  });
}
