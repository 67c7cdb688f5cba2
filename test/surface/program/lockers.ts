// A domain, its tasks and its participants, as a user of the first release writes them.
import { eq, sql } from "drizzle-orm";
import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import {
  type Action,
  type ConductRule,
  type Context,
  type Db,
  type Domain,
  defineDomain,
  defineFunction,
  defineTool,
  type Generated,
  type Participant,
  prepared,
  type Random,
  type Reply,
  type ScriptInput,
  type SeedRows,
  type TaskInput,
  type Tool,
  ToolError,
  type View,
} from "tausim";
import { z } from "zod";

export const lockers = sqliteTable("lockers", {
  id: integer().primaryKey(),
  owner: text().notNull(),
  open: integer({ mode: "boolean" }).notNull(),
  openedAt: text(),
});
export const schema = { lockers };
const seed: SeedRows<typeof schema> = { lockers: [{ id: 1, owner: "ada", open: true }] };

const byId = prepared((db: Db) =>
  db
    .select()
    .from(lockers)
    .where(eq(lockers.id, sql.placeholder("id")))
    .prepare(),
);
const input = z.strictObject({ id: z.int() });

export const openLocker: Tool<typeof input, { owner: string; receipt: number }> = defineTool({
  name: "open_locker",
  description: "Open a locker.",
  owner: "agent",
  effect: "write",
  needsConfirmation: false,
  input,
  run({ id }, { db, now, nextId }: Context) {
    const locker = byId(db).get({ id });
    if (!locker) throw new ToolError(`No locker ${id}.`);
    db.update(lockers).set({ open: true, openedAt: now }).where(eq(lockers.id, id)).run();
    return { owner: locker.owner, receipt: nextId() };
  },
});

const shouting: ConductRule = {
  name: "shouting",
  check: ({ messages }) =>
    messages.flatMap(({ role, content }, message) =>
      role === "agent" && content?.includes("!!") ? [{ message, detail: "It shouted.", unsure: false }] : [],
    ),
};

const opening: Action = { tool: "open_locker", arguments: { id: 1 } };
const script: ScriptInput = { lines: ["Please open locker 1."] };
export const task: TaskInput = {
  id: "open",
  splits: ["base", "gate"],
  scenario: "You want locker 1 opened.",
  script,
  setup: [{ call: "shut", arguments: { id: 1 } }],
  actions: [opening],
  assertions: [{ name: "is_open", arguments: { id: 1 } }],
};

export const clerk: Participant = {
  respond: ({ messages }: View): Reply =>
    messages.some(({ role }) => role === "tool")
      ? "I have opened locker 1. Is there anything else?"
      : { toolCalls: [{ name: opening.tool, arguments: opening.arguments }] },
};

export const domain: Domain<typeof schema> = defineDomain({
  name: "lockers",
  schema,
  tools: [openLocker],
  policy: "Open the locker that the customer names.",
  now: "2025-01-01T09:00:00",
  seed,
  tasks: [task],
  setups: [
    defineFunction({
      name: "shut",
      input,
      run: ({ id }, { db }) => void db.update(lockers).set({ open: false }).where(eq(lockers.id, id)).run(),
    }),
  ],
  assertions: [
    defineFunction({ name: "is_open", input, run: ({ id }, { db }) => byId(db).get({ id })?.open === true }),
  ],
  conduct: { rules: [shouting] },
  referenceAgent: () => clerk,
  generate({ random, count }: { random: Random; count: number }): Generated<typeof schema> {
    const ids: number[] = random.shuffle([random.int(1, count), random.pick([2, 3]), random.next()]);
    return { seed, tasks: ids.map((id) => ({ ...task, id: `open-${id}` })) };
  },
});
