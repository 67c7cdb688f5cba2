import fc from "fast-check";
import { expect, test } from "vitest";
import { appended, follower, Growing, sharedStart } from "./growing.js";

function joining() {
  const seen = { reads: 0 };
  const joined = follower(
    (): number[] => [],
    (all, item: number) => {
      seen.reads++;
      all.push(item);
    },
  );
  return { seen, joined };
}

test("a follower gives each version its own result, however lists fork and in whatever order it is asked", () => {
  const move = fc.record({ from: fc.nat(), more: fc.array(fc.nat(3), { maxLength: 3 }), ask: fc.nat() });
  const property = fc.property(fc.array(move, { minLength: 20 }), (moves) => {
    const { joined } = joining();
    const versions: (readonly number[])[] = [[]];
    for (const { from, more, ask } of moves) {
      const grown = appended(versions.at(-1 - (from % Math.min(3, versions.length)))!, more);
      const other = versions[ask % versions.push(grown)]!;
      expect([...joined(grown)]).toEqual(grown);
      expect([...joined(other)]).toEqual(other);
      const differsAt = grown.findIndex((item, at) => item !== other[at]);
      expect(sharedStart(grown, other)).toBe(differsAt < 0 ? grown.length : differsAt);
    }
  });
  fc.assert(property, { seed: 19 });
});

test("it reads each item of a growing list once, and a fork's once more", () => {
  const { seen, joined } = joining();
  let list: readonly number[] = [];
  const grow = (from: readonly number[]) => {
    const grown = appended(from, [from.length]);
    joined(grown);
    return grown;
  };
  for (let at = 0; at < 100; at++) list = grow(list);
  grow(list);
  expect(seen.reads).toBe(101);
  grow(grow(list));
  expect(seen.reads).toBe(101 + 102);
});

test("what a reader does to its copy does not reach the next", () => {
  const list = new Growing<number>();
  list.add(1);
  list.copy().pop();
  list.add(2);
  expect(list.copy()).toEqual([1, 2]);
});
