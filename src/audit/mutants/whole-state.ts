import { getTableName } from "drizzle-orm";
import type { State, World } from "../../env/world.js";
import { columnsOf, contentOf } from "../../grade/state/rows.js";

/**
 * Whether two states hold the same rows, but for the order that the domain calls meaningless. It is kept apart from the
 * grader's diff, which is what the mutants put to the test. With `skipsUncompared`, it leaves out what that one does.
 */
export function sameRows(world: World, a: State, b: State, skipsUncompared = false): boolean {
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
