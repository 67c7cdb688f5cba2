import { integer, numeric, real, type SQLiteColumnBuilderBase, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { folderWith } from "../../../test/support/folders.js";
import { type Cell, workbook } from "../../../test/support/workbook.js";
import { loadSeed } from "./seed.js";

type Files = Record<string, string | Buffer>;

/** What a table of one column stores. */
async function stored(column: SQLiteColumnBuilderBase, name: string, files: Files) {
  const t = sqliteTable("t", { position: integer().primaryKey(), [name]: column });
  const seed = Object.keys(files)[0]?.replace(/^t\..*/, ".");
  const domain = { name: "shop", schema: { t }, tools: [], policy: "", tasks: [], seed };
  return (await loadSeed(domain, folderWith(files))).prepare(`SELECT "${name}" FROM t`).pluck().all();
}

const csv = (name: string, ...cells: string[]): Files => ({
  "t.csv": [name, ...cells].map((c) => `"${c}"`).join("\n"),
});
const json = (name: string, value: string): Files => ({ "t.jsonl": `{"${name}": ${value}}` });
const yaml = (name: string, value: string): Files => ({ "all.yaml": `t:\n  - ${name}: ${value}\n` });
const xlsx = (name: string, cell: Cell): Files => ({ "t.xlsx": workbook({ Sheet1: [[name], [cell]] }) });
const TYPED = [csv, json, yaml];

describe("dates in a text column", () => {
  it.each([
    ["item", ["4410-01-2", "4410-02-7"]],
    ["item", ["2020-1-5"]],
    ["item", ["12/03/4410"]],
    ["item", ["13-01.2024"]],
    ["item", ["13 10 2024"]],
    ["app", ["1.13.2024"]],
    ["app", ["10.13.2024", "11.14.2024"]],
    ["app", ["1.2.2024", "3.10.2023"]],
    ["app", ["1.13.2024", "13.1.2024"]],
    ["app", ["2024.1.15"]],
    ["appVersion", ["14.03.2025"]],
    ["invoice_no", ["13/03/2024", "12/03/2024"]],
  ])("leaves %s as typed: %j", async (name, cells) => {
    expect(await stored(text(), name, csv(name, ...cells))).toEqual(cells);
  });

  it.each([
    ["arrival", ["14.03.2025", "2025-01-01"]],
    ["arrival", ["14.3.2025", "1.2.2025"]],
    ["arrival", ["3/14/2025"]],
    ["arrival", ["3-14-2025"]],
    ["arrival", ["03.14.2025", "12.25.2024"]],
    ["arrival", ["2025/3/14"]],
    ["arrival", ["2025.03.14"]],
    ["arrival", ["14 Mar 2025", "31 Dec 9999"]],
    ["revision", ["14 Mar 2025", "1 May 1650"]],
    ["releaseDate", ["3.14.2025", "soon"]],
    ["birthdate", ["2025-3-14"]],
  ])("converts %s: %j", async (name, cells) => {
    expect((await stored(text(), name, csv(name, ...cells)))[0]).toBe("2025-03-14");
  });

  it("refuses a spreadsheet's day counts only where the name speaks of time", async () => {
    await expect(stored(text(), "contract_ends", csv("contract_ends", "45730"))).rejects.toThrow("day count");
    expect(await stored(text(), "zip", csv("zip", "45730"))).toEqual(["45730"]);
  });

  it("does not guess the order of real dates", async () => {
    await expect(stored(text(), "arrival", csv("arrival", "03.04.2025"))).rejects.toThrow("could be 2025-04-03 or");
  });
});

describe.each(TYPED)("long ids (source %#)", (source) => {
  const ID = "12345678901234567891";

  it("keeps every digit in a text column", async () => {
    for (const id of [ID, "9007199254740992"]) expect(await stored(text(), "a", source("a", id))).toEqual([id]);
  });

  it.each([integer(), real(), numeric()])("refuses to round one in a column of numbers (%#)", async (column) => {
    for (const id of [ID, `${2n ** 60n}`])
      await expect(stored(column, "a", source("a", id))).rejects.toThrow(`a: ${id} is past 2^53`);
  });

  it("keeps a large quantity, but no id that was shortened like one", async () => {
    expect(await stored(real(), "mass", source("mass", "1.23457E+17"))).toEqual([1.23457e17]);
    expect(await stored(real(), "mass", source("mass", "100000000000000000000"))).toEqual([1e20]);
    for (const column of [real(), integer()])
      await expect(stored(column, "cardId", source("cardId", "1.23457E+17"))).rejects.toThrow(/round/);
  });
});

it.each(["1.23457E+11", "1,23457E+17", "1.23457e+12"])("refuses the shortened id %s", async (cell) => {
  for (const column of [text(), integer(), numeric()])
    await expect(stored(column, "ean", csv("ean", cell))).rejects.toThrow("a spreadsheet rounded");
});

it("refuses a file that has none of the columns, even if none is required", async () => {
  for (const files of [csv("other", "1"), json("other", "1"), xlsx("other", 1)])
    await expect(stored(text(), "name", files)).rejects.toThrow(/no heading names a column\n.*position, name/);
});

it("keeps the digits of a long number inside JSON", async () => {
  const value = '{"id":12345678901234567891,"n":1}';
  for (const files of [json("a", value), csv("a", value.replaceAll('"', '""'))])
    expect(await stored(text({ mode: "json" }), "a", files)).toEqual(['{"id":"12345678901234567891","n":1}']);
});

it("keeps leading and trailing zeros as text, and refuses to drop leading ones", async () => {
  for (const source of [csv, yaml]) {
    for (const cell of ["007", "1.10", "5E+03"]) expect(await stored(text(), "a", source("a", cell))).toEqual([cell]);
    expect(await stored(real(), "a", source("a", "1.10"))).toEqual([1.1]);
    for (const column of [integer(), real(), numeric()])
      await expect(stored(column, "a", source("a", "007"))).rejects.toThrow("leading zeros");
  }
});

describe.each([...TYPED, (name: string, value: string) => xlsx(name, Number(value))])(
  "epochs (source %#)",
  (source) => {
    const [seconds, milliseconds] = [() => integer({ mode: "timestamp" }), () => integer({ mode: "timestamp_ms" })];

    it.each([
      [seconds, 1741942800],
      [seconds, 253402300799],
      [seconds, -315619200],
      [milliseconds, 1741942800123],
      [milliseconds, Date.UTC(1970, 1, 1)],
      [() => integer(), 1741942800123],
    ])("keeps a count in the column's own unit (%#)", async (column, count) => {
      expect(await stored(column(), "a", source("a", `${count}`))).toEqual([count]);
    });

    it.each([
      [seconds, 1741942800000, /looks like milliseconds.*\n.*2025-03-14T09:00:00.*"timestamp_ms"/],
      [milliseconds, 1741942800, /looks like seconds.*\n.*2025-03-14T09:00:00.*"timestamp"/],
      [milliseconds, 1741942800123456, /too large/],
      [seconds, 45730, /day count/],
      [seconds, 20250314, /20250314.*date/],
    ])("refuses a count of something else (%#)", async (column, count, message) => {
      await expect(stored(column(), "a", source("a", `${count}`))).rejects.toThrow(message);
    });
  },
);

describe("a workbook's cells", () => {
  const cases: [SQLiteColumnBuilderBase, Cell, unknown][] = [
    [text(), { value: 45730, format: "m/d/yy" }, "2025-03-14"],
    [text(), { value: 45730.375011574, format: "dd.mm.yyyy hh:mm" }, "2025-03-14T09:00:01"],
    [text(), { value: 0.375, format: "hh:mm" }, "09:00"],
    [integer({ mode: "timestamp" }), { value: 45730.375, format: "m/d/yy" }, 1741942800],
    [integer({ mode: "boolean" }), true, 1],
    [integer({ mode: "boolean" }), false, 0],
    [real(), 1.234, 1.234],
    [real(), 1.5e20, 1.5e20],
    [real(), { value: 0.125, format: "0%" }, 0.125],
    [text(), { value: 501, format: "00000" }, "00501"],
    [integer(), { value: 501, format: "00000" }, 501],
    [text(), { value: 501, format: "#,##0.00" }, "501"],
    [text(), { value: 1234567, format: "000\\-00\\-0000" }, "001-23-4567"],
    [text(), { value: 1200, format: "0,000" }, "1200"],
    [text(), 4111111111111111, "4111111111111111"],
    [text(), " 007 ", "007"],
    [integer(), { formula: "6*7", value: 42 }, 42],
    [text(), { formula: '"a"&"b"', value: "ab" }, "ab"],
  ];

  it.each(cases)("give their values (%#)", async (column, cell, value) => {
    expect(await stored(column, "a", xlsx("a", cell))).toEqual([value]);
  });

  it.each(["America/Los_Angeles", "Asia/Tokyo"])(
    "give the dates of a Strict workbook as written in %s",
    async (zone) => {
      vi.stubEnv("TZ", zone);
      onTestFinished(() => void vi.unstubAllEnvs());
      const format = "m/d/yy";
      const dates = [{ iso: "2025-03-14" }, { iso: "2025-03-14", formula: "B1" }, { iso: "2025-03-14T09:00:00Z" }];
      const file = workbook({ t: [["a"], ...dates.map((date) => [{ ...date, format }])] });
      expect(await stored(text(), "a", { "t.xlsx": file })).toEqual([
        "2025-03-14",
        "2025-03-14",
        "2025-03-14T09:00:00",
      ]);
    },
  );

  it("are refused in a column of quantities too, when they have the digits of an id", async () => {
    await expect(stored(real(), "a", xlsx("a", 123456789012345000))).rejects.toThrow("a spreadsheet rounded");
  });

  it("count days from 1904 where the workbook does", async () => {
    const file = workbook({ t: [["a"], [{ value: 44268, format: "m/d/yy" }]] }, { date1904: true });
    expect(await stored(text(), "a", { "t.xlsx": file })).toEqual(["2025-03-14"]);
  });

  it.each<[Cell, string]>([
    [{ formula: "1/0", error: "#DIV/0!" }, "the cell holds the error #DIV/0!"],
    [{ formula: "6*7" }, 'the formula "=6*7" was saved without its value'],
    [4111111111111110, '"4.11111111111111E+15" is a long id that a spreadsheet rounded'],
    [1.23457e17, '"1.23457E+17" is a long id that a spreadsheet rounded'],
  ])("are refused when their value is lost (%#)", async (cell, message) => {
    for (const column of [text(), integer()])
      await expect(stored(column, "a", xlsx("a", cell))).rejects.toThrow(`sheet "Sheet1": line 2: a: ${message}`);
  });
});
