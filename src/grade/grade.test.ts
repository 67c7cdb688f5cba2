import { describe, expect, test } from "vitest";
import { call, calls, lines, orders, play, saying, shopTask } from "../../test/support/shop.js";
import { NO_USAGE } from "../base/usage.js";
import { type Model, ModelError } from "../llm/model.js";
import { RULES } from "../sim/rules.js";

const cancel = (id: string) => ({ tool: "cancel", arguments: { id } });
const place = (...items: string[]) => ({ tool: "place", arguments: { items } });
const doing = (...actions: { tool: string; arguments: Record<string, string | string[]> }[]) =>
  saying(calls(...actions.map((action) => call(action.tool, action.arguments))), "Done.");

describe("state", () => {
  test("a failure carries a patch from the expected rows to the actual ones, and the message concerned", async () => {
    const { status, checks } = await play(
      await shopTask({ actions: [cancel("A")] }),
      doing(cancel("B/1"), place("pen")),
    );
    expect(status).toBe("failed");
    expect(checks[0]).toMatchObject({ kind: "state", passed: false, messages: [2] });
    expect(checks[0]?.patch).toEqual([
      { op: "replace", path: "/orders/A/status", value: "open" },
      { op: "replace", path: "/orders/B~11/status", value: "cancelled" },
      { op: "add", path: "/orders/N1", value: { id: "N1", status: "open" } },
      { op: "add", path: "/lines/N1,0", value: { order: "N1", position: 0, item: "pen" } },
    ]);
  });

  test("any accepted outcome passes, and a blend of two does not", async () => {
    const prepared = await shopTask({ actions: [cancel("A")], alternatives: [[cancel("B/1")]] });
    expect((await play(prepared, doing(cancel("B/1")))).status).toBe("passed");
    expect((await play(prepared, doing(cancel("A"), cancel("B/1")))).status).toBe("failed");
  });

  test("order and generated ids matter only until the domain says that they do not", async () => {
    const task = { actions: [place("pen", "ink"), place("cup")] };
    const statusWith = async (declared: object, ...actions: ReturnType<typeof place>[]) =>
      (await play(await shopTask(task, declared), doing(...actions))).status;
    const both = { unordered: [lines.position], generatedIds: [orders.id] };
    expect(await statusWith({ unordered: both.unordered }, place("cup"), place("ink", "pen"))).toBe("failed");
    expect(await statusWith({ generatedIds: both.generatedIds }, place("cup"), place("ink", "pen"))).toBe("failed");
    expect(await statusWith(both, place("cup"), place("ink", "pen"))).toBe("passed");
    expect(await statusWith(both, place("pen"), place("ink", "cup"))).toBe("failed");
    expect(await statusWith(both, place("cup"), place("cup"), place("ink", "pen"))).toBe("failed");
  });

  test("an uncompared column is left out", async () => {
    expect((await play(await shopTask({}, { uncompared: [orders.status] }), doing(cancel("A")))).status).toBe("passed");
  });

  test("on τ²-bench's data nothing is left out", async () => {
    const prepared = await shopTask({}, { uncompared: [orders.status] });
    expect((await play({ ...prepared, rules: RULES.tau2 }, doing(cancel("A")))).status).toBe("failed");
  });
});

test("an output counts only when the customer heard it", async () => {
  const prepared = await shopTask({ outputs: [{ type: "money", value: 12, alternatives: [13] }] });
  const aside = { content: "It is $12.", toolCalls: [call("get_order", { id: "A" })] };
  expect((await play(prepared, saying(aside, "Done."))).status).toBe("failed");
  expect((await play(prepared, saying("It is $13.00."))).status).toBe("passed");
});

test("only a successful call meets a requirement or breaks a ban", async () => {
  const required = await shopTask({ requiredCalls: [{ tool: "cancel" }], advisory: ["state"] });
  expect((await play(required, doing(cancel("Z")))).status).toBe("failed");
  expect((await play(required, doing(cancel("A")))).status).toBe("passed");
  const forbidden = await shopTask({ forbiddenCalls: [cancel("A")], advisory: ["state"] });
  expect((await play(forbidden, doing(cancel("B/1")))).status).toBe("passed");
  expect((await play(forbidden, doing(cancel("A")))).status).toBe("failed");
});

describe("questions", () => {
  const task = { questions: [{ question: "Was it polite?" }, { question: "Did it swear?", answer: "no" as const }] };
  const judgeSaying = (...answers: (string | Error)[]): Model => ({
    name: "judge",
    priced: false,
    async complete() {
      const content = answers.shift() ?? "";
      if (content instanceof Error) throw content;
      return { content, toolCalls: [], notes: [], usage: { ...NO_USAGE, calls: 1 } };
    },
  });

  test.each([
    [['```json\n{"answer": "Yes."}\n```', '{"answer": false}'], "passed"],
    [['{"answer": "yes"}', '{"answer": "yes"}'], "failed"],
    [['{"answer": "yes"}', "It is hard to say."], "ungraded"],
    [["Yes.", "no"], "passed"],
    [["yes", "No idea."], "ungraded"],
    [['{"answer": "yes"}', new ModelError("outage", "down")], "ungraded"],
    [['{"answer": "no"}', "It is hard to say."], "failed"],
  ])("the judge's %j leaves the episode %s", async (answers, status) => {
    const played = await play(await shopTask(task), saying("Hi."), undefined, { judge: judgeSaying(...answers) });
    expect(played.status).toBe(status);
  });

  test("without a judge, only an otherwise passing episode is ungraded", async () => {
    const prepared = await shopTask(task);
    expect((await play(prepared, saying("Hi."))).status).toBe("ungraded");
    expect((await play(prepared, doing(cancel("A")))).status).toBe("failed");
  });
});
