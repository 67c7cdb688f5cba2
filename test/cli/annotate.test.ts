import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { cli, cliJson, scratch } from "../support/cli.js";
import { fileWith, folderWith } from "../support/folders.js";
import { startModelServer } from "../support/model-server.js";
import { recordsIn } from "../support/run-records.js";
import { jsonFolder, LIBRARY, libraryCheckout, results, said, simulation } from "../support/tau2-files.js";

const path = scratch();
const played = path();
let ids: string[];

beforeAll(async () => {
  await cliJson(["run", "--domain", "retail", "--num-tasks", "50", "--num-trials", "2", "--save-to", played]);
  ids = (await recordsIn(played)).map(({ id }) => id);
});

function freshRun(): string {
  const run = path();
  copyFileSync(played, run);
  return run;
}

it.each([
  ["a clean CSV", "", ",", "\n"],
  ["one with semicolons, a BOM and a title row", "\ufeffSimulator errors, March;\r\n", ";", "\r\n"],
])("reports 47 errors, 13 of them critical, in 100 from %s, with no export", async (_, top, separator, lineEnd) => {
  const rows = ids.map((id, at) => [id, at < 13 ? "critical" : at < 47 ? "minor" : "none"]);
  const table = [["episode", "simulator_error"], ...rows].map((row) => row.join(separator) + lineEnd).join("");
  const run = freshRun();
  expect(await cliJson(["annotate", "import", run, fileWith("labels.csv", top + table)])).toMatchObject({ added: 100 });
  const interval = (...ends: number[]) => ends.map((end) => expect.closeTo(end, 3));
  expect(await cliJson(["annotate", "report", run])).toMatchObject({
    read: 100,
    errors: 47,
    critical: 13,
    errorRate: { rate: 0.47, interval: interval(0.375, 0.567) },
    criticalRate: { rate: 0.13, interval: interval(0.078, 0.21) },
  });
  const { stdout } = await cli(["annotate", "report", run]);
  expect(stdout).toMatch(/retail +script +100 +47 +47% \(37\.5 to 56\.7\) +13 +13% \(7\.8 to 21\.0\)/);
});

it("takes back its own stratified sheet once it is right, and keeps the weights through a regrade", async () => {
  const [run, out, regraded] = [freshRun(), path("sheet.csv"), path()];
  await cliJson([
    "annotate",
    "export",
    run,
    "--out",
    out,
    "--sample",
    "20",
    "--stratify",
    "verdict",
    "--annotator=Ana",
  ]);
  const sheet = readFileSync(out, "utf8").replaceAll(",Ana,,", ",Ana,minor,");

  writeFileSync(out, sheet.replace(",Ana,minor,", ",Ana,minr,"));
  const { status, stdout, stderr } = await cli(["annotate", "import", run, out]);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(
    /sheet\.csv: line 2: simulator_error: .*\n.*Did you mean "minor"\?\nNothing was imported\.\n$/,
  );

  writeFileSync(out, sheet);
  expect(await cliJson(["annotate", "import", run, out])).toMatchObject({ added: 20, annotators: ["Ana"] });
  await cliJson(["regrade", run, "--save-to", regraded]);
  expect(await cliJson(["annotate", "report", regraded])).toMatchObject({ read: 20, errors: 20, weighted: true });
});

it("fits one sheet to each of its runs, however they were resumed or regraded since, and to no other", async () => {
  const [whole, paused, regraded, other, out] = [freshRun(), path(), path(), path(), path("both.csv")];
  const retail = ["run", "--domain", "retail", "--num-tasks", "3", "--save-to"];
  await Promise.all([cli([...retail, paused, "--max-steps", "4"]), cli([...retail, other])]);
  await cliJson(["annotate", "export", whole, paused, "--out", out, "--annotator=big"]);
  writeFileSync(out, readFileSync(out, "utf8").replaceAll(",big,,", ",big,minor,"));
  await cliJson(["resume", paused, "--max-steps", "100"]);
  await cliJson(["regrade", paused, "--save-to", regraded]);

  const into = (run: string) => ["annotate", "import", run, out, "--label-source", "model"];
  expect(await cliJson(into(whole))).toMatchObject({ added: 100, otherRuns: 3 });
  expect(await cliJson(into(regraded))).toMatchObject({ added: 3, otherRuns: 100, differing: [] });
  expect(await cli(into(other))).toMatchObject({ status: 2, stderr: expect.stringContaining("from 2 other runs") });
  expect(await cliJson(["annotate", "report", whole, regraded])).toMatchObject({
    read: 0,
    automatic: [{ source: "model", annotator: "big", read: 103 }],
  });
});

it("finds no error in the scripted user by rule, and exits with 1 while the model has left an episode", async () => {
  const answers = ["I cannot tell."];
  const server = await startModelServer(() => answers.shift() ?? '{"simulator_error": "minor"}');
  onTestFinished(server.close);
  const run = freshRun();
  const review = ["review", run, "--reviewer-llm", "stand-in", "--reviewer-base-url", server.baseUrl];
  expect(await cli(review)).toMatchObject({ status: 1, stderr: expect.stringContaining("1 episode unlabelled") });
  expect(await cli(review)).toMatchObject({ status: 0, stdout: expect.stringContaining("Model-labelled by stand-in") });
  expect(await cliJson(["annotate", "report", run])).toMatchObject({
    read: 0,
    automatic: [
      { source: "model", read: 100, errors: 100 },
      { source: "rule", read: 100, errors: 0 },
    ],
  });
});

it.each(["airline", "retail", "telecom"])("finds no error in the scripted customer of %s", async (domain) => {
  // An agent that gives up at once fails most tasks, and some rules look only at failed episodes.
  const runs: string[] = [];
  for (const agent of ["reference", "transfer"])
    runs.push(
      (await cliJson(["run", "--domain", domain, "--agent", agent, "--num-tasks=30", "--save-to", path()])).run,
    );
  expect(await cliJson(["review", ...runs])).toMatchObject({ flagged: [], automatic: [{ read: 60 }] });
});

it("reviews a folder of results in either layout, and passes over its other files", async () => {
  const messages = [
    ...[said("assistant", "Hello."), said("user", "Please renew Tides.")],
    ...[said("assistant", "I can renew Tides. Shall I proceed?"), said("user", "Yes. ###STOP###")],
  ];
  const folder = jsonFolder({
    "first.json": results([simulation("a", { messages, reward_info: { reward: 0 } })]),
    "second/results.json": results([simulation("b")]),
    "scores.json": { first: 0 },
    "notes.md": "Two runs.",
  });
  const review = await cliJson(["review", folder, "--domain", LIBRARY, "--tau2-data", libraryCheckout()], {
    cwd: folderWith(),
  });
  expect(review).toMatchObject({
    runs: [expect.stringMatching(/^results\/.*_first_/), expect.stringMatching(/^results\/.*_second_/)],
    flagged: [{ episode: "a", label: { simulatorError: "critical", kind: "hung_up_early", message: 3 } }],
    automatic: [{ source: "rule", read: 2 }],
  });
});

it("compares two runs, with its warnings on standard error", async () => {
  const oracle = await cliJson(["run", "--domain", "retail", "--num-tasks=50", "--agent=oracle", "--save-to", path()]);
  const { passHatK } = await cliJson(["report", played]);
  const { status, stdout, stderr } = await cli(["compare", played, oracle.run, "--json"]);
  expect({ status, stderr }).toEqual({
    status: 0,
    stderr: expect.stringContaining("B's agent was shown the answer key"),
  });
  expect(JSON.parse(stdout)).toMatchObject({
    sharedTasks: 50,
    passHatK: { 1: { a: expect.closeTo(passHatK[1], 9), b: 1, exceedsNoise: true } },
    flipped: { broken: [] },
  });
  expect((await cli(["compare", played, played])).stdout).toContain("within noise");
});

it("says what to fill in when a sheet is not filled in yet", async () => {
  const run = freshRun();
  const sheet = `${folderWith()}/sheet.csv`;
  await cliJson(["annotate", "export", run, "--sample", "3", "--out", sheet]);
  const { stdout } = await cli(["annotate", "import", run, sheet]);
  expect(stdout).toContain("Skipped 3 unlabelled rows.\nFill in the simulator_error column");
  expect(stdout).not.toContain("See the rates");
});
