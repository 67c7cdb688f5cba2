import { eq } from "drizzle-orm";
import { defineTool, type Participant, resume, run, type TaskInput } from "tausim";
import { expect, it } from "vitest";
import { z } from "zod";
import { scratch } from "../../test/support/cli.js";
import { obedient, obey, ordering } from "../../test/support/order-desk.js";
import { recordsIn, timelessRecordsIn } from "../../test/support/run-records.js";
import { orders, saying, shop } from "../../test/support/shop.js";

const path = scratch();

const ship = defineTool({
  name: "ship",
  description: "For tests.",
  effect: "write",
  input: z.strictObject({ id: z.string() }),
  run: ({ id }, { db }) => db.update(orders).set({ status: "shipped" }).where(eq(orders.id, id)).returning().get(),
});
const domain = shop({}, { tools: [...shop().tools, ship] });

const TREE: TaskInput = {
  ...ordering("root", "cancel B/1"),
  branches: [
    { ...ordering("cancels", "get_order A", "cancel A"), branches: [ordering("looks", "get_order A")] },
    ordering("ships", "get_order A", "ship A"),
  ],
};

async function play(agent: Participant, options: Partial<Parameters<typeof run>[0]> = {}) {
  const saveTo = path();
  const summary = await run({ domain, tasks: [TREE], agent, saveTo, ...options }, { onWarning() {} });
  return { summary, records: await recordsIn(saveTo) };
}

/** Obeys, and keeps each line that it was asked to answer. */
function listening(): Participant & { heard: string[] } {
  const heard: string[] = [];
  return {
    heard,
    respond(view) {
      const last = view.messages.at(-1);
      if (last?.role === "user") heard.push(`${view.episodeId.slice(-2)} ${last.content}`);
      return obey(view);
    },
  };
}

it("lets two siblings write the same row without seeing each other", async () => {
  const { records } = await play(obedient);
  const seen = records.map(({ taskId, status, messages, inherited }) => {
    const results = messages.slice(inherited).filter(({ role }) => role === "tool");
    return [taskId, status, ...results.map(({ content }) => Object.values(JSON.parse(content!)).join(" "))];
  });
  expect(seen).toEqual([
    ["root", "passed", "B/1 cancelled"],
    ["root/cancels", "passed", "A open", "A cancelled"],
    ["root/cancels/looks", "passed", "A cancelled"],
    ["root/ships", "passed", "A open", "A shipped"],
  ]);
});

it("plays a shared opening once a trial, and gives its live replies to every branch as history", async () => {
  const agent = listening();
  const { records } = await play(agent, { numTrials: 2 });
  expect(agent.heard.filter((line) => line.endsWith("cancel B/1")).sort()).toEqual(["t0 cancel B/1", "t1 cancel B/1"]);
  const opening = records[0]!.messages.slice(0, -1);
  const branches = records.filter(({ taskId, trial }) => trial === 0 && /^root\/\w+$/.test(taskId));
  expect(branches.map(({ messages, inherited }) => messages.slice(0, inherited))).toEqual([opening, opening]);
});

it("holds each node to its own checks, on its own stretch of the conversation", async () => {
  const checks = { outputs: [{ type: "text", value: "B/1" } as const], forbiddenCalls: [{ tool: "cancel" }] };
  const branches = [{ ...ordering("strict", "ship A"), ...checks }, ordering("plain", "ship A")];
  const { records } = await play(obedient, { tasks: [{ ...ordering("root", "cancel B/1"), ...checks, branches }] });
  const failed = records.map(({ checks }) => checks.filter(({ passed }) => !passed).map(({ kind }) => kind));
  expect(failed).toEqual([["forbidden_call"], ["output"], []]);
});

it.each([
  ["the agent throws", { agent: { respond: () => JSON.parse("{") } }, "failed", "agent error"],
  ["the customer gives up", { user: saying("###GIVE-UP###") }, "failed", "The customer gave up."],
  ["the customer's seat breaks", { user: { respond: () => JSON.parse("{") } }, "lost", "user error"],
  ["a cap is reached", { limits: { maxSteps: 2 } }, "paused", "2 steps"],
])("says in every descendant that the root did not finish when %s", async (_, options, status, cause) => {
  const { records } = await play(obedient, options);
  const checks = status === "lost" ? [] : [{ kind: "ending", passed: false }];
  const detail = expect.stringMatching(`^It never began, because root did not finish: .*${cause}`);
  const descendant = { status, messages: [], checks, stop: { ancestor: "root", detail } };
  expect(records.slice(1)).toMatchObject([descendant, descendant, descendant]);
});

it.each([2, 6])("resumes a tree that was paused at %i steps, and repeats no turn", async (maxSteps) => {
  const [whole, cut] = [listening(), listening()];
  const expected = await play(whole);
  const { summary } = await play(cut, { limits: { maxSteps } });
  expect(summary.paused).toBeGreaterThan(0);
  await resume(summary.run, { domain, agent: cut, limits: { maxSteps: 60 } });
  expect(await timelessRecordsIn(summary.run)).toEqual(await timelessRecordsIn(expected.summary.run));
  expect(cut.heard.sort()).toEqual(whole.heard.sort());
});

it("plays the way to a chosen branch, and no sibling", async () => {
  const { records } = await play(obedient, { taskIds: ["root/cancels/looks"] });
  expect(records.map(({ taskId }) => taskId)).toEqual(["root", "root/cancels", "root/cancels/looks"]);
});

it("branches a fixed history, one reply a node, with no customer named", async () => {
  const history = [{ role: "user", content: "Hello." } as const];
  const branches = [{ id: "more", script: { lines: ["Again."] } }];
  const { records } = await play(obedient, {
    user: "none",
    tasks: [{ id: "q", history, singleReply: true, branches }],
  });
  expect(records[1]?.messages.map(({ content }) => content)).toEqual(["Hello.", "Noted.", "Again.", "Noted."]);
});
