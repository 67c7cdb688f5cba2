import { expect, test } from "vitest";
import { asWritten, parseKeeping, stringifyKeeping } from "./as-written.js";

test.each([
  ['{"a": 250.0, "b": "x y"}', '{"a":250.0,"b":"x y"}'],
  ['{"a": [1e3]}', '{"a":[1e3]}'],
  ['{"a": 12345678901234567890}', '{"a":12345678901234567890}'],
  ['{"b": 1, "2": 1}', '{"b":1,"2":1}'],
  ['{"a": 250, "b": 2.50, "c": "250.0 \\" 1.0"}', undefined],
])("keeps %s as %s", (json, written) => {
  expect(asWritten(json)).toBe(written);
});

test("carries numbers through a value and back, and leaves text that looks like them", () => {
  const json = '{"a":[2.0,2,-0.0,1e400,2.5],"b":"2.0"}';
  expect(stringifyKeeping({ inside: parseKeeping(json) })).toBe(`{"inside":${json}}`);
});
