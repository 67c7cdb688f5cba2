import { expect, test } from "vitest";
import { call, calls, play, saying, shopTask } from "../../test/support/shop.js";
import { converse } from "./converse.js";
import { oracle } from "./participants/oracle.js";
import { RULES } from "./rules.js";
import { forkEpisode, startEpisode } from "./start.js";
import { step } from "./step.js";

const cancelA = { actions: [{ tool: "cancel", arguments: { id: "A" } }] };
const prepared = await shopTask(cancelA);
const said = (view: { messages: readonly { content: string | null }[] } | undefined) =>
  view?.messages.map(({ content }) => content);

test("parallel calls run in order, and one failing does not stop the rest", async () => {
  const batch = calls(call("nope"), call("cancel", "{id: A"), call("switch_on"), call("cancel", '{"id":"A"}'));
  const { messages, spent, status } = await play(prepared, saying(batch, "Done."));
  expect(messages.flatMap((message) => (message.role === "tool" ? [message.error] : []))).toEqual([
    true,
    true,
    true,
    false,
  ]);
  expect(spent).toMatchObject({ steps: 5, errors: 3 });
  expect(status).toBe("passed");
});

test("neither party sees the other's calls, results, memory or text beside a call", async () => {
  const agent = saying(
    { content: "aside", toolCalls: [call("get_order", { id: "A" })] },
    { content: "Switch it on.", memo: "secret" },
    "Good.",
  );
  const user = saying("Hello.", calls(call("switch_on")), "It is on.");
  await play(prepared, agent, user);
  expect(JSON.stringify(user.views.at(-1))).not.toMatch(/aside|secret|get_order/);
  expect(JSON.stringify(agent.views.at(-1))).not.toMatch(/switch_on|"lit"|order A cancelled/);
  expect(said(agent.views.at(-1))?.slice(-2)).toEqual(["Switch it on.", "It is on."]);
});

test("only the user's own text can stop a conversation", async () => {
  const user = saying({ content: "###STOP###", toolCalls: [call("switch_on")] }, "Hello.", "Thanks. ###STOP### Bye.");
  const { messages, stop } = await play(prepared, saying("###STOP###"), user);
  expect(messages.at(-1)?.content).toBe("Thanks. ###STOP### Bye.");
  expect(stop).toMatchObject({ reason: "goal_met", claim: { by: "user", says: "goal_met" } });
});

test("a user who confirms and hangs up at once lets the agent finish, but not on τ²-bench's data", async () => {
  const agent = () => saying("Shall I cancel order A?", calls(call("cancel", { id: "A" })), "Cancelled.");
  const user = () => saying("Cancel A.", "Yes, do. ###STOP###");
  const finishing = agent();
  expect((await play(prepared, finishing, user())).status).toBe("passed");
  expect(said(finishing.views[1])?.at(-1)).toBe("Yes, do.");
  const tau2 = { ...prepared, rules: RULES.tau2 };
  expect((await play(tau2, agent(), user())).status).toBe("failed");
});

test("an agent's empty reply is its failure; a bug in a tool or the user loses the episode", async () => {
  expect(await play(prepared, saying(" "))).toMatchObject({
    status: "failed",
    stop: { reason: "error", party: "agent" },
  });
  expect(await play(prepared, saying(calls(call("broken"))))).toMatchObject({
    status: "lost",
    stop: { party: "domain" },
  });
  expect(await play(prepared, saying("Hi."), saying(""))).toMatchObject({ status: "lost", stop: { party: "user" } });
});

test("a solo agent holds both parties' tools and ends with done", async () => {
  const solo = await shopTask({ actions: [{ tool: "switch_on" }] }, {}, { mode: "solo" });
  const agent = saying(calls(call("switch_on")), calls(call("cancel", { id: "A" }), call("done")));
  expect(await play(solo, agent)).toMatchObject({
    status: "passed",
    stop: { claim: { by: "agent" } },
    spent: { steps: 2 },
  });
  expect(agent.views[0]?.instructions).toContain("Cancel A.");
});

test("the oracle makes each call as its owner and says the outputs", async () => {
  const task = await shopTask({
    actions: [{ tool: "switch_on" }, ...cancelA.actions],
    outputs: [{ type: "money", value: 3 }],
  });
  const { status, messages } = await play(task, oracle(task, "agent"), oracle(task, "user"));
  expect(status).toBe("passed");
  expect(messages.flatMap((message) => (message.role === "tool" ? [message.caller] : []))).toEqual(["user", "agent"]);
});

test("the loop hands over at an empty seat, and a fork has the state of its moment", async () => {
  const waiting = await converse(prepared, await startEpisode(prepared, 0), { user: saying("Hello.") });
  expect(waiting.stop).toBeUndefined();
  const written = await converse(prepared, await step(prepared, waiting, calls(call("cancel", { id: "A" }))), {});
  expect((await forkEpisode(prepared, written, 3, 0)).state).toEqual(written.state);
  expect((await forkEpisode(prepared, written, 1, 0)).state).toEqual(waiting.state);
  expect(written.state).not.toEqual(waiting.state);
});
