import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { scratch } from "../../test/support/cli.js";
import { fileWith } from "../../test/support/folders.js";
import { recordsIn } from "../../test/support/run-records.js";
import { jsonFolder, LIBRARY, libraryCheckout, RENEW, tau2Task } from "../../test/support/tau2-files.js";
import type { Json } from "../base/json.js";
import { loadDataset, readTasks } from "../load/dataset.js";
import { run } from "../run/run.js";

const path = scratch();
const taskFile = (content: Json) => fileWith("mine.json", JSON.stringify(content));
const read = async (file: string, tau2Data?: string) =>
  readTasks(file, await loadDataset({ domain: LIBRARY, tau2Data }));

const DUNES = tau2Task(
  "dunes",
  { actions: [{ ...RENEW, arguments: { title: "Dunes" } }] },
  {
    initial_state: {
      initialization_data: { agent_data: { members: { m1: { loans: [{ title: "Dunes", renewals: 3 }] } } } },
    },
  },
);

describe("--tasks in τ²-bench's form", () => {
  it("plays on τ²-bench's data, with its initial data", async () => {
    const tasks = taskFile([tau2Task("tides"), DUNES]);
    const summary = await run({
      domain: LIBRARY,
      tau2Data: libraryCheckout(),
      tasks,
      agent: "oracle",
      saveTo: path(),
    });
    expect(summary).toMatchObject({ graded: 2, passed: 2 });
    const dunes = (await recordsIn(summary.run)).find(({ taskId }) => taskId === "dunes");
    expect(dunes?.messages.find(({ role }) => role === "tool")?.content).toContain('"renewals":4');
  });

  it.each([
    ["wrapped.json", JSON.stringify({ tasks: [tau2Task("a")] })],
    ["single.json", JSON.stringify(tau2Task("a"))],
    ["marked.json", `\ufeff// Mine\r\n[${JSON.stringify(tau2Task("a"))},]`],
    ["list.yaml", stringify([tau2Task("a")])],
    ["lines.jsonl", `${JSON.stringify(tau2Task("a"))}\n`],
  ])("reads %s like a plain list, also on a domain's own rows", async (name, text) => {
    const plain = await read(taskFile([tau2Task("a")]));
    expect(plain).toMatchObject([{ id: "a", splits: ["base"], actions: [{ tool: "renew_loan" }] }]);
    expect(await read(fileWith(name, text))).toEqual(plain);
  });

  it("takes its splits from the file beside it", async () => {
    const folder = jsonFolder({ "mine.json": [tau2Task("a"), tau2Task("b")], "split_mine.json": { test: ["b"] } });
    expect((await read(join(folder, "mine.json"))).map(({ splits }) => splits)).toEqual([[], ["test"]]);
  });

  it("names a mistyped argument of a set-up step and of an assertion", async () => {
    const call = (func_name: string, args: Json) => [{ env_type: "user", func_name, arguments: args }];
    const task = tau2Task(
      "a",
      { env_assertions: call("assert_internet_speed", { expected_speed: "200" }) },
      { initial_state: { initialization_actions: call("set_user_info", { name: "Ada" }) } },
    );
    await expect(readTasks(taskFile([task]), await loadDataset({ domain: "telecom" }))).rejects.toThrow(
      /initialization_actions\[0\]\.arguments\.phone_number: missing.*env_assertions\[0\]\.arguments\.expected_speed/s,
    );
  });

  it("is not mistaken for one of ours that has the word in it", async () => {
    const ours = taskFile([{ id: "a", metadata: { user_scenario: "kept" }, scenario: "Chat." }]);
    expect(await read(ours)).toMatchObject([{ scenario: "Chat." }]);
  });

  it.each<[string, Json, RegExp]>([
    [
      "a misspelt tool",
      tau2Task("a", { actions: [{ ...RENEW, name: "renew_lone" }] }),
      /actions\[0\]\.name.*\n.*"renew_loan"/,
    ],
    ["rows that the domain lacks", { ...DUNES, initial_state: null }, /Nobody has Dunes.*\n.*--tau2-data/],
    ["initial data without τ²-bench's", DUNES, /initialization_data.*\n.*--tau2-data/],
    ["a database of its own", { ...DUNES, db_path: "a.json" }, /tasks\[1\]\.db_path: this names a database/],
    ["a task in our form", { id: "a", scenario: "Chat." }, /tasks\[1\]\.user_scenario: missing/],
    ["an exported task of ours", { ...tau2Task("a"), tausim: {} }, /as an export writes them/],
  ])("refuses %s", async (_, task, message) => {
    await expect(read(taskFile([tau2Task("fine"), task]))).rejects.toThrow(message);
  });
});
