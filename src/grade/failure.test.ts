import { eq } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { type Domain, defineFunction, defineTool, type Reply, run, type TaskInput, ToolError } from "tausim";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { scratch } from "../../test/support/cli.js";
import { play, saying } from "../../test/support/shop.js";
import { loadDataset } from "../load/dataset.js";
import { prepareTask } from "../sim/prepared-task.js";
import { checkTitle } from "./wording.js";

const rooms = sqliteTable("rooms", { id: text().primaryKey(), status: text().notNull(), extras: text().notNull() });
const tills = sqliteTable("tills", { id: text().primaryKey(), cash: integer().notNull() });
const notes = sqliteTable("notes", { id: text().primaryKey(), words: text().notNull() });

const room = (db: Parameters<Domain["tools"][0]["run"]>[1]["db"], id: string) =>
  db.select().from(rooms).where(eq(rooms.id, id)).get();
const write = { description: "For tests.", effect: "write" } as const;
const tools = [
  defineTool({
    ...write,
    name: "release",
    input: z.strictObject({ room: z.string(), till: z.string(), extras: z.array(z.string()).default([]) }),
    run({ room: id, till, extras }, { db }) {
      if (room(db, id)?.status !== "held") throw new ToolError("That room is not held.");
      const { cash } = db.select().from(tills).where(eq(tills.id, till)).get()!;
      db.update(rooms).set({ status: "free", extras: extras.toSorted().join() }).where(eq(rooms.id, id)).run();
      db.update(tills)
        .set({ cash: cash - 10 })
        .where(eq(tills.id, till))
        .run();
    },
  }),
  defineTool({
    ...write,
    name: "note",
    input: z.strictObject({ words: z.string() }),
    run: ({ words }, { db, nextId }) =>
      void db
        .insert(notes)
        .values({ id: `n${nextId()}`, words })
        .run(),
  }),
  defineTool({
    ...write,
    name: "look",
    effect: "read",
    input: z.strictObject({ room: z.string() }),
    run: () => "Fine.",
  }),
  defineTool({ ...write, name: "hand_over", effect: "handoff", input: z.strictObject({}), run: () => "Passed on." }),
];
const isHeld = defineFunction({
  name: "is_held",
  input: z.strictObject({ room: z.string() }),
  run: ({ room: id }, { db }) => room(db, id)?.status === "held",
});

const inn = (task: Partial<TaskInput>): Domain => ({
  name: "inn",
  schema: { rooms, tills, notes },
  tools,
  assertions: [isHeld],
  generatedIds: [notes.id],
  policy: "Be kind.",
  seed: {
    rooms: ["r1", "r2", "r3"].map((id) => ({ id, status: "held", extras: "" })),
    tills: ["front", "back"].map((id) => ({ id, cash: 100 })),
  },
  tasks: [{ id: "t", scenario: "You are leaving.", ...task }],
});

const release = (room: string, till = "front", extras: string[] = []) => ({
  tool: "release",
  arguments: { room, till, extras },
});
const note = (words: string) => ({ tool: "note", arguments: { words } });
type Step = Reply | { tool: string; arguments?: object };

/** The greeting and the customer's hello come first, so the agent's calls are messages 2, 4, 6 and so on. */
async function graded(task: Partial<TaskInput>, ...steps: Step[]) {
  const dataset = await loadDataset({ domain: inn(task) });
  const replies = steps.map((step) =>
    typeof step === "object" && "tool" in step
      ? { toolCalls: [{ name: step.tool, arguments: JSON.stringify(step.arguments ?? {}) }] }
      : step,
  );
  return play(prepareTask(dataset, dataset.tasks[0]!), saying(...replies, "Goodbye."));
}

describe("the first wrong step", () => {
  const both = { actions: [release("r1"), release("r2")] };

  test.each<[string, Partial<TaskInput>, Step[], string, number | null, string]>([
    [
      "another till, after a right call on the same table",
      both,
      [release("r1"), release("r2", "back")],
      "wrong_argument",
      4,
      'till is "back", and should be "front"',
    ],
    ["another room", both, [release("r3"), release("r2")], "wrong_record", 2, 'room is "r3", and should be "r1"'],
    [
      "one write too many, on a till that right calls share",
      both,
      [release("r1"), release("r2"), release("r3")],
      "extra_write",
      6,
      "no part of the solution",
    ],
    [
      "a write left out, on a till that a right call shares",
      both,
      [release("r1")],
      "missed_write",
      null,
      'release(room: "r2"',
    ],
    [
      "the same, where the right call lists its items in another order",
      { actions: [release("r1", "front", ["a", "b"]), release("r2")] },
      [release("r1", "front", ["b", "a"])],
      "missed_write",
      null,
      "never came",
    ],
    [
      "a try that the tool refused",
      { actions: [release("r1")] },
      [release("r9")],
      "missed_write",
      2,
      "That room is not held",
    ],
    [
      "a new row whose id came out differently",
      { actions: [note("a"), note("b")] },
      [note("c"), note("a")],
      "wrong_argument",
      2,
      'words is "c", and should be "b"',
    ],
    ["a banned call", { forbiddenCalls: [{ tool: "release" }] }, [note("x"), release("r1")], "extra_write", 2, "note("],
    [
      "a banned call alone",
      { forbiddenCalls: [{ tool: "release" }] },
      [release("r1")],
      "forbidden_action",
      2,
      "called release()",
    ],
    ["an early hand-over", both, [release("r1"), { tool: "hand_over" }], "gave_up", 4, "never came"],
    ["a refusal", both, ["I cannot release rooms."], "gave_up", 2, "never came"],
    [
      "a look-up left out",
      { requiredCalls: [{ tool: "look", arguments: { room: "r1" } }] },
      [],
      "missed_call",
      null,
      "never came",
    ],
    [
      "a value left unsaid",
      { outputs: [{ type: "id", value: "r77" }] },
      [],
      "missing_output",
      null,
      'did not say "r77"',
    ],
    [
      "an assertion that a write broke",
      { advisory: ["state"], assertions: [{ name: "is_held", arguments: { room: "r2" } }] },
      [release("r1"), release("r2")],
      "extra_write",
      4,
      "does not hold",
    ],
    ["a loop", both, Array(6).fill({ tool: "look", arguments: { room: "r1" } }), "loop", 4, "5 times"],
    ["an empty reply", both, [""], "malformed_reply", null, "neither text"],
  ])("%s", async (_, task, steps, kind, message, detail) => {
    expect((await graded(task, ...steps)).failure).toEqual({
      party: "agent",
      kind,
      message,
      detail: expect.stringContaining(detail),
    });
  });

  test("state evidence names only the call that wrote the differing field", async () => {
    expect((await graded(both, release("r1"), release("r2", "back"))).checks[0]!.messages).toEqual([4]);
  });

  test("a required call that was made with other arguments shows how they differ", async () => {
    const { checks } = await graded(
      { requiredCalls: [{ tool: "look", arguments: { room: "r1" } }] },
      { tool: "look", arguments: { room: "r2" } },
    );
    expect(checks[1]).toMatchObject({
      name: 'calls look(room: "r1")',
      messages: [2],
      detail: expect.stringContaining('room is "r2", and should be "r1"'),
    });
    expect(checkTitle(checks[1]!)).toBe('did not call look(room: "r1")');
  });

  test("a pass has none", async () => {
    expect(await graded(both, release("r2"), release("r1"))).not.toHaveProperty("failure");
  });
});

describe("a task whose solution fails", () => {
  const broken = { actions: [release("r9")] };

  test("takes the blame for a state that differs", async () => {
    expect((await graded(broken, release("r1"))).failure).toMatchObject({
      party: "task",
      kind: "broken_solution",
      message: 2,
    });
  });

  test("but not for the agent's breakdown", async () => {
    expect((await graded(broken, "")).failure).toMatchObject({ party: "agent" });
  });

  const path = scratch();
  test.each([
    [broken, 1],
    [{ actions: [release("r1")], assertions: [{ name: "is_held", arguments: { room: "r1" } }] }, 1],
    [{ actions: [release("r1")] }, 0],
  ])("is warned of before the run: %j", async (task, count) => {
    const warnings: string[] = [];
    await run({ domain: inn(task), agent: "idle", saveTo: path() }, { onWarning: (text) => warnings.push(text) });
    expect(warnings.filter((text) => text.includes("The solution fails in 1 task (t)"))).toHaveLength(count);
  });
});

describe("progress", () => {
  const task: Partial<TaskInput> = {
    actions: [release("r1"), release("r2")],
    outputs: ["r77", "r88"].map((value) => ({ type: "id", value })),
    forbiddenCalls: [{ tool: "hand_over" }],
    assertions: [{ name: "is_held", arguments: { room: "r3" } }],
  };
  const all = [release("r1"), release("r2")];
  const told = "Your codes are r77 and r88.";

  test.each<[string, Step[], number]>([
    ["idling", [], 0],
    ["only harm", [release("r3")], 0],
    ["one of four things", [release("r1")], 0.25],
    ["a right write and a wrong one", [release("r1"), release("r2", "back")], 0.125],
    ["both writes", all, 0.5],
    ["everything, and a stray write", [...all, note("x"), told], 0.875],
    ["everything", [...all, told], 1],
  ])("%s", async (_, steps, progress) => {
    expect((await graded(task, ...steps)).progress).toBe(progress);
  });
});

test("a verdict lists every cause once, with the expected and actual arguments", async () => {
  const [right, wrong, omitted] = [release("r1"), release("r1", "back"), release("r2")];
  const task = { actions: [right, omitted], requiredCalls: [right], outputs: [{ type: "id" as const, value: "r77" }] };
  const { causes } = await graded(task, wrong, note("x"));
  expect(causes?.map(({ kind, message, call }) => [kind, message, call])).toEqual([
    ["wrong_argument", 2, { tool: "release", expected: right.arguments, actual: wrong.arguments }],
    ["extra_write", 4, undefined],
    ["missed_write", null, { tool: "release", expected: omitted.arguments }],
    ["missing_output", null, undefined],
  ]);
});

test("where assertions alone decide, every write that was left out is a cause", async () => {
  const actions = [release("r1"), release("r2"), release("r3")];
  const assertions = [{ name: "is_held", arguments: { room: "r3" }, expected: false }];
  const { causes } = await graded({ actions, assertions, advisory: ["state"] }, release("r2"));
  expect(causes?.map(({ call }) => call?.expected.room)).toEqual(["r1", "r3"]);
});

describe("endings", () => {
  test.each<[string, Step[], string]>([
    ["a refusal", ["I'm not able to release that room."], "agent_cannot_help"],
    ["a warning about a write just made", [release("r1"), "It is released, and cannot be held again."], "goal_met"],
    ["an answer", ["Breakfast is at 8."], "goal_met"],
  ])("a customer who leaves after %s", async (_, steps, reason) => {
    expect((await graded({}, ...steps)).stop.reason).toBe(reason);
  });

  test("writes that each change the state are no loop, though they look alike", async () => {
    const five = Array(5).fill(note("Same words."));
    expect((await graded({ actions: five }, ...five)).status).toBe("passed");
  });
});
