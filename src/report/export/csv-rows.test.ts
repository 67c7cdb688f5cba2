import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, it } from "vitest";
import { csvRow } from "./csv-rows.js";

it("keeps any text whole and never lets it start a formula", () => {
  const cell = fc.string({ unit: fc.constantFrom(..."=+-@＝ \t\n\",;'a1"), maxLength: 6 });
  fc.assert(
    fc.property(cell, cell, (first, second) => {
      const [read = []] = parse(csvRow([first, second]));
      expect(read).toHaveLength(2);
      for (const [at, written] of [first, second].entries()) {
        expect(read[at]).not.toMatch(/^\s*[-=+@＝]/);
        expect([written, `'${written}`]).toContain(read[at]);
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it("spells out control characters, and keeps line breaks and tabs", () => {
  const row = csvRow(["\0a\x1b[2J\x7f\x9b\u202e", "one\r\ntwo\n\tthree", "\r=1", "\r\n=1"]);
  expect(parse(row)).toEqual([["\\u0000a\\u001b[2J\\u007f\\u009b\\u202e", "one\ntwo\n\tthree", "\\u000d=1", "'\n=1"]]);
});

it("leaves numbers and plain text alone, and quotes what another delimiter would split", () => {
  expect(csvRow([-1.5, "a-b", null, "a;=1"])).toBe('-1.5,a-b,,"a;=1"\n');
});
