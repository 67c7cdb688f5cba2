import { expect, it } from "vitest";
import { fileWith } from "../../test/support/folders.js";
import { readData } from "./data.js";

const read = (name: string, text: string) => readData(fileWith(name, text));

it.each([
  ["a.json", '{"id": "007", "due": "2025-03-04", "n": 1.5}'],
  ["a.json", '// typed by hand\n{"id": "007", "due": "2025-03-04", "n": 1.5,}'],
  ["a.YAML", "id: 007\ndue: 2025-03-04\nn: 1.50"],
  ["a.toml", 'id = "007"\ndue = 2025-03-04\nn = 1.5'],
])("reads %s, keeping ids and dates as text (%#)", async (name, text) => {
  expect(await read(name, text)).toEqual({ id: "007", due: "2025-03-04", n: 1.5 });
});

it("keeps YAML text that only looks like a number or a boolean", async () => {
  const text = "id: 1.10\nphone: +4420\ncode: 12e45\ncard: 12345678901234567890\nanswer: no\nzero: 0\nhalf: 0.5";
  expect(await read("a.yml", text)).toEqual({
    id: "1.10",
    phone: "+4420",
    code: "12e45",
    card: "12345678901234567890",
    answer: "no",
    zero: 0,
    half: 0.5,
  });
});

it.each([
  ["a.jsonl", '{"n":1}\n\n{"n":2}\n'],
  ["a.json", '{"n":1}\n{"n":2}\n'],
  ["a.jsonl", '[\n{"n":1},\n{"n":2}\n]'],
  ["a.yaml", "n: 1\n---\nn: 2\n---\n"],
])("reads several values in %s as a list (%#)", async (name, text) => {
  expect(await read(name, text)).toEqual([{ n: 1 }, { n: 2 }]);
});

it.each([
  ["a.json", '{\n"a": 1,\n"b": nope\n}', "line 3: not valid JSON"],
  ["a.json", '{\n"a": [1,', "line 2: not valid JSON"],
  ["a.jsonl", '{"a":1}\n\n{"a":\n', "line 3: not valid JSON"],
  ["a.yaml", "a: 1\nb: 2\na: 3", "line 3: not valid YAML"],
  ["a.toml", "a = 1\n\nb = ", "line 3: not valid TOML"],
])("names the line of a syntax error in %s (%#)", async (name, text, message) => {
  await expect(read(name, text)).rejects.toThrow(message);
});

it.each([
  ["a.json", "```json\n{}\n```", "Remove the ``` lines"],
  ["a.json", '{\n"a": “b”\n}', "curly quotes"],
  ["a.yaml", "- id:\u00a0a\n  b: c", "no-break space"],
  ["a.toml", "a =\u00a01", "no-break space"],
])("names what pasting left in %s (%#)", async (name, text, message) => {
  await expect(read(name, text)).rejects.toThrow(message);
});

it.each([
  ["a.json", "[".repeat(100_000) + "]".repeat(100_000)],
  ["a.json", "[".repeat(100_000)],
  ["a.yaml", "[".repeat(100_000)],
  ["a.yaml", "{a: ".repeat(20_000)],
  ["a.yaml", "&self [*self]"],
  ["a.toml", `${"a.".repeat(200)}a = 1`],
])("refuses deep nesting in %s (%#)", async (name, text) => {
  await expect(read(name, text)).rejects.toThrow("nested more than 100 levels");
});

it("allows YAML aliases, but not an explosion of them", async () => {
  expect(await read("a.yaml", "a: &a {n: 1}\nb: {<<: *a, m: 2}")).toEqual({ a: { n: 1 }, b: { n: 1, m: 2 } });
  const levels = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  await expect(read("a.yaml", ["a0: &a0 [x]", ...levels].join("\n"))).rejects.toThrow("at most 1000 copies");
});

it("does not quote a broken line that may hold a key", async () => {
  await expect(read("a.json", '{"api_key": hunter2}')).rejects.toThrow(/invalid symbol\n/);
});
