import { readFileSync, writeFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { cli, cliJson, scratch } from "../support/cli.js";
import { dialogue, episode, labelsIn, runOf } from "../support/made-up-run.js";

const path = scratch();

const UNRULY = "one\0\x1b[2J\x07\x7f\x9b\u202e\rtwo\n\tthree";
const CONTROL = /[^\P{Cc}\n\t]|\u202e/u;

function unrulyRun(): string {
  const { stop } = episode("any");
  const changes = { taskId: UNRULY, messages: dialogue(UNRULY, UNRULY), stop: { ...stop, detail: UNRULY } };
  const task = { scenario: UNRULY, family: UNRULY };
  return runOf([episode("e0", { ...changes, status: "failed" })], { name: UNRULY, task });
}

test.each([
  ...["csv", "junit", "jsonl", "tau2"].map((format) => `export RUN --format ${format} --out -`),
  ...["csv", "jsonl"].map((format) => `annotate export RUN --show-verdict --format ${format} --out -`),
  ...["csv", "markdown", "latex", "text"].map((format) => `table RUN --format ${format}`),
  "show RUN e0",
  "show RUN e0 --json",
  "report RUN --episodes",
])("%s spells control characters out", async (command) => {
  const run = unrulyRun();
  const { status, stdout, stderr } = await cli(command.split(" ").map((word) => (word === "RUN" ? run : word)));
  expect(status).toBe(0);
  expect(stdout).toMatch(/\\u001b.*\\u009b/);
  expect(stdout + stderr).not.toMatch(CONTROL);
});

test("JSON keeps the text exactly, and CSV keeps its lines and tabs", async () => {
  const run = unrulyRun();
  const exported = async (format: string) => (await cli(["export", run, "--format", format, "--out", "-"])).stdout;
  expect(JSON.parse(await exported("jsonl")).stop.detail).toBe(UNRULY);
  expect((await cliJson(["show", run, "e0"])).stop.detail).toBe(UNRULY);
  expect(parse(await exported("csv"), { columns: true })).toMatchObject([
    { stop_detail: "one\\u0000\\u001b[2J\\u0007\\u007f\\u009b\\u202e\\u000dtwo\n\tthree" },
  ]);
});

test("a sheet of such a run comes back with its labels, and is known for the same conversation", async () => {
  const [run, sheet] = [unrulyRun(), path("labels.csv")];
  await cli(["annotate", "export", run, "--out", sheet, "--annotator", "Ada"]);
  writeFileSync(sheet, readFileSync(sheet, "utf8").replace("e0,Ada,", "e0,Ada,minor"));
  expect(await cliJson(["annotate", "import", run, sheet])).toMatchObject({ added: 1, differing: [] });
  expect(await labelsIn(run)).toMatchObject([{ episode: "e0", annotator: "Ada", label: { simulatorError: "minor" } }]);
});
