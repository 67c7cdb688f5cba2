import type { State, World } from "../../env/world.js";
import { columnsOf } from "../../grade/state/rows.js";

/**
 * Whether two states hold the same rows, but for the order that the domain calls meaningless. It is kept apart from the
 * grader's diff, which is what the mutants put to the test. With `skipsUncompared`, it leaves out what that one does.
 */
export function sameRows(world: World, a: State, b: State, skipsUncompared = false): boolean {
  const { unordered = [], uncompared = [] } = world.domain;
  const skipped = skipsUncompared ? uncompared : [];
  return world.tables.every(({ name, table, columns }) => {
    const sides = [a.changes[name] ?? {}, b.changes[name] ?? {}];
    if (a.changes[name] === b.changes[name] || skipped.includes(table)) return true;
    const ignored = columnsOf(name, [...unordered, ...skipped]);
    const rowids = Object.keys(Object.assign({}, ...sides));
    const [left, right] = sides.map((side) =>
      rowids
        .map((rowid) => (rowid in side ? side[rowid] : world.store.seedRow(name, Number(rowid))))
        .flatMap((cells) =>
          cells ? JSON.stringify(cells.filter((_, at) => !ignored.includes(columns[at]?.name ?? ""))) : [],
        )
        .sort()
        .join(),
    );
    return left === right;
  });
}
