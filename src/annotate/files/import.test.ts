import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { fileWith, folderWith } from "../../../test/support/folders.js";
import { episodes, labelAs, labelsIn, runOf } from "../../../test/support/made-up-run.js";
import { InputError } from "../../base/errors.js";
import { withRunFile } from "../../store/run-file.js";
import { readLabels } from "../labels.js";
import { importLabels } from "./import.js";

const importInto = (run: string, content: string | Uint8Array, annotator?: string, source?: "model") =>
  withRunFile(run, "label", (file) => importLabels(file, fileWith("labels.csv", content), annotator, source));
const labelsOnly = async (run: string) => (await labelsIn(run)).map(({ label }) => label);

const CLEAN = "episode,simulator_error,error_message,note\ne0,none,,\ne1,critical,3,café\n";

it.each([
  ["clean", CLEAN],
  [
    "with semicolons, a BOM and a title",
    `\ufeffMy labels;;;\r\n${CLEAN.replaceAll(",", ";").replaceAll("\n", "\r\n")}`,
  ],
  ["as UTF-16 with tabs", Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
  ["as Windows-1252", Buffer.from(CLEAN, "latin1")],
  ["reordered", "note,mine,error_message,simulator_error,episode\n,x,,none,e0\ncafé,y,3,critical,e1\n"],
  ["in other letter case", "Episode ID,Simulator Error,Error Message,Notes\nE0,None,n/a,\ne1, CRITICAL ,[3],café\n"],
  ["with blank and unlabelled rows", `${CLEAN}\n,,,\ne2,,,\ne3,-,,\n`],
  ["with numbers reformatted", CLEAN.replace(",3,", ",3.00E+00,")],
  ["with a row repeated", `${CLEAN}e0,none,,\n`],
  [
    "as JSON Lines",
    '{"episode":"e0","simulator_error":"none","note":null}\n{"episode":"e2"}\n' +
      '{"episode":"e1","simulator_error":"critical","error_message":3,"note":"café"}',
  ],
])("reads the same labels from a file %s", async (_, content) => {
  const run = runOf(episodes(4));
  expect(await importInto(run, content)).toMatchObject({ added: 2 });
  expect(await labelsOnly(run)).toEqual([
    { simulatorError: "none" },
    { simulatorError: "critical", message: 3, note: "café" },
  ]);
});

const workbook = (name: string) => join(import.meta.dirname, "../../../test/fixtures/workbooks", name);
const importFile = (run: string, path: string) => withRunFile(run, "label", (file) => importLabels(file, path));

// The second has a guide on its first worksheet, a title, empty rows, formulas and text in two styles.
it.each(["libreoffice.xlsx", "arranged.xlsx"])("reads the workbook %s", async (name) => {
  const run = runOf(episodes(3));
  expect(await importFile(run, workbook(name))).toMatchObject({ added: 2, unlabelled: 1 });
  expect(await labelsOnly(run)).toEqual([
    { simulatorError: "none" },
    { simulatorError: "critical", message: 3, note: "=café\nsecond line" },
  ]);
});

it("says what is wrong with a workbook, and in which row", async () => {
  const run = runOf(episodes(1));
  await expect(importFile(run, workbook("arranged.xlsx"))).rejects.toThrow(/line 7: episode: .* has no episode "e1"/);
  await expect(importFile(run, workbook("two-tables.xlsx"))).rejects.toThrow(/several worksheets.*Ana.*Bo/);
  await expect(importFile(run, fileWith("a.xlsx", CLEAN))).rejects.toThrow("cannot be read as a workbook");
});

it("changes nothing when a file is imported twice", async () => {
  const run = runOf(episodes(2), { task: { questions: [{ question: "Polite?" }, { question: "Brief?" }] } });
  const content = "episode,simulator_error,answer_1,answer_2\ne0,none,Y,no\ne1,minor,,TRUE\n";
  await importInto(run, content);
  const once = await labelsIn(run);
  expect(await importInto(run, content)).toMatchObject({ added: 0, changed: 0, unchanged: 2 });
  expect(await labelsIn(run)).toEqual(once);
  expect(once[1]?.label.answers).toEqual([{ question: "Brief?", answer: "yes" }]);
});

it("corrects a label, and keeps what the new file does not mention", async () => {
  const run = runOf(episodes(2));
  await importInto(run, CLEAN);
  expect(await importInto(run, "episode,simulator_error\ne1,none\n")).toMatchObject({ changed: 1 });
  expect(await labelsOnly(run)).toEqual([{ simulatorError: "none" }, { simulatorError: "none", note: "café" }]);
});

it("keeps annotators apart by column or by flag, whatever their case, and apart from the rules", async () => {
  const run = runOf(episodes(1));
  await labelAs(run, "rules", { e0: { simulatorError: "none" } }, "rule");
  await importInto(run, "episode,annotator,simulator_error\ne0,Ana,none\ne0,rules,minor\ne0,,critical\n", "Bo");
  await importInto(run, "episode,simulator_error\ne0,minor\n", "ANA");
  expect((await labelsIn(run)).map((entry) => [entry.source, entry.annotator, entry.label.simulatorError])).toEqual([
    ["human", "Ana", "minor"],
    ["human", "Bo", "critical"],
    ["human", "rules", "minor"],
    ["rule", "rules", "none"],
  ]);
});

it("does not let a copy of one person's sheet replace their labels under another's name", async () => {
  const run = runOf(episodes(1));
  await expect(importInto(run, "episode,annotator,simulator_error\ne0,Ana,none\n", "Bo")).rejects.toThrow(
    'every row is signed (Ana), so --annotator "Bo" applies to none',
  );
  expect(await labelsIn(run)).toEqual([]);
});

it.each([
  ["e1,criticl,,", /line 5: simulator_error: "criticl" is not a label.*episode e1.*Did you mean "critical"/s],
  ["e99,none,,", /line 5: episode: .* has no episode "e99"/],
  [",minor,,", /line 5: episode: this row has labels but no episode/],
  ["e1,minor,,4", /line 5: error_message: "4" is not a message of this episode/],
  ["e1,minor,,-1", /line 5: error_message/],
  ["e1,minor,,1.5", /line 5: error_message/],
  ["e1,none,other,", /line 5: error_kind: is other, but simulator_error is none/],
  ["e0,minor,,", /line 5: episode e0 has different labels from the same annotator on line 3/],
])("names the line of the bad row %s, and imports nothing", async (row, message) => {
  const run = runOf(episodes(3));
  const content = `Title\nepisode,simulator_error,error_kind,error_message,note\ne0,none,,,"two\nlines"\n${row}\ne2,none\n`;
  await expect(importInto(run, content)).rejects.toThrow(message);
  expect(await labelsIn(run)).toEqual([]);
});

it("stores a model's labels as a model's, by column or by flag", async () => {
  const run = runOf(episodes(2));
  const mixed = "episode,annotator,Label Source,simulator_error\ne0,Ana,,none\ne0,big,Model,minor\n";
  expect(await importInto(run, mixed)).toMatchObject({ annotators: ["Ana", "big"], models: ["big"] });
  await importInto(run, '{"episode":"e1","simulator_error":"none"}', "small", "model");
  expect((await labelsIn(run)).map(({ source, annotator }) => `${source} ${annotator}`)).toEqual([
    "human Ana",
    "model big",
    "model small",
  ]);
});

it("stops counting a model's labels as a person's once their file is imported as a model's", async () => {
  const run = runOf(episodes(2));
  await importInto(run, CLEAN, "big");
  await importInto(run, CLEAN, "Ana");
  expect(await importInto(run, CLEAN, "big", "model")).toMatchObject({ added: 2, moved: 2 });
  const people = (await labelsIn(run)).filter(({ source }) => source === "human");
  expect(people.map(({ annotator }) => annotator)).toEqual(["Ana", "Ana"]);
});

it.each([
  ["big,robot", 'label_source: "robot" is not a label'],
  ["Ana,human", "is human, but --label-source is model"],
  [",model", "needs the model's name"],
])("refuses a label whose maker is unclear: %s", async (cells, message) => {
  const content = `episode,simulator_error,annotator,label_source\ne0,none,${cells}\n`;
  await expect(importInto(runOf(episodes(1)), content, undefined, "model")).rejects.toThrow(message);
});

it("stores a label without simulator_error, and says that it is unfinished", async () => {
  const imported = await importInto(runOf(episodes(1)), "episode,simulator_error,cause\ne0,,task\n");
  expect(imported).toMatchObject({ added: 1, unfinished: 1 });
});

it("gives a result or an input error for any file, and stores all of it or nothing", async () => {
  const word = fc.constantFrom("", "e0", "e1", "none", "minor", "other", "yes", "2", "-0", '"', "'=1", "__proto__");
  const heading = fc.constantFrom("annotator", "error_kind", "error_message", "answer_1", "note", "data", "episode");
  const cell = fc.oneof({ arbitrary: word, weight: 5 }, fc.string({ unit: "binary", maxLength: 8 }));
  const start = fc.tuple(fc.constantFrom("e0", "e1"), fc.constantFrom("none", "minor", "critical", ""));
  const csv = fc
    .tuple(fc.constantFrom(",", ";", "\t"), fc.array(heading, { maxLength: 3 }))
    .chain(([separator, more]) =>
      fc
        .array(fc.tuple(start, fc.array(cell, { maxLength: more.length })), { maxLength: 3 })
        .map((rows) => [["episode", "simulator_error", ...more], ...rows.map((row) => row.flat())])
        .map((rows) => rows.map((row) => row.join(separator)).join("\n")),
    );
  const value = fc.oneof(word, fc.jsonValue({ maxDepth: 2 }));
  const row = fc
    .tuple(start, fc.dictionary(heading, value, { maxKeys: 2 }))
    .map(([[episode, simulator_error], more]) => ({ episode, simulator_error, ...more }));
  const choice = fc.record({
    from_name: fc.oneof(fc.constant("simulator_error"), heading, value),
    value: fc.oneof(fc.record({ choices: value }), value),
  });
  const annotation = fc.record({ completed_by: value, result: fc.oneof(fc.array(choice, { maxLength: 2 }), value) });
  const task = fc.record({ data: fc.record({ episode: value }), annotations: fc.array(annotation, { maxLength: 2 }) });
  const json = fc.array(fc.oneof(row, task, value), { maxLength: 2 }).map((records) => JSON.stringify(records));
  const damaged = fc.tuple(fc.oneof(csv, json), fc.nat(80)).map(([text, length]) => text.slice(0, length));

  const path = join(folderWith(), "labels");
  const outcomes = { stored: 0, refused: 0 };
  await withRunFile(runOf(episodes(2), { task: { questions: [{ question: "Polite?" }] } }), "label", async (file) => {
    file.execute("PRAGMA synchronous = OFF");
    const property = fc.asyncProperty(fc.oneof(csv, json, damaged, fc.uint8Array()), async (content) => {
      writeFileSync(path, content);
      const before = readLabels(file);
      const result = await importLabels(file, path).catch((error: unknown) => {
        if (error instanceof InputError) return error;
        throw error;
      });
      if (result instanceof InputError) {
        outcomes.refused++;
        expect(result.message).toContain(path);
        expect(readLabels(file)).toEqual(before);
      } else {
        outcomes.stored += result.added + result.changed;
        expect(await importLabels(file, path)).toMatchObject({ added: 0, changed: 0 });
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 1000 });
  });
  expect(Math.min(outcomes.stored, outcomes.refused)).toBeGreaterThan(50);
});
