import { eq } from "drizzle-orm";
import { defineCheck, type RunOptions, resume, run } from "tausim";
import { expect, test } from "vitest";
import { scratch } from "../../test/support/cli.js";
import { recordsIn } from "../../test/support/run-records.js";
import { orders, shop } from "../../test/support/shop.js";

const path = scratch();
const actions = [{ tool: "cancel", arguments: { id: "A" } }];
const cancelled = defineCheck({
  name: "A is cancelled",
  run: ({ inspect }) =>
    inspect(({ db }) => db.select().from(orders).where(eq(orders.id, "A")).get())?.status === "cancelled",
});
const noCalls = defineCheck({
  name: "no calls",
  run: async ({ calls }) => ({
    passed: calls.length === 0,
    detail: `It made ${calls.length}.`,
    messages: calls.map(({ message }) => message),
  }),
});

async function play(options: RunOptions) {
  const summary = await run({ agent: "oracle", ...options, saveTo: path() });
  const records = await recordsIn(summary.run);
  return { summary, records, custom: records.map(({ checks }) => checks.filter(({ kind }) => kind === "custom")) };
}

test.each([
  ["a domain", { domain: shop({ actions }, { checks: [cancelled, noCalls] }) }],
  ["a task", { domain: shop({ actions, checks: [cancelled, noCalls] }) }],
  ["a run", { domain: shop({ actions }), checks: [cancelled, noCalls] }],
])("the checks of %s decide, with their evidence", async (_, options) => {
  const { summary, custom } = await play(options);
  expect(summary).toMatchObject({ failed: 1, failedChecks: { custom: 1 } });
  expect(custom).toEqual([
    [
      { kind: "custom", name: "A is cancelled", passed: true, counts: true },
      { kind: "custom", name: "no calls", passed: false, counts: true, detail: "It made 1.", messages: [2] },
    ],
  ]);
});

test("a domain's check can be left to the tasks that name it", async () => {
  const tasks = [
    { id: "a", actions, checks: ["no calls"] },
    { id: "b", actions },
  ];
  const { records } = await play({ domain: shop({}, { tasks, checks: [{ ...noCalls, onlyWhereNamed: true }] }) });
  expect(records.map(({ status }) => status)).toEqual(["failed", "passed"]);
});

test("an unknown name is refused when the tasks load", async () => {
  await expect(play({ domain: shop({ checks: ["no cals"] }, { checks: [noCalls] }) })).rejects.toThrow(
    'Did you mean "no calls"?',
  );
});

test.each([
  ["throws", () => JSON.parse("{")],
  ["returns nothing", () => undefined],
])("a check that %s loses the episode", async (_, broken) => {
  const { records } = await play({ domain: shop({ actions }), checks: [{ name: "broken", run: broken as never }] });
  expect(records).toMatchObject([
    { status: "lost", stop: { party: "domain", detail: expect.stringContaining('"broken"') } },
  ]);
});

test("a resumed run needs the checks that were passed, and finds those of its tasks", async () => {
  const domain = shop({ actions, checks: [cancelled] });
  const { summary } = await play({ domain, checks: [noCalls], limits: { maxSteps: 1 } });
  const changes = { domain, limits: { maxSteps: 20 } };
  await expect(resume(summary.run, changes)).rejects.toThrow('the check "no calls"');
  await resume(summary.run, { ...changes, checks: [noCalls] });
  const [record] = await recordsIn(summary.run);
  expect(record!.checks.filter(({ kind }) => kind === "custom").map(({ passed }) => passed)).toEqual([true, false]);
});
