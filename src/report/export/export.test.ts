import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { scratch } from "../../../test/support/cli.js";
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
  tau2Task,
} from "../../../test/support/tau2-files.js";
import { regrade } from "../../regrade/regrade.js";
import { run } from "../../run/run.js";
import type { RunOptions } from "../../settings/options.js";
import { withRunFile } from "../../store/run-file.js";
import { exportRun } from "./export.js";
import type { ExportFormat } from "./formats.js";
import type { ExportOptions } from "./options.js";
import { writeOutput } from "./output.js";

const path = scratch();
const quiet = { warn: expect.fail };

async function exported(file: string, format: ExportFormat, options: Partial<ExportOptions> = {}): Promise<string> {
  await exportRun(file, format, path("out"), { ...quiet, ...options });
  return readFileSync(path("out"), "utf8");
}

const lines = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
const played = async (options: Partial<RunOptions> = {}) =>
  (await run({ domain: LIBRARY, agent: "oracle", ...options, saveTo: path() })).run;
const statusesIn = (file: string) =>
  withRunFile(file, "read", (opened) => Array.from(opened.outlines(), ({ id, status }) => [id, status]));

const CRITERIA = {
  actions: [RENEW],
  env_assertions: [{ env_type: "user", func_name: "card_is_frozen", arguments: {} }],
  communicate_info: ["all"],
  nl_assertions: ["It is polite."],
  reward_basis: ["DB", "NL_ASSERTION"],
};
const MIXED = results(
  [
    simulation("a passing one", {
      seed: 7,
      messages: conversation(called("user", "melt_card", {}, true), called("assistant", "renew_loan", RENEW.arguments)),
      reward_info: { reward: 1, nl_assertions: [{ nl_assertion: "It is polite.", met: true, justification: "Yes." }] },
    }),
    simulation("failed", { trial: 1, termination_reason: "max_steps", messages: [said("assistant", "Hello.")] }),
    simulation("ungraded", { trial: 2 }),
    simulation("lost", { trial: 3, termination_reason: "infrastructure_error", messages: [], reward_info: null }),
  ],
  [tau2Task("0", CRITERIA, { annotations: null })],
  { environment_info: { domain_name: "library", policy: "An earlier policy." } },
);

/** A run with one episode of each status. */
async function mixedRun(tau2Data = libraryCheckout(), source = resultsFile(MIXED)): Promise<string> {
  return (await regrade(source, { domain: LIBRARY, tau2Data, saveTo: path() })).run;
}

const [text, number, flag, object] = [z.string(), z.number(), z.boolean(), z.record(z.string(), z.json())];
const action = z.object({ action_id: text, name: text, arguments: object });
const call = z.object({ env_type: z.enum(["assistant", "user"]), func_name: text, arguments: object });
/** Every field that τ²-bench needs in order to load a file. */
const loadable = z.object({
  info: z.object({
    git_commit: text,
    num_trials: z.int(),
    max_steps: z.int(),
    max_errors: z.int(),
    user_info: z.object({ implementation: text }),
    agent_info: z.object({ implementation: text }),
    environment_info: z.object({ domain_name: text, policy: text }),
  }),
  tasks: z
    .array(
      z.object({
        id: text,
        user_scenario: z.object({ instructions: text }),
        evaluation_criteria: z.object({ actions: z.array(action), env_assertions: z.array(call) }),
      }),
    )
    .min(1),
  simulations: z
    .array(
      z.object({
        id: text,
        task_id: text,
        start_time: text,
        end_time: text,
        duration: number,
        termination_reason: text,
        messages: z.array(
          z.union([
            z.object({ role: z.literal("tool"), id: text }),
            z.object({
              role: z.enum(["assistant", "user"]),
              tool_calls: z
                .array(z.object({ name: text, arguments: object }))
                .min(1)
                .nullable(),
            }),
          ]),
        ),
        reward_info: z
          .object({
            reward: number,
            db_check: z.object({ db_match: flag, db_reward: number }),
            env_assertions: z.array(z.object({ env_assertion: call, met: flag, reward: number })),
            action_checks: z.array(z.object({ action, action_match: flag, action_reward: number })),
            nl_assertions: z.array(z.object({ nl_assertion: text, met: flag, justification: text })),
            communicate_checks: z.array(z.object({ info: text, met: flag, justification: text })),
          })
          .nullable(),
      }),
    )
    .min(1),
});

describe("tau2", () => {
  it("gives imported results back with their ids, tasks and verdicts", async () => {
    const [tau2Data, file] = [libraryCheckout(), await mixedRun()];
    const written = JSON.parse(await exported(file, "tau2"));
    expect(
      loadable
        .parse(written)
        .simulations.map(({ id, termination_reason, reward_info }) => [id, termination_reason, reward_info?.reward]),
    ).toEqual([
      ["a passing one", "user_stop", 1],
      ["failed", "max_steps", 0],
      ["ungraded", "user_stop", undefined],
      ["lost", "infrastructure_error", undefined],
    ]);
    expect(written).toMatchObject({ tasks: MIXED.tasks, info: { agent_info: MIXED.info.agent_info } });
    expect(written.simulations[0]).toMatchObject({
      seed: 7,
      start_time: "2025-03-01T10:00:00",
      reward_info: { reward_breakdown: { DB: 1, NL_ASSERTION: 1 } },
    });
    expect(written.simulations[0].messages[2].tool_calls[0].requestor).toBe("user");
    expect(await statusesIn(await mixedRun(tau2Data, path("out")))).toEqual(await statusesIn(file));
  });

  it.each<[string, Partial<RunOptions>]>([
    ["a passing run with a tree", {}],
    ["a failing run", { agent: "idle" }],
    [
      "a run in which tools were blocked",
      { budgets: { classes: [{ name: "default", reason: "A test.", allowedTools: [] }] } },
    ],
  ])("round-trips %s on a domain's own data", async (_, options) => {
    const file = await played(options);
    loadable.parse(JSON.parse(await exported(file, "tau2")));
    const again = await regrade(path("out"), { domain: LIBRARY, saveTo: path() }, { onWarning: expect.fail });
    expect(again).toMatchObject({ changed: 0, errorFlagMismatches: 0, answerKeyShown: options.agent !== "idle" });
    expect(await statusesIn(again.run)).toEqual(await statusesIn(file));
  });

  it("gives a paused episode reward 0", async () => {
    const { info, simulations } = JSON.parse(
      await exported(await played({ taskIds: ["renew"], limits: { maxSteps: 5 } }), "tau2"),
    );
    expect(info.max_steps).toBe(5);
    expect(simulations).toMatchObject([
      { termination_reason: "max_steps", reward_info: { reward: 0, db_check: { db_match: true } } },
    ]);
  });

  it("works, with a warning, when the data folder is gone", async () => {
    const tau2Data = libraryCheckout();
    const file = await mixedRun(tau2Data);
    rmSync(tau2Data, { recursive: true });
    const warn = vi.fn();
    loadable.parse(JSON.parse(await exported(file, "tau2", { warn })));
    expect(warn).toHaveBeenCalledWith(expect.stringMatching(/no such folder/));
  });
});

it("jsonl has a line for each episode", async () => {
  const file = await mixedRun();
  expect(lines(await exported(file, "jsonl")).map(({ status }) => status)).toEqual([
    "passed",
    "failed",
    "ungraded",
    "lost",
  ]);
  expect(lines(await exported(file, "jsonl", { passingOnly: true }))).toMatchObject([
    { taskId: "0", trial: 0, stop: { reason: "goal_met" } },
  ]);
});

it("csv has a row for each episode, with a reward only where there is a verdict", async () => {
  const rows = async (file: string) => parse<Record<string, string>>(await exported(file, "csv"), { columns: true });
  expect((await rows(await mixedRun())).map(({ reward }) => reward)).toEqual(["1", "0", "", ""]);
  expect((await rows(await played())).at(-1)).toMatchObject({ task_id: `'=chat, "only" <&>`, answer_key_shown: "1" });
});

describe("chat", () => {
  it("is the agent's side of each graded episode, with its prompt, tools and reward", async () => {
    const file = await mixedRun();
    const [passed, ...rest] = lines(await exported(file, "chat"));
    expect(passed.messages).toEqual([
      { role: "system", content: expect.stringContaining("An earlier policy.") },
      { role: "assistant", content: "Hello." },
      { role: "user", content: "Please renew Tides." },
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id: "c", type: "function", function: { name: "renew_loan", arguments: '{"title":"Tides"}' } }],
      },
      { role: "tool", tool_call_id: "c", content: "Done" },
      { role: "assistant", content: "That is all." },
    ]);
    expect(passed).toMatchObject({ reward: 1, tools: [{ type: "function", function: { name: "renew_loan" } }] });
    expect(rest).toMatchObject([{ id: "failed", reward: 0 }]);
    expect(lines(await exported(file, "chat", { passingOnly: true }))).toEqual([passed]);
  });

  it("ends a solo episode with its call of done", async () => {
    const tau2Data = libraryCheckout({ "tasks.json": [tau2Task("0", undefined, { ticket: "Renew Tides." })] });
    const [line] = lines(await exported(await played({ tau2Data, mode: "solo" }), "chat"));
    expect(line.answerKeyShown).toBe(true);
    expect(line.messages.at(-1).tool_calls).toMatchObject([{ function: { name: "done" } }]);
  });
});

describe("the output", () => {
  it("is never a run file, under any name, nor the file that was imported", async () => {
    const source = resultsFile(MIXED);
    const [file, other] = [await mixedRun(undefined, source), await played()];
    symlinkSync(other, path("link.csv"));
    for (const out of [file, other, path("link.csv"), source]) {
      const before = readFileSync(out);
      await expect(exportRun(file, "csv", out, quiet)).rejects.toMatchObject({ name: "InputError" });
      expect(readFileSync(out).equals(before)).toBe(true);
    }
  });

  it("is left as it was when an export breaks", async () => {
    const out = resultsFile("earlier");
    function* breaking() {
      yield "half";
      throw new Error("broke");
    }
    await expect(writeOutput(out, breaking())).rejects.toThrow("broke");
    expect([readFileSync(out, "utf8"), readdirSync(dirname(out))]).toEqual(["earlier", ["results.json"]]);
  });

  it("names a path that cannot be written", async () => {
    const file = resultsFile("text");
    await expect(writeOutput(dirname(file), [])).rejects.toThrow(/is a folder/);
    await expect(writeOutput(join(file, "out.csv"), [])).rejects.toMatchObject({ name: "InputError" });
  });

  it("cannot state a result without the failures", async () => {
    await expect(exported(await played(), "junit", { passingOnly: true })).rejects.toThrow(/leaving out the failures/);
  });
});
