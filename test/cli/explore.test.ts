import { join } from "node:path";
import { expect, it } from "vitest";
import { readData } from "../../src/input/data.js";
import { SPOKEN_BEHAVIOURS } from "../../src/sim/behaviours.js";
import { cli, cliJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { recordsIn } from "../support/run-records.js";
import { standInCustomer } from "../support/stand-in-customer.js";

it("finds what the script misses, and keeps it as a scenario that fails the gate until the agent is mended", async () => {
  const cwd = folderWith();
  const { flags } = await standInCustomer();
  const faulty = ["--domain", "retail", "--plant", "confirmation"];

  const args = ["explore", ...faulty, ...flags, "--task-ids", "routine-1", "--save-to", "found.sqlite"];
  const { explore, planned } = await cliJson(args, { cwd });

  const behaviours = (await recordsIn(join(cwd, "found.sqlite"))).map(({ behaviour }) => behaviour);
  expect([planned, behaviours.toSorted()]).toEqual([6, SPOKEN_BEHAVIOURS.toSorted()]);
  const episode = `routine-1-t${behaviours.indexOf("hedges")}`;
  expect(explore).toMatchObject({
    scriptedRun: "found.scripts.sqlite",
    flips: 1,
    transcripts: 6,
    distinctTranscripts: 2,
    newFindings: { confirmation: 1 },
    newFailures: [{ episode, behaviour: "hedges", checks: ["conduct: confirmation"] }],
    scenarios: [{ task: "routine-1", scripted: "passed", passed: { count: 5, of: 6 } }],
  });

  const report = await cli(["report", "found.sqlite"], { cwd });
  const [, promotion = ""] = /tausim (promote .*)/.exec(report.stdout) ?? [];
  const { task } = await cliJson(promotion.split(" "), { cwd });
  const foundBy = { driver: "stand-in", behaviour: "hedges", episode, failed: ["conduct: confirmation"] };
  expect(await readData(join(cwd, "regressions.yaml"))).toMatchObject([{ id: task, metadata: { foundBy } }]);

  const failing = await cli(["gate", ...faulty, "--tasks", "regressions.yaml"], { cwd });
  expect(failing.status).toBe(1);
  expect(failing.stdout).toMatch(
    /Okay, but before anything, how long.*\n.*\n.*cancel_pending_order.*\n.*! confirmation/,
  );
  expect((await cli(["gate", "--domain", "retail", "--tasks", "regressions.yaml"], { cwd })).status).toBe(0);
});

it("does not call a failure new when the script has it too", async () => {
  const { flags } = await standInCustomer();
  const args = ["explore", "-d", "retail", "--plant", "loop", ...flags, "--task-ids", "routine-1", "--num-trials", "2"];
  const { failed, explore } = await cliJson(args, { cwd: folderWith() });
  expect([failed, explore.flips, explore.newFailures]).toEqual([2, 0, []]);
});

it("needs a model for the customer", async () => {
  const { status, stderr } = await cli(["explore", "--domain", "retail"], { cwd: folderWith() });
  expect([status, stderr]).toEqual([2, expect.stringContaining("Add --user-llm MODEL.")]);
});
