import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { scratch } from "../../test/support/cli.js";
import { folderWith } from "../../test/support/folders.js";
import { type ModelHandler, startModelServer } from "../../test/support/model-server.js";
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
import type { RunControls } from "../run/plan.js";
import { run } from "../run/run.js";
import { withRunFile } from "../store/run-file.js";
import { regrade } from "./regrade.js";
import type { RegradeOptions } from "./source.js";

const path = scratch();

async function regraded(file: string, options: RegradeOptions = {}, controls?: RunControls) {
  const summary = await regrade(file, { saveTo: path(), ...options }, controls);
  return { summary, records: await recordsIn(summary.run) };
}

const imported = (content: Json, options: RegradeOptions = {}, controls?: RunControls) =>
  regraded(resultsFile(content), { domain: LIBRARY, tau2Data: libraryCheckout(), ...options }, controls);

async function modelFor(role: "judge" | "stop", handler: ModelHandler) {
  const server = await startModelServer(handler);
  onTestFinished(() => server.close());
  return { requests: server.requests, models: { [role]: { model: role, baseUrl: server.baseUrl } } };
}

const renewal = (args: JsonObject = RENEW.arguments, error = false) => called("assistant", "renew_loan", args, error);
const trials = (...simulations: JsonObject[]) =>
  simulations.map((fields, trial) => simulation(`s${trial}`, { trial, ...fields }));
const FAILED = { reward_info: { reward: 0 } };
const JUDGED = [
  tau2Task("0", { actions: [RENEW], nl_assertions: ["It is polite."], reward_basis: ["DB", "NL_ASSERTION"] }),
];
const YES = '{"answer": "yes"}';

describe("regrading results", () => {
  it("replays the calls, and counts the verdicts and error flags that differ", async () => {
    const claimsSuccess = { messages: conversation(renewal({ title: "Dunes" })) };
    const { summary, records } = await imported(
      results(trials({}, claimsSuccess, { ...FAILED, messages: conversation() })),
    );
    expect(records.map(({ status }) => status)).toEqual(["passed", "failed", "failed"]);
    expect(summary).toMatchObject({ changed: 1, errorFlagMismatches: 1, replayed: true, agent: "some-model" });
    expect(records[2]?.checks[0]?.patch).toEqual([{ op: "replace", path: "/loans/Tides/renewals", value: 0 }]);
  });

  it("fails an episode that ended at a limit, loses an infrastructure error, and caps k", async () => {
    const simulations = trials(
      {},
      { termination_reason: "max_steps", ...FAILED },
      { termination_reason: "agent_error", messages: [], ...FAILED },
      { termination_reason: "infrastructure_error", messages: [], reward_info: null },
    );
    const { summary } = await imported(results(simulations, undefined, { num_trials: 2 }));
    expect(summary).toMatchObject({ planned: 4, graded: 3, passed: 1, paused: 0, lost: 1, changed: 0 });
    expect(Object.keys(summary.passHatK)).toEqual(["1", "2"]);
  });

  it("labels endings without changing verdicts", async () => {
    const stuck = Array.from({ length: 6 }, () => renewal({ title: "Dunes" }, true));
    const transferred = conversation(renewal()).with(-1, said("user", "###TRANSFER###"));
    const { records } = await imported(
      results(trials({}, { messages: conversation(...stuck, renewal()) }, { messages: transferred })),
    );
    expect(records.map(({ stop, status }) => `${stop.reason} ${status}`)).toEqual([
      "goal_met passed",
      "agent_looped passed",
      "agent_cannot_help passed",
    ]);
  });

  it("lets a model label the endings", async () => {
    const { models } = await modelFor("stop", () => '{"label": "user_gave_up", "reasoning": "They left."}');
    const { records } = await imported(results(trials({})), { models });
    expect(records).toMatchObject([{ status: "passed", stop: { reason: "user_gave_up", decidedBy: "model" } }]);
  });

  it("reports F2, F4 and F5 beside the verdict, and corrects them when strict", async () => {
    const agreed = [said("assistant", "I will renew Tides. Shall I proceed?"), said("user", "Yes."), ...renewal()];
    const messages = conversation(agreed, said("assistant", "That makes 1,000."));
    const tasks = [
      tau2Task("F2"),
      tau2Task("F4", { actions: [{ ...RENEW, arguments: { title: "Tides", times: 2 } }], reward_basis: ["ACTION"] }),
      tau2Task("F5", { communicate_info: ["1,000"] }),
    ];
    const file = results(
      trials(
        { task_id: "F2", messages, termination_reason: "max_steps" },
        { task_id: "F4", messages },
        { task_id: "F5", messages },
      ),
      tasks,
    );
    const { records } = await imported(file);
    expect(records.map(({ status }) => status)).toEqual(["failed", "passed", "failed"]);
    for (const { checks } of records) expect(JSON.stringify(checks)).toContain("--strict");
    expect((await imported(file, { strict: true })).records.map(({ status }) => status)).toEqual([
      "passed",
      "failed",
      "passed",
    ]);
  });

  it("credits neither a failed call nor one by the wrong party (T9)", async () => {
    const tasks = [tau2Task("0", { actions: [{ ...RENEW, compare_args: [] }], reward_basis: ["ACTION"] })];
    const byUser = called("user", "renew_loan", RENEW.arguments, true);
    const { records } = await imported(
      results(trials({}, { messages: conversation(renewal({}, true)) }, { messages: conversation(byUser) }), tasks),
    );
    expect(records.map(({ status }) => status)).toEqual(["passed", "failed", "failed"]);
  });

  it("gives a solo agent the user's tools", async () => {
    const tasks = [
      tau2Task("0", {
        env_assertions: [{ env_type: "user", func_name: "card_is_frozen", arguments: {} }],
        reward_basis: ["ENV_ASSERTION"],
      }),
    ];
    const simulations = trials({
      termination_reason: "agent_stop",
      messages: [...called("assistant", "freeze_card"), said("assistant", "###STOP###")],
    });
    const solo = { agent_info: { implementation: "llm_agent_solo" }, user_info: { implementation: "dummy_user" } };
    expect((await imported(results(simulations, tasks, solo))).summary).toMatchObject({ mode: "solo", passed: 1 });
    expect((await imported(results(simulations, tasks))).summary).toMatchObject({ passed: 0, errorFlagMismatches: 1 });
  });

  it("uses the file's tasks, or with fresh tasks the data folder's where it has them", async () => {
    const tau2Data = libraryCheckout({ "tasks.json": [tau2Task("0", { actions: [] })] });
    const file = results(trials({}, { task_id: "gone" }), [tau2Task("0"), tau2Task("gone")]);
    const embedded = await imported(file, { tau2Data });
    expect(embedded.summary).toMatchObject({ passed: 2, changed: 0 });
    expect((await imported(file, { tau2Data, freshTasks: true })).summary).toMatchObject({ passed: 1, changed: 1 });
    expect((await regraded(embedded.summary.run, { freshTasks: true })).summary).toMatchObject({
      passed: 1,
      changed: 1,
    });
  });

  it("reports τ-bench's recorded rewards with no data folder, also from the run file", async () => {
    const { summary } = await regraded(
      resultsFile([tau1Entry(0, 0, 1), tau1Entry(0, 1, 0), tau1Entry(1, 0, 1), tau1Entry(1, 1, 1)]),
    );
    const expected = { replayed: false, changed: 0, passHatK: { 1: 0.75, 2: 0.5 } };
    expect(summary).toMatchObject(expected);
    expect((await regraded(summary.run)).summary).toMatchObject(expected);
  });

  it("asks for the data that it lacks", async () => {
    await expect(imported(results(trials({})), { tau2Data: undefined })).rejects.toThrow(/Add --tau2-data/);
  });

  it("never overwrites", async () => {
    const { summary } = await imported(results(trials({})));
    const before = readFileSync(summary.run);
    await expect(regrade(summary.run, { saveTo: summary.run })).rejects.toThrow(/never overwritten/);
    expect(readFileSync(summary.run).equals(before)).toBe(true);
  });
});

describe("a judge", () => {
  it("is not asked what the file answers, and without one a missing answer is ungraded (F6)", async () => {
    const nl_assertions = [{ nl_assertion: "It is polite.", met: false, justification: "It was curt." }];
    const first = await imported(results(trials({ reward_info: { reward: 0, nl_assertions } }, {}), JUDGED));
    expect(first.records.map(({ status }) => status)).toEqual(["failed", "ungraded"]);

    const { models, requests } = await modelFor("judge", () => YES);
    const judged = await regraded(first.summary.run, { models });
    const answers = (records: typeof first.records) =>
      records.map(({ checks }) => checks.find(({ judged }) => judged)?.judged);
    expect(answers(judged.records)).toEqual([
      { answer: "no", by: "recording" },
      { answer: "yes", by: "judge" },
    ]);
    expect(answers((await regraded(judged.summary.run)).records)).toEqual(answers(judged.records));
    expect(requests).toHaveLength(1);

    expect((await regraded(judged.summary.run, { models, rejudge: true })).summary).toMatchObject({
      passed: 2,
      changed: 1,
    });
  });

  it("is asked nothing when a later simulation is bad", async () => {
    const { models, requests } = await modelFor("judge", () => YES);
    const file = results(trials({}, { task_id: "missing" }), JUDGED);
    await expect(imported(file, { models, maxConcurrency: 1 })).rejects.toThrow("simulations[1].task_id");
    expect(requests).toHaveLength(0);
  });

  it("has its ruling on an unclear finding kept", async () => {
    const messages = conversation(
      said("assistant", "I will renew Tides. Shall I proceed?"),
      said("user", "It is a long book."),
      renewal(),
    );
    const file = results(trials({ messages }));
    expect((await imported(file, { strict: true })).records).toMatchObject([
      { status: "passed", findings: [{ unsure: true }] },
    ]);
    const { models } = await modelFor("judge", () => '{"violation": true}');
    const { summary } = await imported(file, { strict: true, models });
    expect((await regraded(summary.run)).records).toMatchObject([{ status: "failed", findings: [{ judged: true }] }]);
  });

  it("leaves a whole file with its answers so far when interrupted", async () => {
    const interruption = new AbortController();
    const { models, requests } = await modelFor("judge", () => {
      if (requests.length === 2) interruption.abort();
      return YES;
    });
    const { summary } = await imported(
      results(trials({}, {}, {}), JUDGED),
      { models, maxConcurrency: 1 },
      { signal: interruption.signal },
    );
    expect(summary).toMatchObject({
      planned: 3,
      passed: 1,
      ungraded: 2,
      interrupted: expect.stringMatching(/Interrupted/),
    });
  });

  it("leaves no file when its key is refused", async () => {
    const { models } = await modelFor("judge", () => ({
      status: 401,
      body: { error: { message: "Incorrect API key" } },
    }));
    const folder = folderWith();
    await expect(
      imported(results(trials({}, {}), JUDGED), { models, saveTo: join(folder, "run.sqlite") }),
    ).rejects.toThrow(/judge/);
    expect(readdirSync(folder)).toEqual([]);
  });
});

describe("regrading a run", () => {
  it("gives a new file with the same episodes, verdicts and labels", async () => {
    const first = await run({
      domain: LIBRARY,
      agent: "oracle",
      numTrials: 2,
      limits: { maxSteps: 5 },
      saveTo: path(),
    });
    expect(first.paused).toBeGreaterThan(0);
    const label = ["renew-t0", "model", "m", '{"note":"fine"}'];
    await withRunFile(first.run, "label", (file) => file.execute("INSERT INTO labels VALUES (?, ?, ?, ?)", ...label));

    const { summary, records } = await regraded(first.run);
    expect(summary).toEqual({ ...first, run: summary.run, changed: 0, errorFlagMismatches: 0, replayed: true });
    expect(records).toMatchObject(await recordsIn(first.run));
    const labels = "SELECT json_array(episode, source, annotator, label) FROM labels";
    expect(await withRunFile(summary.run, "read", (file) => [...file.each(labels)])).toEqual([label]);
  });
});
