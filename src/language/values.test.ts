import { expect, it } from "vitest";
import { valuesIn, whereSaid } from "./values.js";

it("finds the strings and numbers in nested arguments", () => {
  expect(valuesIn({ a: "x", b: [{ c: 2 }, ""], d: null, e: true })).toEqual(["x", "2"]);
});

it.each([
  ["Ada@Example.com", "it is ada@example.com.", 6],
  ["555-010-2000", "call (555) 010 2000", 6],
  ["1990-03-04", "born march 4th, 1990", 5],
  ["1990-03-04", "on 4 march 1990", 3],
  ["1990-03-04", "born march 14, 1990", -1],
  ["a.c", "abc", -1],
  ["(", "nothing", -1],
])("whereSaid(%j, %j) is %d", (value, text, offset) => expect(whereSaid(value, text)).toBe(offset));
