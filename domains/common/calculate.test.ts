import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { buildSeed } from "../../src/env/sqlite/seed.js";
import { SEED_STATE, SqliteWorld } from "../../src/env/sqlite/world.js";
import { outcomeText, perform } from "../../src/env/world.js";
import { calculate } from "./calculate.js";

const world = new SqliteWorld({ name: "sums", schema: {}, tools: [calculate], policy: "", tasks: [] }, buildSeed({}));
const answer = (expression: string) =>
  outcomeText(perform(world, SEED_STATE, { tool: "calculate", arguments: { expression } }));

describe("calculate", () => {
  it.each([
    ["2 + 3 * 4", "14.0"],
    ["(2 + 3) * 4", "20.0"],
    ["10 - 4 - 3", "3.0"],
    ["100 / 8 / 5", "2.5"],
    ["--2", "2.0"],
    ["4. + .5 + 00 + 007.5", "12.0"],
    ["9007199254740993 - 9007199254740992", "1.0"],
    ["0.125", "0.12"],
    ["0.375", "0.38"],
    ["-0.625", "-0.62"],
    ["2.675", "2.67"],
    ["1.005", "1.0"],
    ["-0.001", "-0.0"],
    ["-0", "0.0"],
    ["100000000 * 100000000", "1e+16"],
  ])("gives %s as %s", (expression, result) => {
    expect(answer(expression)).toBe(result);
  });

  it.each(["", "2 +", "1 2", "2(3)", "()", "(1", "1.2.3", ".", "007", "1 / 0", "1 / (2 - 2.0)", "$5", "1e3"])(
    "refuses %j",
    (expression) => {
      expect(answer(expression)).toMatch(/^Error: /);
    },
  );

  it.each(["2 ** 10", "7 // 2", "9**9**9"])("knows only four operators, so refuses %s (A13)", (expression) => {
    expect(answer(expression)).toMatch(/^Error: Expected a number/);
  });

  it("names the limit that an expression passes", () => {
    expect(answer("1+".repeat(1001))).toContain("2000 characters");
    expect(answer(`${"(".repeat(101)}1${")".repeat(101)}`)).toContain("100 deep");
    expect(answer("9".repeat(400))).toContain("too large");
  });

  it("gives a number or a refusal for any text", () => {
    const arithmetic = fc.string({ unit: fc.constantFrom(..."0123456789+-*/(). "), maxLength: 12 });
    const repeated = fc.tuple(arithmetic, fc.nat(400), arithmetic).map(([head, n, tail]) => head.repeat(n) + tail);
    fc.assert(
      fc.property(fc.oneof(arithmetic, repeated, fc.string({ unit: "binary" })), (expression) => {
        expect(answer(expression)).toMatch(/^Error: |^-?\d+\.\d\d?$|^-?\d(\.\d+)?e\+\d+$/);
      }),
      { seed: 13, numRuns: 3000 },
    );
  });
});
