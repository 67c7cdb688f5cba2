import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { expect, it } from "vitest";
import { fileWith, folderWith } from "../../../test/support/folders.js";
import { dialogue, episode, episodes, labelsIn, runOf } from "../../../test/support/made-up-run.js";
import { withRunFile } from "../../store/run-file.js";
import { exportSheet } from "./export.js";
import { importLabels } from "./import.js";

type Cells = Record<string, string | undefined>;

const playedOn = (startedAt: string, count = 3, text = "A café, please.") =>
  runOf(episodes(count, () => ({ startedAt, messages: dialogue("Hello.", text) })));

async function filledIn(runs: string[], sample?: number): Promise<Cells[]> {
  const { out } = await exportSheet(runs, { out: join(folderWith(), "a.csv"), seed: 1, sample });
  const rows = parse<Cells>(readFileSync(out), { bom: true, columns: true });
  return rows.map((row) => ({ ...row, simulator_error: "minor" }));
}
const importInto = (run: string, rows: object[], name = "a.csv") => {
  const content = name === "a.csv" ? stringify(rows, { header: true }) : JSON.stringify(rows);
  return withRunFile(run, "label", (file) => importLabels(file, fileWith(name, content)));
};
const withoutRunId = (rows: Cells[]) => rows.map(({ run_id: _, ...rest }) => rest);

it("refuses a sheet from another run, even one with the same conversations", async () => {
  const [own, other] = [playedOn("Monday"), playedOn("Tuesday")];
  const rows = await filledIn([own]);
  const result = [{ from_name: "simulator_error", value: { choices: ["minor"] } }];
  const tasks = rows.map((data) => ({ data, annotations: [{ result }] }));
  await expect(importInto(other, rows)).rejects.toThrow(/exported from another run.*\n.*Import it into the run/);
  await expect(importInto(other, tasks, "a.json")).rejects.toThrow("exported from another run");
  expect(await labelsIn(other)).toEqual([]);
  expect(await importInto(own, rows)).toMatchObject({ added: 3, otherRuns: 0, differing: [] });
});

it("goes by the transcripts of a sheet that has no run_id, however they were encoded or cut", async () => {
  const [own, other] = [playedOn("Monday"), playedOn("Monday", 3, "A kettle, please.")];
  const rows = withoutRunId(await filledIn([own]));
  await expect(importInto(other, rows)).rejects.toThrow(/seems to be from another run.*for 3 rows/);
  const misread = rows.map((row) => ({
    ...row,
    transcript: Buffer.from(row.transcript ?? "")
      .toString("latin1")
      .slice(0, -4),
  }));
  expect(await importInto(own, misread)).toMatchObject({ added: 3 });
});

it("takes no offence at somebody's own columns of such names", async () => {
  const rows = [{ episode: "e0", simulator_error: "none", run_id: "7", transcript: "see my notes", transcripts: "2" }];
  expect(await importInto(playedOn("Monday"), rows)).toMatchObject({ added: 1 });
});

it("fits its run after an episode was played again, and names that episode", async () => {
  const run = runOf([episode("a", { status: "lost" }), episode("b")]);
  const rows = await filledIn([run]);
  await withRunFile(run, "play", (file) => file.save(episode("a", { messages: dialogue("Hello.", "Anew.") })));
  expect(await importInto(run, rows)).toMatchObject({ added: 2, differing: ["a"] });
});

it("draws from several runs by their size, and gives each its own rows back", async () => {
  const runs = [playedOn("Monday", 60), playedOn("Tuesday", 30), playedOn("Friday", 30)];
  const rows = (await filledIn(runs, 20)).map((row) => ({ ...row, note: row.run_id }));
  const stored = [];
  for (const run of runs) {
    const { added, otherRuns } = await importInto(run, rows);
    const entries = await labelsIn(run);
    expect(new Set(entries.map(({ label }) => label.note)).size).toBe(1);
    stored.push({ added, otherRuns, ids: entries.map(({ episode }) => episode) });
  }
  expect(stored).toMatchObject([10, 5, 5].map((added) => ({ added, otherRuns: 20 - added })));
  expect(stored[1]?.ids).not.toEqual(stored[2]?.ids);
  const keys = (all: Cells[]) => all.map((row) => `${row.run_id} ${row.episode}`);
  expect(keys(await filledIn(runs, 37))).toEqual(expect.arrayContaining(keys(rows)));

  await expect(importInto(playedOn("Sunday"), rows)).rejects.toThrow("exported from 3 other runs");
  const adrift = [...rows, { episode: "e1", simulator_error: "none" }];
  await expect(importInto(runs[0] ?? "", adrift)).rejects.toThrow("this row has no run_id");
  await expect(filledIn(runs, 2)).rejects.toThrow("2 cannot cover 3 runs");
});

it("does not draw from a run and its copy", async () => {
  const [run, copy] = [playedOn("Monday"), join(folderWith(), "copy.sqlite")];
  copyFileSync(run, copy);
  await expect(filledIn([run, copy])).rejects.toThrow("holds the same run as");
});
