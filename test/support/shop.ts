import { eq } from "drizzle-orm";
import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import {
  type Domain,
  defineDomain,
  defineTool,
  type Participant,
  type Reply,
  type TaskInput,
  ToolError,
  type View,
} from "tausim";
import { z } from "zod";
import { grade } from "../../src/grade/grade.js";
import type { Judging } from "../../src/grade/judging.js";
import { converse } from "../../src/sim/converse.js";
import type { EndedEpisode } from "../../src/sim/episode.js";
import { type PreparedTask, prepareTask, type TaskSettings } from "../../src/sim/prepared-task.js";
import { startEpisode } from "../../src/sim/start.js";
import { loadDataset } from "./dataset.js";

export const orders = sqliteTable("orders", { id: text().primaryKey(), status: text().notNull() });
export const lines = sqliteTable(
  "lines",
  {
    order: text()
      .notNull()
      .references(() => orders.id),
    position: integer().notNull(),
    item: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.order, table.position] })],
);
const lamp = sqliteTable("lamp", { id: integer().primaryKey(), lit: integer({ mode: "boolean" }).notNull() });

const byId = z.strictObject({ id: z.string() });
const tool = { description: "For tests.", effect: "write" } as const;

const tools = [
  defineTool({
    ...tool,
    name: "get_order",
    effect: "read",
    input: byId,
    run: ({ id }, { db }) => db.select().from(orders).where(eq(orders.id, id)).get() ?? null,
  }),
  defineTool({
    ...tool,
    name: "cancel",
    input: byId,
    run({ id }, { db }) {
      const order = db.update(orders).set({ status: "cancelled" }).where(eq(orders.id, id)).returning().get();
      if (!order) throw new ToolError(`No order ${id}.`);
      return order;
    },
  }),
  defineTool({
    ...tool,
    name: "place",
    input: z.strictObject({ items: z.array(z.string()) }),
    run({ items }, { db, nextId }) {
      const id = `N${nextId()}`;
      db.insert(orders).values({ id, status: "open" }).run();
      if (items.length === 0) throw new ToolError("An order needs an item.");
      db.insert(lines)
        .values(items.map((item, position) => ({ order: id, position, item })))
        .run();
      return id;
    },
  }),
  defineTool({ ...tool, name: "broken", input: z.strictObject({}), run: () => JSON.parse("{") }),
  defineTool({
    ...tool,
    name: "switch_on",
    owner: "user",
    input: z.strictObject({}),
    run: (_, { db }) => db.update(lamp).set({ lit: true }).returning().get(),
  }),
];

/** A tiny dual-control domain with one task. */
export function shop(task: Partial<TaskInput> = {}, overrides: Partial<Domain> = {}): Domain {
  return defineDomain({
    name: "shop",
    schema: { orders, lines, lamp },
    tools,
    policy: "Be helpful.",
    seed: { orders: ["A", "B/1"].map((id) => ({ id, status: "open" })), lamp: [{ id: 1, lit: false }] },
    tasks: [{ id: "t", scenario: "You want order A cancelled.", ticket: "Cancel A.", ...task }],
    ...overrides,
  });
}

export async function shopTask(task?: Partial<TaskInput>, overrides?: Partial<Domain>, options?: TaskSettings) {
  const dataset = await loadDataset({ domain: shop(task, overrides) });
  return { ...prepareTask(dataset, dataset.tasks[0]!, options), dataset };
}

export const call = (name: string, args: Record<string, string | string[]> | string = {}) => ({
  name,
  arguments: args,
});
export const calls = (...toolCalls: ReturnType<typeof call>[]): Reply => ({ toolCalls });

/** Gives these replies in order, and keeps the views that it was shown. */
export function saying(...replies: Reply[]): Participant & { views: View[] } {
  const views: View[] = [];
  return { views, respond: (view) => replies[views.push(view) - 1] ?? "###STOP###" };
}

/** Plays a task through the real loop and grades it. */
export async function play(
  prepared: PreparedTask,
  agent: Participant,
  user: Participant = saying("Hello."),
  judging?: Judging,
) {
  const episode = (await converse(prepared, await startEpisode(prepared, 0), { agent, user })) as EndedEpisode;
  return { ...episode, ...(await grade(prepared, episode, judging)) };
}
