import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import { expect, it } from "vitest";
import { folderWith } from "../../../test/support/folders.js";
import { warningsGiven } from "../../../test/support/warnings.js";
import { workbook } from "../../../test/support/workbook.js";
import type { SeedSource } from "../../env/domain.js";
import { loadSeed } from "./seed.js";

const schema = {
  users: sqliteTable("users", { email: text().primaryKey() }),
  items: sqliteTable("stock_items", { sku: text().primaryKey() }),
};
const [USERS, ITEMS, NOTES] = [[["Our users"], [], ["Email"], ["a@b.c"]], [["sku"], ["X1"]], [["Ask Ada"]]];

async function load(seed: SeedSource, files: Record<string, string | Buffer>) {
  const sqlite = await loadSeed({ name: "shop", schema, tools: [], policy: "", tasks: [], seed }, folderWith(files));
  return sqlite.prepare("SELECT * FROM users UNION ALL SELECT * FROM stock_items").pluck().all();
}

const BOTH = workbook({ Users: USERS, "Stock Items": ITEMS, Sheet3: [] });

it.each<[SeedSource, Record<string, string | Buffer>]>([
  [".", { "users.xlsx": workbook({ Sheet1: USERS }), "items.XLSX": workbook({ Sheet1: ITEMS }) }],
  [".", { "users.xlsx": workbook({ Sheet1: USERS, items: ITEMS }) }],
  [".", { "users.csv": "email\na@b.c", "rest.xlsx": workbook({ items: ITEMS }) }],
  [".", { "shop.xlsx": BOTH, "~$shop.xlsx": "lock", ".~lock.shop.xlsx#": "lock", "Thumbs.db": "x" }],
  ["shop.xlsx", { "shop.xlsx": BOTH }],
  [{ users: "shop.xlsx", items: "shop.xlsx" }, { "shop.xlsx": BOTH }],
  [{ users: "shop.xlsx", items: "shop.xlsx" }, { "shop.xlsx": workbook({ A: ITEMS, B: USERS }) }],
])("reads a table from each workbook or worksheet (%#)", async (seed, files) => {
  const warnings = warningsGiven();
  expect(await load(seed, files)).toEqual(["a@b.c", "X1"]);
  expect(warnings).toEqual([]);
});

it("names each file and worksheet that it did not use", async () => {
  const warnings = warningsGiven();
  const files = {
    "users.xlsx": workbook({ Guide: NOTES, Sheet1: USERS, itms: ITEMS }),
    "items.ods": "x",
    "old/items.csv": "sku\nX1",
  };
  expect(await load(".", files)).toEqual(["a@b.c"]);
  expect(warnings).toEqual([
    expect.stringMatching(/^items\.ods: not used/),
    expect.stringMatching(/^old: not used/),
    expect.stringMatching(/^users\.xlsx, sheet "Guide": not used/),
    expect.stringMatching(/^users\.xlsx, sheet "itms": not used.*Did you mean "items"/),
  ]);
});

it("reads the CSV file that stands beside a workbook, as the first release did, and says so", async () => {
  const warnings = warningsGiven();
  const files = { "users.csv": "email\nnew@b.c", "users.xlsx": workbook({ Sheet1: USERS }), "z.xlsx": "damaged" };
  expect(await load(".", files)).toEqual(["new@b.c"]);
  expect(warnings).toEqual([
    expect.stringMatching(/^users\.xlsx, sheet "Sheet1": not used.*given twice.*users\.csv/),
    expect.stringMatching(/^z\.xlsx: not used: cannot be read as a workbook/),
  ]);
});

it("names a table that a JSON file gives twice", async () => {
  const warnings = warningsGiven();
  expect(await load("a.json", { "a.json": '{"users": [],\n"users": [{"email": "a@b.c"}]}' })).toEqual(["a@b.c"]);
  expect(warnings).toEqual([expect.stringMatching(/^a\.json: .*given twice: "users" on line 2/)]);
});

it.each<[Record<string, string | Buffer>, RegExp]>([
  [
    { "a.xlsx": BOTH, "users.xlsx": workbook({ S: USERS }) },
    /users\.xlsx, sheet "S": given twice: a\.xlsx, sheet "Users"/,
  ],
  [{ "a.xlsx": workbook({ items: ITEMS, stock_items: ITEMS }) }, /"stock_items": given twice: a\.xlsx, sheet "items"/],
  [{ "users.xlsx": BOTH.subarray(0, 500) }, /users\.xlsx: cannot be read as a workbook/],
  [{ "items.csv": "sku", "stock_items.csv": "sku" }, /stock_items\.csv: given twice: items\.csv/],
  [{ "users.xlsx": workbook({ Jan: USERS, Feb: USERS }) }, /several worksheets hold such a table: Jan, Feb/],
  [{ "users.xlsx": "damaged", "items.csv": "sku" }, /users\.xlsx: cannot be read as a workbook/],
  [{ "users.xlsx": workbook({ S: ITEMS }) }, /line 1: email: this column is missing/],
])("refuses tables that are given twice or cannot be read (%#)", async (files, message) => {
  await expect(load(".", files)).rejects.toThrow(message);
});
