import { describe, expect, it } from "vitest";
import { readBoolean } from "./cells.js";
import { dateReader } from "./dates.js";
import { numberReader } from "./numbers.js";

const numbers = (column: string[], whole = false) => column.map(numberReader(column, whole));
const dates = (column: string[]) => column.map(dateReader(column));

describe("numbers", () => {
  it.each(["1234.5", "1234,5", "1,234.50", "1.234,50", "1 234,5", "1'234.5", "$1,234.50", "1.234,50 €", "1.2345e3"])(
    "reads %s",
    (text) => expect(numbers([text])).toEqual([1234.5]),
  );

  it("reads negatives and bare fractions", () => {
    expect(numbers(["-2", "−2", "(2)", "-$2", ".5", "0,125"])).toEqual([-2, -2, -2, -2, 0.5, 0.125]);
  });

  it("settles 1.234 by the rest of the column, or by its type", () => {
    expect(numbers(["1.234", "2.5"])).toEqual([1.234, 2.5]);
    expect(numbers(["1.234", "2,5"])).toEqual([1234, 2.5]);
    expect(numbers(["1.234", "1,234", "7.0"], true)).toEqual([1234, 1234, 7]);
  });

  it("does not guess", () => {
    expect(() => numbers(["1.234", "7"])).toThrow('"1.234" could be 1.234 or 1234');
    expect(() => numbers(["1.234", "2.5", "2,5"])).toThrow("could be");
    expect(() => numbers(["1.000"], true)).toThrow("could be 1 or 1000");
    expect(() => numbers(["12%"])).toThrow("not a number");
    expect(() => numbers(["1,2,3"])).toThrow("not a number");
    expect(() => numbers(["9007199254740993"], true)).toThrow("not a whole number");
  });
});

describe("dates", () => {
  it.each(["2025-03-14", "2025/3/14", "14.03.2025", "3/14/2025", "14 March 2025", "Mar 14th, 2025", "14-Mar-2025"])(
    "reads %s",
    (text) => expect(dates([text])).toEqual(["2025-03-14"]),
  );

  it("keeps the time", () => {
    expect(dates(["3/14/2025 1:05 PM", "2025-03-14T09:00:00+0100"])).toEqual([
      "2025-03-14T13:05:00",
      "2025-03-14T09:00:00+01:00",
    ]);
  });

  it("settles day and month by the rest of the column", () => {
    expect(dates(["03/04/2025", "13/04/2025"])[0]).toBe("2025-04-03");
    expect(dates(["03/04/2025", "04/13/2025"])[0]).toBe("2025-03-04");
  });

  it("does not guess", () => {
    expect(() => dates(["03/04/2025", "2025-12-31"])).toThrow("could be 2025-04-03 or 2025-03-04");
    expect(() => dates(["03/04"])).toThrow("ambiguous date");
    expect(() => dates(["2025-02-30"])).toThrow("not a date");
  });
});

it("reads booleans", () => {
  expect(["TRUE", "Yes", "1", "false", "N", "0"].map(readBoolean)).toEqual([true, true, true, false, false, false]);
  expect(() => readBoolean("maybe")).toThrow("not true or false");
});
