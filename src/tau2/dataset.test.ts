import { join } from "node:path";
import { describe, expect, it } from "vitest";
import library from "../../test/fixtures/tau2-library/domain.js";
import { jsonFolder, libraryCheckout, RENEW, said, tau2Task } from "../../test/support/tau2-files.js";
import type { JsonObject } from "../base/json.js";
import type { Dataset } from "../env/dataset.js";
import type { Task } from "../env/task.js";
import { loadTau2Dataset } from "./dataset.js";

const load = (dir: string) => loadTau2Dataset(library, "library", dir);

async function loadTask(original: JsonObject): Promise<{ task: Task; dataset: Dataset }> {
  const dataset = await load(libraryCheckout({ "tasks.json": [original] }));
  const [task] = dataset.tasks;
  if (!task) throw new Error("no task was loaded");
  return { task, dataset };
}

function rowsAtStart({ task, dataset: { world } }: { task: Task; dataset: Dataset }) {
  return world.inspect(world.start(task.setup), "the test", ({ db }) =>
    Object.fromEntries(Object.entries(library.schema).map(([key, table]) => [key, db.select().from(table).all()])),
  );
}

describe("a data folder", () => {
  it("loads alike from a checkout and from its data folder", async () => {
    const checkout = libraryCheckout();
    const dataset = await load(checkout);
    expect(dataset).toMatchObject({
      protocol: "tau2",
      policy: "Loans may be renewed.",
      guidelines: { plain: "Play the member.", withTools: "Play the member, who has a card." },
      budgets: { classes: [{ name: "default", maxSteps: 200, maxErrors: 10 }] },
    });
    expect((await load(join(checkout, "data"))).fingerprint).toBe(dataset.fingerprint);
    expect((await load(libraryCheckout({ "policy.md": "Never renew." }))).fingerprint).not.toBe(dataset.fingerprint);
  });

  it("reads TOML's own times as text", async () => {
    expect(rowsAtStart(await loadTask(tau2Task("0"))).cards).toEqual([
      { id: 1, frozen: false, issued: "2024-01-05T09:30:00" },
    ]);
  });

  it("takes splits from their file, and without one puts every task in base", async () => {
    const tasks = { "tasks.json": { tasks: [tau2Task("0"), tau2Task("1")] } };
    const splitsIn = async (dir: string) => (await load(dir)).tasks.map(({ splits }) => splits);
    expect(await splitsIn(libraryCheckout(tasks))).toEqual([["base"], ["base"]]);
    const splits = { "split_tasks.json": { base: ["1"], full: ["1", "0"] } };
    expect(await splitsIn(libraryCheckout({ ...tasks, ...splits }))).toEqual([["full"], ["base", "full"]]);
  });

  it.each([
    ["a missing folder", () => join(jsonFolder({}), "absent"), /no such folder/],
    ["an unrelated folder", () => jsonFolder({ "notes.txt": "hi" }), /not τ²-bench's data.*\n.*--tau2-data/],
    [
      "another domain's folder",
      () => jsonFolder({ "tau2/domains/museum/db.json": {} }),
      /no folder for the domain "library"/,
    ],
    ["a missing store", () => libraryCheckout({ "db.json": undefined }), /db\.json: no such file/],
    [
      "a store of another shape",
      () => libraryCheckout({ "db.json": { members: [1] } }),
      /db\.json: the store does not have the shape/,
    ],
    [
      "a numeric task id",
      () => libraryCheckout({ "tasks.json": [{ ...tau2Task("0"), id: 0 }] }),
      /tasks\[0\]\.id: expected text/,
    ],
    [
      "a repeated task id",
      () => libraryCheckout({ "tasks.json": [tau2Task("0"), tau2Task("0")] }),
      /"0" is used twice/,
    ],
    [
      "an unknown assertion",
      () =>
        libraryCheckout({
          "tasks.json": [tau2Task("0", { env_assertions: [{ func_name: "card_is_frozn", arguments: {} }] })],
        }),
      /no function "card_is_frozn"\n.*"card_is_frozen"/,
    ],
  ])("names the cause for %s", async (_, folder, message) => {
    await expect(load(folder())).rejects.toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
  });
});

describe("a task", () => {
  it("has its scenario as labelled text, indented by level", async () => {
    const instructions = {
      domain: "library",
      reason_for_call: "Renew.\nBe quick.",
      known_info: null,
      task_instructions: "Insist.",
    };
    const { task } = await loadTask(tau2Task("0", null, { user_scenario: { persona: "Shy.", instructions } }));
    expect(task.scenario).toBe(
      "Persona:\n\tShy.\nInstructions:\n\tDomain: library\n\tReason for call:\n\t\tRenew.\n\t\tBe quick.\n\tTask instructions:\n\t\tInsist.",
    );
  });

  it("keeps every criterion, counts those in its basis, and asks a judge only then", async () => {
    const criteria = {
      actions: [{ ...RENEW, compare_args: [] }],
      communicate_info: ["21"],
      nl_assertions: ["It is polite."],
    };
    const { task } = await loadTask(tau2Task("0", criteria));
    expect(task).toMatchObject({
      actions: [{ tool: "renew_loan", arguments: { title: "Tides" } }],
      requiredCalls: [{ tool: "renew_loan", compare: [] }],
      outputs: [{ type: "substring", value: "21" }],
      questions: [],
      advisory: ["assertion", "required_call", "question"],
      metadata: { tau2: tau2Task("0", criteria) },
    });
    const judged = await loadTask(tau2Task("0", { ...criteria, reward_basis: ["NL_ASSERTION"] }));
    expect(judged.task.questions).toEqual([{ question: "It is polite.", answer: "yes" }]);
  });

  it("checks the state for an empty list of actions, but not for none", async () => {
    expect((await loadTask(tau2Task("0", { actions: [] }))).task.advisory).not.toContain("state");
    expect((await loadTask(tau2Task("0", { actions: null }))).task.advisory).toContain("state");
  });

  it("offers the user no tools when it names an unknown one", async () => {
    const offered = async (user_tools: string[] | null) =>
      (await loadTask(tau2Task("0", null, { user_tools }))).task.userTools;
    expect(await offered(null)).toBeUndefined();
    expect(await offered(["freeze_card"])).toEqual(["freeze_card"]);
    expect(await offered(["freeze_card", "melt_card"])).toEqual([]);
  });

  it("starts from its data merged into each store (T11), then its actions, then its history", async () => {
    const initial_state = {
      initialization_data: {
        agent_data: { members: { m1: { loans: [{ title: "Dunes", renewals: 2 }] }, m2: { name: "Olu", loans: [] } } },
        user_data: { card: { frozen: true } },
      },
      initialization_actions: [{ env_type: "assistant", func_name: "renew_loan", arguments: { title: "Dunes" } }],
      message_history: [said("assistant", "Hello."), said("user", "It is me again.")],
    };
    const loaded = await loadTask(tau2Task("0", null, { initial_state }));
    expect(rowsAtStart(loaded)).toEqual({
      members: [
        { id: "m1", name: "Ines", note: null },
        { id: "m2", name: "Olu", note: null },
      ],
      loans: [{ title: "Dunes", member: "m1", renewals: 3 }],
      cards: [{ id: 1, frozen: true, issued: "2024-01-05T09:30:00" }],
    });
    expect(loaded.task.history).toEqual([
      { role: "agent", content: "Hello." },
      { role: "user", content: "It is me again." },
    ]);
  });
});
