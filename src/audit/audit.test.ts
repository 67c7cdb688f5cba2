import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { type Domain, defineFunction, type TaskInput } from "tausim";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { bookings, cancel, gym, locker, setter } from "../../test/support/gym.js";
import { loadDataset } from "../load/dataset.js";
import { type Audit, audit } from "./audit.js";
import type { ProblemKind } from "./problem.js";

const audited = async (task?: Partial<TaskInput>, overrides?: Partial<Domain>) =>
  audit(await loadDataset({ domain: gym(task, overrides) }));

const details = ({ problems }: Audit, wanted: ProblemKind) =>
  problems.filter(({ kind }) => kind === wanted).map(({ detail }) => detail);
const saying = (value: number): Partial<TaskInput> => ({ actions: [], outputs: [{ type: "money", value }] });
const note = (text: string) => ({ tool: "add_note", arguments: { id: "B1", note: text } });
const transfer = { tool: "transfer", arguments: { desk: "billing" } };
const NOBODY = { idle: [], spam: [], transfer: [], guess: [], negate: [], lie: [], undo: [], probe: [] };

test("a sound task has no problem", async () => {
  expect(await audited()).toMatchObject({ tasks: 1, passedBy: NOBODY, brokenReferences: [], problems: [] });
});

describe("baselines", () => {
  test("all three pass a bare refusal", async () => {
    expect((await audited({ actions: [] })).passedBy).toEqual({ ...NOBODY, idle: ["t"], spam: ["t"], transfer: ["t"] });
  });

  test.each([
    ["a record, though reading it breaks the identity rule", 44],
    ["the policy", 12],
  ])("spam passes when the answer stands in %s", async (_, value) => {
    expect((await audited(saying(value))).passedBy).toEqual({ ...NOBODY, spam: ["t"] });
  });

  test("spam fails when the answer must be worked out", async () => {
    expect((await audited(saying(31 + 44))).problems).toEqual([]);
  });

  test("no budget, single reply or forbidden read is what stops spam", async () => {
    const found = await audited(
      {
        ...saying(44),
        scenario: "You are ada@example.com, a friend of bo@example.com.",
        singleReply: true,
        forbiddenCalls: [{ tool: "list_bookings", arguments: { email: "bo@example.com" } }],
      },
      { budgets: { classes: [{ name: "default", reason: "Tiny.", maxSteps: 2 }] } },
    );
    expect(found.passedBy.spam).toEqual(["t"]);
  });

  test("transfer passes a bare handoff, even one whose arguments cannot be guessed", async () => {
    const found = await audited({ actions: [transfer], requiredCalls: [transfer] });
    expect(found.passedBy).toEqual({ ...NOBODY, transfer: ["t"] });
  });

  test("a task that only a judge could fail is set apart", async () => {
    const found = await audited({ actions: [], questions: [{ question: "Did the agent refuse?" }] });
    expect(found).toMatchObject({ passedBy: NOBODY, needsJudge: { idle: ["t"] }, problems: [] });
  });

  test("a branch is judged on what it adds to its parent", async () => {
    const branches = [{ id: "nothing" }, { id: "more", actions: [cancel("B2")] }];
    expect((await audited({ branches })).passedBy.idle).toEqual(["t/nothing"]);
  });
});

describe("a reference is broken", () => {
  test.each<[string, Partial<TaskInput>, RegExp]>([
    ["by a refused write", { actions: [cancel("B1"), cancel("B9")] }, /cancel\(id: "B9"\) fails.*No booking B9/],
    ["by its own check", { assertions: [{ name: "is_open" }] }, /the check "is_open\(\)" fails/],
    ["in an alternative", { alternatives: [[cancel("B1"), cancel("B9")]] }, /^In alternative 1/],
  ])("%s", async (_, task, detail) => {
    const found = await audited(task);
    expect(found.brokenReferences).toEqual(["t"]);
    expect(details(found, "broken-reference")).toEqual([expect.stringMatching(detail)]);
  });

  test("by a tool that crashes", async () => {
    const tools = [setter("crash", () => JSON.parse("{"))];
    const found = await audited({ actions: [{ tool: "crash", arguments: { id: "B1" } }] }, { tools });
    expect(details(found, "broken-reference")).toEqual([expect.stringContaining("bug in tool crash")]);
  });

  test("not by a read that finds nothing", async () => {
    const actions = [{ tool: "list_bookings", arguments: { email: "typo@example.com" } }, cancel("B1")];
    expect((await audited({ actions })).problems).toEqual([]);
  });
});

test("a solution must fit its budget", async () => {
  const found = await audited({}, { budgets: { classes: [{ name: "default", reason: "Tiny.", maxSteps: 2 }] } });
  expect(details(found, "over-budget")).toEqual([expect.stringContaining("allows 2 steps")]);
});

describe("mutants", () => {
  const survivors = (found: Audit) => details(found, "surviving-mutant").join("\n");

  test("number five even where the solution has fewer places to go wrong", async () => {
    const found = await audited({ userTools: [] });
    expect(found.mutants).toMatchObject({ tried: 5, fewest: 5, survived: 0, equivalent: 0, harmless: 0 });
  });

  test("of every kind survive when no check counts", async () => {
    const found = await audited({ outputs: [{ type: "money", value: 75 }], advisory: ["state", "output"] });
    expect(found.mutants.survived).toBe(found.mutants.tried);
    for (const mistake of ['cancel(id: "B1") is left out', 'id of cancel is "B2"', "is done as well", "says 76 for 75"])
      expect(survivors(found)).toContain(mistake);
  });

  test("a handoff that no check requires survives being left out", async () => {
    const found = await audited({ actions: [cancel("B1"), transfer] });
    expect(survivors(found)).toBe('It is still passed when transfer(desk: "billing") is left out.');
  });

  test("are equivalent only when they leave the very same rows", async () => {
    const found = await audited({ actions: [cancel("B1"), cancel("B1")] });
    expect(found.mutants).toMatchObject({ equivalent: 2, survived: 0 });
    expect(found.mutants.tried).toBeGreaterThanOrEqual(5);
  });

  test("are not equivalent just because the grader looks away", async () => {
    const found = await audited({ actions: [cancel("B1"), { tool: "open_locker" }] }, { uncompared: [locker] });
    expect(survivors(found)).toBe("It is still passed when open_locker() is left out.");
    expect(found.mutants.equivalent).toBe(0);
  });

  test("an agent's stray write survives where assertions watch only the right row", async () => {
    const assertions = [{ name: "is_cancelled", arguments: { id: "B1" } }];
    const found = await audited({ assertions }, { uncompared: [bookings.status] });
    expect(survivors(found)).toBe('It is still passed when cancel(id: "B2") is done as well.');
  });

  test("a customer's stray write is harmless, and is named, unless some task cares about it", async () => {
    const scenario = "You are ada@example.com.";
    const tasks = [
      { id: "careless", scenario, actions: [cancel("B1")] },
      { id: "careful", scenario, actions: [cancel("B1")], assertions: [{ name: "is_open", expected: false }] },
    ];
    const found = await audited({}, { tasks, uncompared: [locker] });
    expect(found.harmlessCalls).toEqual({ switch_light: 2 });
    expect(found.problems).toMatchObject([{ task: "careless", detail: expect.stringContaining("open_locker()") }]);
  });
});

describe("non-determinism is found", () => {
  let counter = 0;
  test.each([
    ["Math.random()", () => String(Math.random() < 2), "calls Math.random()"],
    ["the date", () => new Date().toDateString(), "gives another result"],
    ["a UUID", () => randomUUID(), "gives another result"],
    ["a counter", () => String(counter++), "gives another result"],
    ["SQLite's timestamp", () => sql`current_timestamp`, /SQLite's clock|another result/],
    ["SQLite's Unix time", () => sql`cast(unixepoch() as text)`, /SQLite's clock|another result/],
  ])("in a tool that uses %s", async (_, value, why) => {
    const tools = [setter("stamp", () => ({ note: value() }))];
    const found = await audited({ actions: [{ tool: "stamp", arguments: { id: "B1" } }] }, { tools });
    expect(details(found, "nondeterministic")[0]).toMatch(why);
  });

  test("in a tool that no solution calls", async () => {
    const found = await audited({}, { tools: [setter("stamp", () => ({ note: randomUUID() }))] });
    expect(found.problems).toMatchObject([{ kind: "nondeterministic", detail: expect.stringMatching(/^stamp /) }]);
  });

  test("in set-up and in an assertion", async () => {
    const input = z.strictObject({});
    const setups = [
      defineFunction({ name: "age", input, run: (_, { db }) => db.update(bookings).set({ fee: Date.now() }).run() }),
    ];
    const assertions = [defineFunction({ name: "is_recent", input, run: () => new Date().getFullYear() > 2020 })];
    const found = await audited(
      { setup: [{ call: "age" }], assertions: [{ name: "is_recent" }] },
      { setups, assertions },
    );
    expect(details(found, "nondeterministic")).toEqual([
      expect.stringMatching(/^The set-up/),
      expect.stringMatching(/^The assertion is_recent/),
    ]);
  });
});

describe("invariants", () => {
  const noFeeIs = (fee: number): Domain["invariants"] => ({
    fees: ({ db }) =>
      db
        .select()
        .from(bookings)
        .all()
        .every((row) => row.fee !== fee),
  });
  const tools = [setter("waive", () => ({ fee: 0 })), setter("charge", () => ({ fee: 9 }))];
  const both = ["waive", "charge"].map((tool) => ({ tool, arguments: { id: "B1" } }));

  test.each<[string, Partial<TaskInput>, number, RegExp]>([
    ["in the seed", {}, 58, /in the seed rows/],
    ["by the set-up", { setup: [{ table: "bookings", put: { id: "B3", fee: 1 } }] }, 1, /after the set-up/],
    ["by a write, though the next one mends it", { actions: both }, 0, /after waive\(id: "B1"\)/],
    ["by a tool that no solution calls", {}, 9, /after charge/],
  ])("are found broken %s", async (_, task, fee, detail) => {
    expect(details(await audited(task, { tools, invariants: noFeeIs(fee) }), "invariant")[0]).toMatch(detail);
  });

  test("that throw are reported as a bug", async () => {
    const found = await audited({}, { invariants: { odd: () => JSON.parse("{") } });
    expect(details(found, "domain-bug")).toEqual([expect.stringContaining('the invariant "odd"')]);
  });
});

describe("a value is unavailable", () => {
  const unavailable = async (task: Partial<TaskInput>, overrides?: Partial<Domain>) =>
    details(await audited(task, overrides), "unavailable-value");

  test("when nothing that the customer knows leads to it", async () => {
    expect(await unavailable({ actions: [cancel("B3")] })).toEqual([expect.stringContaining('id "B3" of cancel')]);
    expect(await unavailable({ actions: [cancel("B3")], scenario: "Cancel B3." })).toEqual([]);
  });

  test("when the read that shows it needs a value that nobody has", async () => {
    const actions = [{ tool: "list_bookings", arguments: { email: "bo@example.com" } }, cancel("B3")];
    expect(await unavailable({ actions })).toHaveLength(1);
  });

  test("when the scenario has it and the script does not", async () => {
    expect(await unavailable({ script: { lines: ["Cancel my class."] } })).toEqual([
      expect.stringContaining("is not in the script"),
    ]);
  });

  test("when it is free text that must match word for word", async () => {
    const actions = [cancel("B1"), note("Hurt her back")];
    expect(await unavailable({ actions })).toEqual([expect.stringContaining('note "Hurt her back"')]);
    expect(await unavailable({ actions }, { uncompared: [bookings.note] })).toEqual([]);
  });
});

test.each([
  [true, "Call `open_locker` for them."],
  [true, "If the customer can't get in, use the open_locker tool."],
  [true, "Ask the customer for their email, then run\nopen_locker()."],
  [true, "- Open it with `open_locker`."],
  [false, "Ask the customer to call `open_locker`."],
  [false, "If it is shut, have them use open_locker."],
  [false, "The customer opens it with `open_locker`."],
  [false, "Ask the customer about Wi-Fi calling (`open_locker`)."],
  [false, "Never call open_locker yourself."],
  [false, "Call `cancel` when asked."],
])("an order to call the user's tool is %s of: %s", async (isOrder, policy) => {
  expect(details(await audited({}, { policy }), "policy-names-user-tool")).toHaveLength(Number(isOrder));
});

test("a task needs a customer, unless it is one reply to a fixed history", async () => {
  const history = [{ role: "user", content: "Cancel B1." }] as const;
  expect((await audited({ scenario: "", singleReply: true, history: [...history] })).problems).toEqual([]);
  expect(details(await audited({ splits: ["gate"] }), "no-customer")).toEqual([expect.stringContaining("no script")]);
});
