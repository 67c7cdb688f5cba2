import { expect, it } from "vitest";
import { differingCells } from "./cells.js";

it("names the innermost places that differ", () => {
  const before = { id: 1, address: { zip: "1", city: "Oslo" }, items: [{ price: 2 }, { price: 3 }] };
  const after = { id: 1, address: { city: "Oslo", zip: 1 }, items: [{ price: 2 }, { price: 4 }] };
  expect(differingCells(before, after)).toEqual([
    { path: "address.zip", texts: ['"1"', "1"] },
    { path: "items[1].price", texts: ["3", "4"] },
  ]);
});

it("shows whole what does not pair up", () => {
  expect(differingCells({ tags: ["a"], data: [], gone: null }, { tags: ["b", "a"], data: {} })).toEqual([
    { path: "tags", texts: ['["a"]', '["b","a"]'] },
    { path: "data", texts: ["[]", "{}"] },
    { path: "gone", texts: ["null", ""] },
  ]);
});
