import { join } from "node:path";
import Database from "better-sqlite3";
import { sql } from "drizzle-orm";
import { integer, numeric, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { expect, it, vi } from "vitest";
import { folderWith } from "../../../test/support/folders.js";
import type { SeedSource } from "../../env/domain.js";
import { loadSeed } from "./seed.js";

const items = sqliteTable("stock_items", {
  id: text().primaryKey(),
  unitPrice: real("unit_price").notNull(),
  sold: integer({ mode: "boolean" }).notNull().default(false),
  size: text({ enum: ["small", "large"] }),
  tags: text({ mode: "json" }),
  due: text(),
  seen: integer({ mode: "timestamp" }),
});

const ROW = { id: "007", unitPrice: 1234.5, sold: true, size: "small", tags: ["a"], due: "2025-03-14" } as const;
const SEEN = "2025-03-14T09:00:00Z";
const STORED = [["007", 1234.5, 1, "small", '["a"]', "2025-03-14", Date.parse(SEEN) / 1000]];

async function stored(seed: SeedSource, folder = ".") {
  const sqlite = await loadSeed({ name: "shop", schema: { items }, tools: [], policy: "", tasks: [], seed }, folder);
  return sqlite.prepare("SELECT * FROM stock_items").raw().all();
}

it("takes rows from code, and from a function", async () => {
  const row = { ...ROW, seen: new Date(SEEN) };
  expect(await stored({ items: [row] })).toEqual(STORED);
  expect(await stored((db) => void db.insert(items).values(row).run())).toEqual(STORED);
});

it.each([
  ["all.json", "all.json", JSON.stringify({ items: [{ ...ROW, seen: SEEN }] })],
  ["seed", "seed/items.jsonl", JSON.stringify({ ...ROW, seen: SEEN })],
  [
    "seed",
    "seed/Stock Items.csv",
    'Stock\r\nID;Unit Price;Sold;Size;Tags;Due;Seen\r\n007;1.234,50;TRUE;Small;"[""a""]";14.03.2025;14.03.2025 09:00\r\n',
  ],
])("takes the same rows from %s (%s)", async (seed, name, content) => {
  expect(await stored(seed, folderWith({ [name]: content }))).toEqual(STORED);
});

it("takes them from a SQLite file, ignoring what the schema lacks", async () => {
  const folder = folderWith();
  const source = new Database(join(folder, "shop.db"));
  source.exec("CREATE TABLE stock_items (id, unit_price, sold, size, tags, due, seen, extra); CREATE TABLE other (a)");
  source.prepare("INSERT INTO stock_items VALUES (?, ?, ?, ?, ?, ?, ?, 'x')").run(STORED.flat());
  source.close();
  expect(await stored("shop.db", folder)).toEqual(STORED);
});

it("leaves empty cells to the column's default", async () => {
  const folder = folderWith({ "a.csv": "id,unitPrice,sold,due\n1,2,,\n" });
  expect(await stored({ items: "a.csv" }, folder)).toEqual([["1", 2, 0, null, null, null, null]]);
});

it("names the file, line and field of every bad cell", async () => {
  const folder = folderWith({ "a.csv": "id,unitPrice,size,due\n1,1.234,smal,03/04\n1.23457E+15,,,\n" });
  const error = await stored({ items: "a.csv" }, folder).catch((thrown: Error) => thrown.message);
  expect(String(error).replaceAll(`${folder}/`, "")).toMatchInlineSnapshot(`
    "a.csv: line 2: unitPrice: "1.234" could be 1.234 or 1234
      Write it with no thousands separator, and add a trailing 0 if it has three decimals.
    a.csv: line 2: size: "smal" is not allowed
      Did you mean "small"?
    a.csv: line 2: due: "03/04" is an ambiguous date
      Write it as year-month-day, like 2025-03-14.
    a.csv: line 3: id: "1.23457E+15" is a long id that a spreadsheet rounded
      Format the column as text and enter it again.
    a.csv: line 3: unitPrice: is empty, but the column needs a value
      Fill it in, or give the column a default."
  `);
});

it.each([
  [{ "seed/itemz.csv": "id\n1" }, 'Did you mean "items"?'],
  [{ "seed/items.csv": "id,unitPrice\n1,2\n1,3" }, "items.csv: line 3: UNIQUE constraint failed"],
  [{ "seed/items.csv": "id,unitPrice\n1,2", "seed/items.jsonl": "[]" }, "fills the same table"],
  [{ "seed/items.jsonl": '{"id":"1","unitPrice":true}' }, "line 1: unitPrice: true is not a number"],
  [{ "seed/items.csv": "id,unitPrice,size\n1,2,small+" }, '"small+" is not allowed'],
  [{ "seed/items.csv": "id,unitPrice,due\n1,2,45991" }, `due: "45991" is a spreadsheet's day count`],
  [{ "seed/items.jsonl": '{"id":007,"unitPrice":1}' }, "leading zeros in quotes"],
  [{ "seed/notes.txt": "" }, "no table files here"],
  [{ seed: "words" }, "cannot be used as a seed"],
])("refuses a seed that is wrong (%#)", async (files, message) => {
  await expect(stored("seed", folderWith(files))).rejects.toThrow(message);
});

const BIG = "9007199254740993";
const accounts = sqliteTable("accounts", {
  id: integer().primaryKey(),
  balance: integer(),
  seen: integer({ mode: "timestamp_ms" }),
  code: numeric(),
  name: text(),
});
const loadAccounts = (seed: SeedSource, folder = ".") =>
  loadSeed({ name: "bank", schema: { accounts }, tools: [], policy: "", tasks: [], seed }, folder);

function sqliteFile(statements: string) {
  const file = join(folderWith(), "bank.db");
  new Database(file).exec(statements).close();
  return file;
}

it.each(["id", "balance", "seen", "code"])("refuses an integer past 2^53 in %s, from any source", async (column) => {
  const folder = folderWith({ "a.csv": `${column}\n${BIG}`, "a.json": `{"accounts": [{"${column}": ${BIG}}]}` });
  const file = sqliteFile(`CREATE TABLE accounts (${column}); INSERT INTO accounts VALUES (${BIG})`);
  const rows = [Number(BIG), BigInt(BIG)].map((value) => ({ accounts: [{ [column]: value }] }));
  for (const seed of [{ accounts: "a.csv" }, "a.json", file, ...rows]) {
    await expect(loadAccounts(seed, folder)).rejects.toThrow(new RegExp(`${column}.*past 2\\^53.*\n.*text`));
  }
});

it("keeps such an integer in a text column", async () => {
  const folder = folderWith({ "a.csv": `name\n${BIG}`, "a.jsonl": `{"name": ${BIG}}` });
  const file = sqliteFile(`CREATE TABLE accounts (name); INSERT INTO accounts VALUES (${BIG})`);
  for (const seed of [{ accounts: "a.csv" }, { accounts: "a.jsonl" }, file]) {
    expect((await loadAccounts(seed, folder)).prepare("SELECT name FROM accounts").pluck().get()).toBe(BIG);
  }
});

it("warns that a SQLite file's triggers, and a seed function's temporary ones, are left behind", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const sqlite = await loadAccounts(
    sqliteFile(`CREATE TABLE accounts (id); CREATE TABLE log (id);
      CREATE TRIGGER logged AFTER INSERT ON accounts BEGIN INSERT INTO log VALUES (new.id); END;
      CREATE TRIGGER elsewhere AFTER DELETE ON log BEGIN SELECT 1; END`),
  );
  expect(sqlite.prepare("SELECT name FROM sqlite_schema").pluck().all()).toEqual(["accounts"]);
  expect(warn.mock.calls).toEqual([[expect.stringMatching(/bank\.db: .*will not fire: logged\. .*seed function/)]]);
  await loadAccounts((db) => db.run(sql`CREATE TEMP TRIGGER brief AFTER INSERT ON accounts BEGIN SELECT 1; END`));
  expect(warn).toHaveBeenLastCalledWith(expect.stringContaining("will not fire: brief."));
  warn.mockRestore();
});
