import { eq } from "drizzle-orm";
import { type Backend, defineTool, type Participant, type Reply, type TaskInput } from "tausim";
import { z } from "zod";
import { loadDataset } from "../../src/load/dataset.js";
import { type ConverseOptions, converse } from "../../src/sim/converse.js";
import type { EndedEpisode } from "../../src/sim/episode.js";
import { scriptUser } from "../../src/sim/participants/script/script.js";
import { type PreparedTask, prepareTask } from "../../src/sim/prepared-task.js";
import { startEpisode } from "../../src/sim/start.js";
import { call, calls, orders, shop } from "./shop.js";

const tag = { name: "tag", description: "Tags order A.", input: z.strictObject({ tag: z.string() }) };

const tagTool = defineTool({
  ...tag,
  effect: "write",
  run: ({ tag: status }, { db }) => db.update(orders).set({ status }).where(eq(orders.id, "A")).returning().get(),
});

const backend: Backend = {
  tools: () => [tag],
  open() {
    const order = { id: "A", status: "open" };
    return { call: (_, args) => Object.assign(order, { status: args.tag }), snapshot: () => ({ orders: [order] }) };
  },
};

const talk = (turn: number): Reply => `Item ${turn} is in stock. Is there anything else?`;
const tagging = (turn: number) => calls(call("tag", { tag: `tag ${turn}` }));

/** What the agent does at each of its turns. None of them is a loop. */
const KINDS = {
  talk,
  reads: (turn: number) => calls(call("get_order", { id: `X${turn}` })),
  "writes to one row": tagging,
  "writes of new rows": (turn: number) => calls(call("place", { items: [`item ${turn}`] })),
  "writes to a backend": tagging,
  "talk and the customer's calls": talk,
};

export type Kind = keyof typeof KINDS;
export const LONG_KINDS = Object.keys(KINDS) as Kind[];

/** A task that goes on until its cap, with every rule that looks at a conversation switched on. */
export async function longTask(kind: Kind, steps: number): Promise<PreparedTask> {
  const lines = Array.from({ length: steps }, (_, at) => ({
    say: `Do you have item ${at}?`,
    ...(kind === "talk and the customer's calls" && { on: "turn" as const, calls: [{ tool: "switch_on" }] }),
  }));
  const task: TaskInput = { id: "t", script: { lines, facts: { email: "ada@example.com" } } };
  const domain =
    kind === "writes to a backend"
      ? { name: "tags", backend, policy: "Be helpful.", tasks: [task] }
      : shop(task, {
          tools: [...shop().tools, tagTool],
          generatedIds: [orders.id],
        });
  const dataset = await loadDataset({ domain });
  return prepareTask(dataset, dataset.tasks[0]!, { limits: { maxSteps: steps, maxCalls: { "*": steps } } });
}

/** What stands between the loop and the agent. */
export type Seating = (agent: Participant) => Participant;

/** Plays it with the scripted customer, and an agent that reads nothing. */
export async function playLong(
  kind: Kind,
  prepared: PreparedTask,
  options?: ConverseOptions,
  seating: Seating = (agent) => agent,
): Promise<EndedEpisode> {
  let turn = 0;
  const agent = seating({ respond: () => KINDS[kind](turn++) });
  const user = scriptUser(prepared.task.script!, prepared.dataset.domain);
  return (await converse(prepared, await startEpisode(prepared, 0), { agent, user }, options)) as EndedEpisode;
}
