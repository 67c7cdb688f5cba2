import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { scratch } from "../../test/support/cli.js";
import { recordsIn } from "../../test/support/run-records.js";
import {
  called,
  conversation,
  LIBRARY,
  libraryCheckout,
  RENEW,
  results,
  resultsFile,
  said,
  simulation,
  tau1Entry,
  tau2Task,
} from "../../test/support/tau2-files.js";
import type { Json, JsonObject } from "../base/json.js";
import { exportRun } from "../report/export/export.js";
import { run } from "../run/run.js";
import { withRunFile } from "../store/run-file.js";
import { regrade } from "./regrade.js";
import type { RegradeOptions } from "./source.js";

const path = scratch();

async function regraded(file: string, options: RegradeOptions = {}) {
  const warnings: string[] = [];
  const summary = await regrade(file, { saveTo: path(), ...options }, { onWarning: (text) => warnings.push(text) });
  return { summary, warnings, records: await recordsIn(summary.run) };
}

const imported = (content: Json, options?: RegradeOptions) => regraded(resultsFile(content), options);

async function exported(file: string) {
  await exportRun(file, "tau2", path("out.json"), { warn: expect.fail });
  return JSON.parse(readFileSync(path("out.json"), "utf8"));
}

const MISSED = {
  reward: 0,
  db_check: { db_match: false, db_reward: 0 },
  action_checks: [{ action: RENEW, action_match: false, action_reward: 0 }],
  reward_basis: ["DB"],
};
/** The second claims a pass that a replay would refuse. */
const SIMULATIONS = [
  simulation("good"),
  simulation("idle", { trial: 1, messages: conversation() }),
  simulation("missed", { trial: 2, messages: conversation(), reward_info: MISSED }),
];
const RECORDED = { replayed: false, graded: 3, passed: 2, changed: 0 };
const REPLAYED = { replayed: true, graded: 3, passed: 1, changed: 1 };

describe("results of an unknown domain", () => {
  it("keep their verdicts, checks and tasks, and say how to grade them for real", async () => {
    const { summary, warnings, records } = await imported(results(SIMULATIONS));
    expect(summary).toMatchObject({ ...RECORDED, domain: "library", failedChecks: { state: 1 } });
    expect(warnings).toEqual([expect.stringMatching(/"library" is not a bundled domain.*--tau2-python/)]);
    expect(records[2]?.checks).toEqual([
      { kind: "state", name: "final state", passed: false, counts: true },
      { kind: "required_call", name: 'calls renew_loan(title: "Tides")', passed: false, counts: false },
    ]);
    expect(await withRunFile(summary.run, "read", (file) => file.tasks())).toMatchObject([
      { scenario: expect.stringContaining("Keep Tides"), actions: [{ tool: "renew_loan" }] },
    ]);
    expect((await regraded(summary.run)).records).toEqual(records);
  });

  it("export as they came, and can then still be replayed", async () => {
    const file = results(SIMULATIONS);
    const written = await exported((await imported(file)).summary.run);
    expect(written.info.environment_info.domain_name).toBe("library");
    expect(written.tasks).toEqual(file.tasks);
    expect(written.simulations[2].reward_info).toEqual(MISSED);
    expect((await imported(written)).summary).toMatchObject(RECORDED);
    expect((await imported(written, { domain: LIBRARY, tau2Data: libraryCheckout() })).summary).toMatchObject(REPLAYED);
  });

  it("may have tasks and rewards in a fork's own form", async () => {
    const task = { id: "0", user_scenario: { mood: 3 }, evaluation_criteria: { reward_basis: ["STYLE"] } };
    const reward_info = { reward: 1, db_check: "fine", action_checks: [7] };
    const { summary } = await imported(results([simulation("a", { reward_info })], [task, task]));
    expect(summary).toMatchObject({ tasks: 1, passed: 1 });
    expect((await exported(summary.run)).tasks).toEqual([task]);
  });

  it("load no code that they name", async () => {
    const named = results(SIMULATIONS, undefined, { environment_info: { domain_name: LIBRARY, policy: "" } });
    const { summary } = await imported(named, { tau2Data: libraryCheckout() });
    expect(summary).toMatchObject(RECORDED);
    expect((await regraded(summary.run)).summary).toMatchObject(RECORDED);
  });

  it("take their own name as --domain, but not a mistyped name or path", async () => {
    const file = resultsFile(results(SIMULATIONS));
    expect((await regraded(file, { domain: "library" })).summary).toMatchObject(RECORDED);
    const tau2Data = libraryCheckout();
    await expect(regraded(file, { domain: "retial", tau2Data })).rejects.toThrow('Did you mean "retail"?');
    await expect(regraded(file, { domain: "./library.ts", tau2Data })).rejects.toThrow("Check the path");
  });

  it("include the export of someone else's tausim domain", async () => {
    const first = await run({ domain: LIBRARY, agent: "idle", saveTo: path() });
    const { summary, warnings } = await imported(await exported(first.run));
    expect(summary).toMatchObject({ domain: "library", replayed: false, passed: first.passed, failed: first.failed });
    expect(warnings).toEqual([expect.stringMatching(/name its code with --domain PATH/)]);
    expect((await exported(summary.run)).info.environment_info.domain_name).toBe("tausim:library");
  });
});

describe("a bare list of simulations", () => {
  it("needs --domain", async () => {
    await expect(imported(SIMULATIONS)).rejects.toThrow(/bare list.*\n.*--domain/);
  });

  it.each(["hotel", "retail"])("keeps its verdicts in %s, and exports under no name of τ²-bench's", async (domain) => {
    const { summary, warnings } = await imported(SIMULATIONS, { domain });
    expect(summary).toMatchObject({ ...RECORDED, domain, passHatK: { 3: 0 } });
    expect(warnings).toEqual([expect.stringContaining("not replayed")]);
    const written = await exported(summary.run);
    expect(written.info.environment_info.domain_name).toBe(`tausim:${domain}`);
    expect((await imported(written)).summary).toMatchObject({ ...RECORDED, domain });
  });

  it.each<[Json]>([[SIMULATIONS], [{ simulations: SIMULATIONS }]])(
    "is replayed against the tasks of --tau2-data (%#)",
    async (content) => {
      const { summary, warnings } = await imported(content, { domain: LIBRARY, tau2Data: libraryCheckout() });
      expect(summary).toMatchObject(REPLAYED);
      expect(warnings).toEqual([expect.stringContaining("graded against today's")]);
    },
  );

  it("is solo when no customer speaks", async () => {
    const messages = [...called("assistant", "freeze_card"), said("assistant", "###STOP###")];
    const solo = [simulation("a", { termination_reason: "agent_stop", messages })];
    expect((await imported(solo, { domain: "hotel" })).summary.mode).toBe("solo");
  });

  it("names a task that the data lacks, and an entry that is no simulation", async () => {
    const options = { domain: LIBRARY, tau2Data: libraryCheckout() };
    await expect(imported([simulation("a", { task_id: "9" })], options)).rejects.toThrow(/lacks: 9/);
    await expect(imported([simulation("a"), 7], options)).rejects.toThrow("[1]: expected an object");
  });
});

describe("a fractional reward", () => {
  const half = { reward_info: { reward: 0.5 } };

  it.each<[string, Json]>([
    ["τ²-bench", results([simulation("a"), simulation("b", half), simulation("c", { reward_info: { reward: 0 } })])],
    ["τ-bench", [tau1Entry(0, 0, 1), tau1Entry(0, 1, 0.5), tau1Entry(0, 2, 0)]],
  ])("of %s fails, with a warning", async (_, content) => {
    const { summary, warnings } = await imported(content);
    expect(summary).toMatchObject({ passed: 1, failed: 2 });
    expect(warnings.at(-1)).toMatch(/1 episode a reward that is neither 0 nor 1, such as 0\.5/);
  });

  it("is exported as it was", async () => {
    const { summary } = await imported(results([simulation("a", half)]));
    expect((await exported(summary.run)).simulations).toMatchObject([half]);
  });
});

describe("a task's own database", () => {
  const withField = (more: JsonObject) =>
    imported(results(SIMULATIONS, [tau2Task("0", undefined, more)]), { domain: LIBRARY, tau2Data: libraryCheckout() });

  it.each<[string, JsonObject]>([
    ["db_path", { db_path: "dbs/0.json" }],
    ["initial_state.userDbFile", { initial_state: { userDbFile: "0.toml" } }],
    [
      "initial_state.initialization_data.agent_data",
      { initial_state: { initialization_data: { agent_data: "0.json" } } },
    ],
  ])("in %s stops the replay, which would be on other rows", async (field, more) => {
    const { summary, warnings } = await withField(more);
    expect(summary).toMatchObject(RECORDED);
    expect(warnings).toEqual([expect.stringContaining(`tasks[0].${field} names a database`)]);
  });

  it("is not seen in an empty field, another word or a row", async () => {
    const initial_state = { initialization_data: { agent_data: { db_path: "a row's" } } };
    expect((await withField({ db_path: null, feedback: "a.json", initial_state })).summary).toMatchObject(REPLAYED);
  });
});
