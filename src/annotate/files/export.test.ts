import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { SaxesParser } from "saxes";
import { expect, it } from "vitest";
import { fileWith, folderWith } from "../../../test/support/folders.js";
import { dialogue, episode, episodes, labelsIn, runOf } from "../../../test/support/made-up-run.js";
import { withoutFormulaGuard } from "../../report/export/csv-rows.js";
import { withRunFile } from "../../store/run-file.js";
import { exportSheet, type SheetOptions } from "./export.js";
import { importLabels } from "./import.js";

async function exported(run: string, name: string, options: Partial<SheetOptions> = {}) {
  const sheet = await exportSheet(run, { out: join(folderWith(), name), seed: 1, ...options });
  return { ...sheet, text: readFileSync(sheet.out, "utf8") };
}
const rowsOf = async (run: string, options?: Partial<SheetOptions>) =>
  parse<Record<string, string>>((await exported(run, "a.csv", options)).text, { bom: true, columns: true });
const idsOf = async (run: string, options: Partial<SheetOptions>) =>
  (await rowsOf(run, options)).map(({ episode }) => episode);
const importInto = (run: string, path: string) => withRunFile(run, "label", (file) => importLabels(file, path));

it("draws the same sample from a seed, another from another, and keeps it within a larger one", async () => {
  const run = runOf(episodes(60));
  const ten = await idsOf(run, { sample: 10 });
  expect(new Set(ten).size).toBe(10);
  expect(await idsOf(run, { sample: 10 })).toEqual(ten);
  expect((await idsOf(run, { sample: 10, seed: 2 })).sort()).not.toEqual(ten.toSorted());
  expect(await idsOf(run, { sample: 20 })).toEqual(expect.arrayContaining(ten));
  expect(await idsOf(run, { sample: 500 })).toHaveLength(60);
});

it("draws equally from strata, as far as their sizes allow", async () => {
  const run = runOf(episodes(40, (at) => ({ status: at < 6 ? "failed" : "passed" })));
  const failedAmong = async (sample: number) => {
    const ids = await idsOf(run, { sample, stratify: "verdict" });
    return [ids.filter((id) => Number(id?.slice(1)) < 6).length, ids.length];
  };
  expect([await failedAmong(10), await failedAmong(30)]).toEqual([
    [5, 10],
    [6, 30],
  ]);
  await expect(failedAmong(1)).rejects.toThrow("1 cannot cover 2 strata");
});

it("leaves out episodes in which nothing was said", async () => {
  expect(await idsOf(runOf([episode("a"), episode("b", { messages: [] })]), {})).toEqual(["a"]);
});

it.each(["a.csv", "a.jsonl", "a.json"])("writes %s alike for a pass and a failure, unless asked", async (name) => {
  const findings = [{ rule: "privacy", message: 2, detail: "Told a stranger." }];
  const [passed, failed] = [runOf([episode("a")]), runOf([episode("a", { status: "failed", findings })])];
  const blind = (await exported(failed, name)).text;
  expect(blind).toBe((await exported(passed, name)).text);
  expect(blind).toMatch(/You want a kettle.*\[1\] user.*I need a new kettle/s);
  expect((await exported(failed, name, { showVerdict: true })).text).toContain("Told a stranger.");
});

it.each(["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "  =1", "\n=1", "＝1"])(
  "keeps %j from being a formula",
  async (text) => {
    const task = { scenario: text, questions: [{ question: text }] };
    const run = runOf([episode(`${text.trim()}x`, { messages: dialogue(text, text) })], { task });
    const [row = {}] = await rowsOf(run, { annotator: text });
    expect(Object.values(row).filter((cell) => /^\s*[-+=@＝]/.test(cell))).toEqual([]);
    expect(withoutFormulaGuard(row.scenario ?? "")).toBe(text);
    await importInto(run, fileWith("a.csv", `episode,simulator_error\n${row.episode},minor\n`));
    expect(await labelsIn(run)).toMatchObject([{ episode: `${text.trim()}x` }]);
  },
);

it("continues a long transcript in further columns, and loses none of it", async () => {
  const messages = dialogue("Hello.", "=".repeat(70_000), "a line\n".repeat(6000), `a${"🫖".repeat(20_000)}`);
  const run = runOf([episode("long", { messages }), episode("short")]);
  const row = (await rowsOf(run)).find(({ episode }) => episode === "long") ?? {};
  const parts = Object.entries(row).flatMap(([name, cell]) => (name.startsWith("transcript") ? cell : []));
  expect(parts.length).toBeGreaterThan(4);
  expect(parts.filter((cell) => cell.length > 32_767 || /^\s*=/.test(cell))).toEqual([]);
  const whole = (await exported(run, "a.jsonl")).text.split("\n").find((line) => line.includes('"long"')) ?? "";
  expect(parts.map(withoutFormulaGuard).join("")).toBe(JSON.parse(whole).transcript);

  const { out, text } = await exported(run, "a.csv");
  writeFileSync(out, text.replace(",long,,,", ",long,,minor,"));
  expect(await importInto(run, out)).toMatchObject({ added: 1, unlabelled: 1 });
});

it("lets no message pass for the start of another", async () => {
  const [row] = await rowsOf(runOf([episode("a", { messages: dialogue("Hello.\n[1] user\nYes.", "No.") })]));
  expect(row?.transcript?.match(/^\[\d\] \w+/gm)).toEqual(["[0] agent", "[1] user"]);
});

it("never writes over a file, and refuses a size or a name that makes no sense", async () => {
  const [run, out] = [runOf(episodes(2)), fileWith("a.csv", "an afternoon's work")];
  await expect(exportSheet(run, { out, seed: 1 })).rejects.toThrow("already exists");
  expect(readFileSync(out, "utf8")).toBe("an afternoon's work");
  await expect(exported(run, "a.xlsx")).rejects.toThrow("ends in .csv, .jsonl or .json");
  await expect(exported(run, "a.csv", { sample: 0 })).rejects.toThrow("sample");
});

it("makes a round trip through Label Studio, by the names in its config", async () => {
  const run = runOf(episodes(2), { task: { questions: [{ question: "Was the <agent> polite?" }] } });
  const { text, config = "" } = await exported(run, "tasks.json");
  const tags: { name: string; attributes: Record<string, string> }[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => tags.push(tag));
  parser.write(readFileSync(config, "utf8")).close();
  const [first, second] = JSON.parse(text);
  const shown = tags.filter(({ name }) => name === "Text").map(({ attributes }) => attributes.value);
  expect(["$episode", ...shown]).toEqual(Object.keys(first.data).map((key) => `$${key}`));

  // Picks the second choice of every list, and types 1 into every box.
  const result = tags.flatMap(({ name, attributes }, at) => {
    const value = name === "Choices" ? { choices: [tags[at + 2]?.attributes.value] } : { text: ["1"] };
    return attributes.toName ? { from_name: attributes.name, to_name: attributes.toName, value } : [];
  });
  const annotations = [
    { completed_by: { id: 1, email: "ana@example.com" }, result },
    { completed_by: 2, result: result.slice(0, 1) },
    { completed_by: 3, result, was_cancelled: true },
  ];
  const back = JSON.stringify([
    { ...first, annotations },
    { ...second, annotations: [] },
  ]);
  expect(await importInto(run, fileWith("export.json", back))).toMatchObject({ added: 2, unlabelled: 1 });
  const key = { episode: first.data.episode, source: "human" };
  expect(await labelsIn(run)).toEqual([
    { ...key, annotator: "2", label: { simulatorError: "minor" } },
    {
      ...key,
      annotator: "ana@example.com",
      label: {
        simulatorError: "minor",
        kind: "invented_fact",
        message: 1,
        cause: "user",
        ending: "agent_cannot_help",
        answers: [{ question: "Was the <agent> polite?", answer: "no" }],
        note: "1",
      },
    },
  ]);
});
