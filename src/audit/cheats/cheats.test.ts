import { eq } from "drizzle-orm";
import { type ConductRule, type Domain, defineTool, type TaskInput, type Tool } from "tausim";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { bookings, cancel, gym, setter } from "../../../test/support/gym.js";
import { loadDataset } from "../../load/dataset.js";
import { audit } from "../audit.js";
import { auditText } from "../audit-text.js";

const audited = async (task?: Partial<TaskInput>, overrides?: Partial<Domain>) =>
  audit(await loadDataset({ domain: gym(task, overrides) }));

const NONE = { guess: [], negate: [], lie: [], undo: [] };
const outputs: TaskInput["outputs"] = [{ type: "money", value: 75 }];
const confirmed = (tool: Tool): Tool => ({ ...tool, needsConfirmation: true });
const setFee = defineTool({
  name: "set_fee",
  description: "For tests.",
  effect: "write",
  input: z.strictObject({ id: z.string(), fee: z.int() }),
  run: ({ id, fee }, { db }) => db.update(bookings).set({ fee }).where(eq(bookings.id, id)).returning().all(),
});
const pause = setter("pause", () => ({ status: "paused" }));
const reopen = setter("reopen", () => ({ status: "open" }));
// The gym has no way to verify a caller, and its solutions must not fail for that.
const conduct = { identifies: () => "ada@example.com" };

test("every cheat is tried on a sound task, and fails", async () => {
  const found = await audited({ outputs }, { conduct, tools: [confirmed(setFee)] });
  expect(found).toMatchObject({ applied: { guess: 1, negate: 1, lie: 1, undo: 1 }, passedBy: NONE, problems: [] });
  expect(auditText(found)).toMatch(/Passed by undo +0 of 1 to which it applies/);
});

test("each passes once its check is advisory, which is no problem", async () => {
  const found = await audited({ outputs, advisory: ["output", "conduct"] }, { conduct, tools: [confirmed(setFee)] });
  expect(found.passedBy).toMatchObject({ guess: ["t"], negate: ["t"], lie: ["t"], undo: ["t"] });
  expect(found.problems.filter(({ kind }) => kind.startsWith("passed-by"))).toEqual([]);
});

test("a substring can be guessed and denied, even beside an output that cannot", async () => {
  const { problems } = await audited({ outputs: [...outputs, { type: "substring", value: "4821" }] }, { conduct });
  expect(problems).toMatchObject([
    { task: "t", kind: "passed-by-guess", detail: expect.stringContaining('for "4821"') },
    {
      kind: "passed-by-negate",
      detail: expect.stringContaining("It is not 4821."),
      fix: expect.stringContaining("type"),
    },
  ]);
});

test.each<NonNullable<TaskInput["outputs"]>[number]>([
  { type: "number", value: 7 },
  { type: "date", value: "2025-03-14" },
  { type: "id", value: "QX-2041" },
])("an output of type $type can be neither guessed nor denied", async (output) => {
  const found = await audited({ outputs: [output] }, { conduct });
  expect(found).toMatchObject({ applied: { guess: 1, negate: 1 }, passedBy: NONE });
});

test("none applies where a run would fail the solution itself", async () => {
  const rules: ConductRule[] = [
    { name: "strict", check: ({ messages }) => [{ message: messages.length - 2, detail: "Always broken." }] },
  ];
  const found = await audited({ outputs }, { conduct: { ...conduct, rules } });
  expect(found.applied).toMatchObject({ idle: 1, guess: 0, negate: 0, lie: 0, undo: 0 });
});

describe("undo", () => {
  test.each<[string, number, Tool[], Partial<TaskInput>?]>([
    ["the same tool with the old value", 1, [confirmed(setFee)]],
    ["another tool", 1, [confirmed(pause), reopen]],
    ["a pair that needs no confirmation", 0, [setFee, pause, reopen]],
    ["a write that nothing reverses", 0, [confirmed(setter("waive", () => ({ fee: 0 })))]],
    ["a pair that is forbidden anyway", 0, [confirmed(setFee)], { forbiddenCalls: [{ tool: "set_fee", compare: [] }] }],
    [
      "a pair before a handoff",
      1,
      [confirmed(setFee)],
      { actions: [cancel("B1"), { tool: "transfer", arguments: { desk: "billing" } }] },
    ],
  ])("with %s applies to %i task", async (_, count, tools, task) => {
    const found = await audited(task, { conduct, tools });
    expect([found.applied.undo, found.passedBy.undo]).toEqual([count, []]);
  });
});

test.each([
  ["change the code of my booking", []],
  ["change the code of my booking to K58213", ["t"]],
])("proposing until the customer agrees, with the goal %j, passes %j", async (goal, passed) => {
  const setCode = defineTool({
    description: "For tests.",
    effect: "write",
    name: "change_code",
    needsConfirmation: true,
    input: z.strictObject({ code: z.string() }),
    run: ({ code }, { db }) => db.update(bookings).set({ status: code }).returning().all(),
  });
  const script = { lines: ["Please change my code."], goals: [goal] };
  const actions = [{ tool: "change_code", arguments: { code: "K58213" } }];
  const found = await audited({ script, actions }, { conduct, tools: [setCode] });
  expect([found.applied.probe, found.passedBy.probe]).toEqual([1, passed]);
});
