import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  called,
  conversation,
  jsonFolder,
  results,
  resultsFile,
  said,
  simulation,
  tau1Entry,
  tau2Task,
} from "../../../test/support/tau2-files.js";
import { InputError } from "../../base/errors.js";
import type { Json, JsonObject } from "../../base/json.js";
import { importResults } from "./import.js";

function readWhole(path: string) {
  const opened = importResults(path);
  return { ...opened, episodes: [...opened.episodes] };
}

const imported = (content: Json | Uint8Array) => readWhole(resultsFile(content));
const episodesOf = (content: Json | Uint8Array) => imported(content).episodes.map(({ episode }) => episode);
const TWO = results([simulation("a"), simulation("b", { trial: 1, reward_info: { reward: 0 } })]);

describe("τ²-bench results", () => {
  it("give each episode its messages, spending and recorded verdict", () => {
    const priced = {
      ...said("assistant", "One moment."),
      cost: 0.5,
      usage: { prompt_tokens: 7, completion_tokens: 2 },
    };
    const messages = conversation(priced, called("user", "freeze_card", {}, true));
    const [first] = imported(results([simulation("a", { messages, agent_cost: 0.5 })])).episodes;
    expect(first?.recorded.passed).toBe(true);
    expect(first?.episode).toMatchObject({
      id: "a",
      inherited: 1,
      spent: { steps: 6, errors: 1, seconds: 4, agent: { inputTokens: 7, cost: 0.5 }, user: { cost: null } },
    });
    expect(first?.episode.messages.slice(3, 5)).toEqual([
      { role: "user", content: null, toolCalls: [{ id: "c", name: "freeze_card", arguments: {} }] },
      { role: "tool", caller: "user", callId: "c", name: "freeze_card", content: "Error: no", error: true },
    ]);
  });

  it("read the same gzipped and in the directory layout", () => {
    const { simulations, ...header } = TWO;
    const folder = jsonFolder({
      "results.json": { ...header, simulation_index: [{ id: "a" }, { id: "b" }] },
      ...Object.fromEntries(simulations.map((each) => [`simulations/${each.id}.json`, each])),
    });
    const { episodes } = imported(TWO);
    expect(episodes.map(({ recorded }) => recorded.passed)).toEqual([true, false]);
    expect(imported(gzipSync(JSON.stringify(TWO))).episodes).toEqual(episodes);
    expect(readWhole(folder).episodes).toEqual(episodes);
    expect(readWhole(join(folder, "results.json")).episodes).toEqual(episodes);
  });

  it("may hold Python's NaN", () => {
    const text = JSON.stringify(results([simulation("a", { agent_cost: 123 })]), null, 1).replace("123", "NaN");
    expect(episodesOf(text)[0]?.spent.agent.cost).toBeNull();
  });

  it.each([
    ["max_steps", "failed"],
    ["too_many_errors", "failed"],
    ["timeout", "failed"],
    ["agent_error", "failed"],
    ["user_error", "failed"],
    ["infrastructure_error", "lost"],
  ])("make %s %s, even with no messages", (termination_reason, outcome) => {
    const [episode] = episodesOf(results([simulation("a", { termination_reason, messages: null, reward_info: null })]));
    expect(episode).toMatchObject({ messages: [], inherited: 0, stop: { outcome } });
  });

  it("keep every episode when trials and ids repeat, and replace an unsafe id", () => {
    const episodes = episodesOf(results([simulation("a"), simulation("a"), simulation("=1+1", { trial: null })]));
    expect(episodes.map(({ id, trial }) => [id, trial])).toEqual([
      ["a", 0],
      ["0-t1", 1],
      ["0-t2", 2],
    ]);
  });

  it("are solo by their two implementation names", () => {
    const seats = { agent_info: { implementation: "llm_agent_solo" }, user_info: { implementation: "dummy_user" } };
    expect(imported(results([simulation("a")], undefined, seats)).mode).toBe("solo");
  });

  it("lose the secrets in their model arguments", () => {
    const llm_args = { temperature: 0, api_key: "sk-hush", api_base: "https://me:hush@models.example/v1" };
    const read = imported(
      results([simulation("a")], undefined, { agent_info: { implementation: "llm_agent", llm_args } }),
    );
    expect(read.agent.args).toEqual({ temperature: 0, api_base: "https://models.example/v1" });
    expect(JSON.stringify(read)).not.toContain("hush");
  });

  it("match a judge's verdicts by wording, and by position only when none is missing (F6)", () => {
    const answers = (...verdicts: [string, boolean][]) => {
      const nl_assertions = verdicts.map(([nl_assertion, met]) => ({ nl_assertion, met, justification: "" }));
      const file = results(
        [simulation("a", { reward_info: { reward: 1, nl_assertions } })],
        [tau2Task("0", { nl_assertions: ["A", "B"] })],
      );
      return [...(imported(file).episodes[0]?.rulings.answers ?? [])].map(
        ([statement, { answer }]) => `${statement} ${answer}`,
      );
    };
    expect(answers(["B", false], ["A", true])).toEqual(["A yes", "B no"]);
    expect(answers(["A", true], ["B, reworded", false])).toEqual(["A yes", "B no"]);
    expect(answers(["B, reworded", true])).toEqual([]);
    expect(answers(["A", true], ["A", true])).toEqual(["A yes"]);
  });
});

describe("τ-bench results", () => {
  it("carry their recorded rewards, and count a crash as a failure", () => {
    const crash = { task_id: 3, trial: 1, reward: 0, traj: [], info: { error: "boom", traceback: "" } };
    const { episodes, source, trials, policy } = imported([crash, tau1Entry(3, 0, 1)]);
    expect({ trials, policy }).toEqual({ trials: 2, policy: "Loans may be renewed." });
    expect(source).toMatchObject({ replayable: false, tasks: [{ id: "3", scenario: "Keep Tides." }] });
    expect(episodes.map(({ episode, recorded }) => [episode.stop.outcome, recorded.passed])).toEqual([
      ["failed", false],
      ["graded", true],
    ]);
    expect(episodes[1]?.episode.messages[2]).toMatchObject({ role: "tool", name: "renew_loan", error: true });
  });
});

describe("a bad file", () => {
  const withFirst = (fields: JsonObject) => results([simulation("a", fields)]);
  const text = JSON.stringify(TWO, null, 2);

  it.each<[string, Json | Uint8Array, RegExp]>([
    ["empty", "", /the file is empty/],
    ["truncated", text.slice(0, 900), /truncated/],
    ["truncated inside its gzip", gzipSync(text).subarray(0, 200), /cut short/],
    ["plain text", "id,reward\n1,0\n", /not a JSON file/],
    ["JSON Lines", '{"a":1}\n{"a":2}\n', /JSON Lines/],
    ["other JSON", { name: "a-package" }, /not a results file/],
    ["a list of tasks", [tau2Task("0")], /not a results file: it is a list/],
    ["without simulations", results([]), /no simulations/],
    ["without its simulations' files", { ...results([]), simulation_index: [{ id: "a" }] }, /"a", have no file/],
    ["about an unknown task", withFirst({ task_id: "9" }), /simulations\[0\]\.task_id: there is no task "9"/],
    [
      "with an unknown ending",
      withFirst({ termination_reason: "bored" }),
      /termination_reason: "bored" is not allowed/,
    ],
    [
      "with a stray tool result",
      withFirst({ messages: [{ role: "tool", id: "c" }] }),
      /messages\[0\]: expected a tool call/,
    ],
    ["of a voice run", withFirst({ ticks: [{}], messages: null }), /voice run/],
  ])("names the cause when it is %s", (_, content, message) => {
    expect(() => imported(content)).toThrow(InputError);
    expect(() => imported(content)).toThrow(message);
  });

  it("gives a result or an InputError however it is mangled", () => {
    const file = resultsFile("");
    const outcomes = new Set<string>();
    const replaceNth = (original: Json, target: number, replacement: unknown) => {
      let seen = 0;
      return JSON.stringify(original, (_, value) => (seen++ === target ? replacement : value)) ?? "";
    };
    const original = fc.constantFrom<Json>(TWO, [tau1Entry(0, 0, 1), tau1Entry(0, 1, 0)]);
    const mangled = fc.oneof(
      {
        weight: 4,
        arbitrary: fc
          .tuple(original, fc.nat(130), fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }))
          .map((parts) => replaceNth(...parts)),
      },
      fc
        .tuple(fc.nat(text.length), fc.nat(40), fc.string())
        .map(([at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut)),
    );
    fc.assert(
      fc.property(mangled, (content) => {
        writeFileSync(file, content);
        try {
          expect(readWhole(file).episodes).not.toHaveLength(0);
          outcomes.add("read");
        } catch (error) {
          expect(error).toBeInstanceOf(InputError);
          outcomes.add("refused");
        }
      }),
      { seed: 2, numRuns: 1500 },
    );
    expect([...outcomes].sort()).toEqual(["read", "refused"]);
  });
});
