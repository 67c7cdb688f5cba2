import { readFileSync, writeFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { startListening } from "../support/cli.js";
import { jsonLines, releasedFiles } from "./released.js";
import { annotationShape, budgetsShape, chatShape, episodeShape, summaryShape } from "./shapes.js";

const { cwd, json, path, stored, tausim } = releasedFiles();
const FINISHED = "runs/finished.sqlite";
const EPISODES = ["other-customer-1-t0", "other-customer-1-t1", "routine-5-t0", "routine-5-t1"];
const records = stored(FINISHED, "episodes").sort((a, b) => a.id.localeCompare(b.id));

async function exported(format: string): Promise<string> {
  await json(`export ${FINISHED} --format ${format} --out out.${format}`);
  return readFileSync(path(`out.${format}`), "utf8");
}

const rowsOf = (csv: string): Record<string, string>[] => parse(csv, { columns: true, bom: true });

test("a finished run reports the verdicts that it was given", async () => {
  expect(summaryShape.parse(await json(`report ${FINISHED}`))).toMatchObject({
    run: FINISHED,
    domain: "retail",
    planned: 4,
    graded: 4,
    passed: 2,
    failed: 2,
    passHatK: { 1: 0.5, 2: 0.5 },
    passAtK: { 1: 0.5, 2: 0.5 },
    findings: { privacy: 2 },
  });
});

test("it exports the episodes that it stored", async () => {
  const episodes = jsonLines(await exported("jsonl")).map((episode) => episodeShape.parse(episode));
  expect(episodes.map(({ id }) => id).sort()).toEqual(EPISODES);
  expect(episodes).toEqual(expect.arrayContaining(records.map((record) => episodeShape.parse(record))));
});

test("its CSV export has the released columns", async () => {
  const rows = rowsOf(await exported("csv"));
  const columns = `episode task_id trial status reward cause stop_reason stop_detail failed_checks violations steps
    tool_errors seconds agent_input_tokens agent_output_tokens agent_cost user_input_tokens user_output_tokens user_cost
    answer_key_shown`;
  expect(Object.keys(rows[0]!)).toEqual(expect.arrayContaining(columns.split(/\s+/)));
  expect(rows.map(({ episode }) => episode).sort()).toEqual(EPISODES);
});

test("its chat export has conversations with their rewards", async () => {
  const lines = jsonLines(await exported("chat"));
  for (const line of lines) chatShape.parse(line);
  expect(lines.find(({ id }) => id === "routine-5-t1")).toMatchObject({ taskId: "routine-5", trial: 1, reward: 1 });
});

test("it regrades to the same verdicts", async () => {
  const summary = await json(`regrade ${FINISHED} --save-to regraded.sqlite`);
  summaryShape.parse(summary);
  expect(summary).toMatchObject({ graded: 4, passed: 2, changed: 0, errorFlagMismatches: 0, replayed: true });
});

test("it compares with another run", async () => {
  expect(await json(`compare ${FINISHED} ${FINISHED}`)).toMatchObject({
    a: { run: FINISHED, passed: 2 },
    b: { run: FINISHED, passed: 2 },
    sharedTasks: 2,
    passHatK: { 1: { a: 0.5, b: 0.5, difference: 0, interval: [expect.any(Number), expect.any(Number)] } },
    flipped: { fixed: [], broken: [] },
  });
});

test("budgets are proposed from its passes", async () => {
  const { classes } = budgetsShape.parse(await json(`budgets ${FINISHED}`));
  expect(classes.reduce((sum, { passing }) => sum + passing, 0)).toBe(2);
});

test("`view` needs no arguments, and prints its URL first", async () => {
  const { url } = await startListening(["view"], { cwd });
  const page = await fetch(url);
  expect([page.status, page.headers.get("content-type")]).toEqual([200, expect.stringContaining("text/html")]);
});

test("a labelled run reports every label", async () => {
  const report = await json("annotate report runs/labelled.sqlite");
  annotationShape.parse(report);
  expect(report).toMatchObject({
    read: 4,
    errors: 2,
    critical: 1,
    errorRate: { rate: 0.5 },
    criticalRate: { rate: 0.25 },
    annotators: ["first", "second"],
    kinds: { hung_up_early: 1, ignored_scenario: 1 },
    causes: { user: 1, task: 1 },
    passRateByEnding: { goal_met: { graded: 2 }, user_gave_up: { graded: 1 } },
    agreement: { annotators: { episodes: 2, pairs: [{ cases: 2, agreed: 2 }] } },
  });
});

test("its labels are whole, notes included: the sheet that they came from changes none", async () => {
  const imported = await json("annotate import runs/labelled.sqlite inputs/labels.csv");
  expect(imported).toMatchObject({ added: 0, changed: 0, unchanged: 6 });
});

test("a sheet goes out with `episode` and `simulator_error`, and needs only those to come in", async () => {
  await json(`annotate export ${FINISHED} --sample 3 --out sheet.csv`);
  const row = expect.objectContaining({ episode: expect.toBeOneOf(EPISODES), simulator_error: "" });
  expect(rowsOf(readFileSync(path("sheet.csv"), "utf8"))).toEqual([row, row, row]);

  writeFileSync(path("two.csv"), "episode,simulator_error\nroutine-5-t0,minor\nroutine-5-t1,critical\n");
  expect((await tausim(`annotate import ${FINISHED} two.csv`)).status).toBe(0);
  expect(await json(`annotate report ${FINISHED}`)).toMatchObject({ read: 2, errors: 2, critical: 1 });
});
