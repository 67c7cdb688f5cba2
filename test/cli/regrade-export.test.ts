import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { cli, cliJson, scratch } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { LIBRARY, libraryCheckout, results, resultsFile, simulation } from "../support/tau2-files.js";

const path = scratch();

it("regrades results into a new file under results/, which exports to standard output", async () => {
  const cwd = folderWith();
  const file = resultsFile(results([simulation("a")]));
  const summary = await cliJson(["regrade", file, "--domain", LIBRARY, "--tau2-data", libraryCheckout()], { cwd });
  expect(summary).toMatchObject({ passed: 1, changed: 0, errorFlagMismatches: 0 });
  expect(readdirSync(join(cwd, "results")).map((name) => `results/${name}`)).toEqual([summary.run]);
  const { stdout } = await cli(["export", summary.run, "--format", "jsonl", "--out", "-"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject({ id: "a", status: "passed" });
});

it("round-trips a scripted run on bundled data through τ²-bench's format", async () => {
  const first = await cliJson(["run", "--domain", "retail", "--num-tasks", "40", "--save-to", path()]);
  expect(Math.min(first.passed, first.failed)).toBeGreaterThan(0);
  await cliJson(["export", first.run, "--format", "tau2", "--out", path("retail.json")]);
  const { passHatK, stopReasons, findings, failedChecks } = first;
  const again = await cliJson(["regrade", path("retail.json"), "--save-to", path()]);
  expect(again).toMatchObject({ passHatK, stopReasons, findings, failedChecks, changed: 0, errorFlagMismatches: 0 });
});

it("exits with 2 and names the cause for a truncated file", async () => {
  const { status, stderr } = await cli(["regrade", resultsFile('{"info": {"git_co')]);
  expect(status).toBe(2);
  expect(stderr).toMatch(/^tausim: .*results\.json: not valid JSON: the file is truncated or damaged\n.*\n$/);
});
