import { type Action, defineTool, ToolError } from "tausim";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { call, calls, play, saying, shop } from "../../test/support/shop.js";
import { audit } from "../audit/audit.js";
import { loadDataset } from "../load/dataset.js";
import { prepareTask } from "../sim/prepared-task.js";

let searches = 0;
const search = defineTool({
  name: "search",
  description: "Search the web.",
  effect: "none",
  input: z.strictObject({ query: z.string() }),
  async run({ query }, context) {
    if (query === "") throw new ToolError("Give a query.");
    if (query === "never") return new Promise(() => {});
    return query === "rows" ? context.db : { hit: ++searches, chance: Math.random() };
  },
});

const actions: Action[] = [
  { tool: "search", arguments: { query: "A" } },
  { tool: "cancel", arguments: { id: "A" } },
];
const dataset = await loadDataset({ domain: shop({ actions }, { tools: [...shop().tools, search] }) });
const prepared = prepareTask(dataset, dataset.tasks[0]!);
const searching = (query: string) =>
  play(prepared, saying(calls(call("search", { query }), call("cancel", { id: "A" })), "Bye."));

test("an async tool runs once, and grading takes its recorded result", async () => {
  const { status, messages } = await searching("pens");
  expect([status, searches, JSON.parse(messages[3]!.content!).hit]).toEqual(["passed", 1, 1]);
});

test("its refusal reaches the agent, and its use of the database loses the episode", async () => {
  expect((await searching("")).messages[3]).toMatchObject({ error: true, content: "Error: Give a query." });
  expect(await searching("rows")).toMatchObject({
    status: "lost",
    stop: { detail: expect.stringContaining("cannot use the database") },
  });
});

test("one that never answers loses the episode after a minute", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const played = searching("never");
  await vi.advanceTimersByTimeAsync(60_000);
  expect(await played).toMatchObject({ status: "lost", stop: { detail: expect.stringContaining("within 60 s") } });
});

test("audit does not ask it to repeat itself", async () => {
  expect((await audit(dataset)).problems.map(({ kind }) => kind)).not.toContain("nondeterministic");
});
