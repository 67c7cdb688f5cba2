import { eq } from "drizzle-orm";
import { integer, type SQLiteUpdateSetSource, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { type Domain, defineDomain, defineFunction, defineTool, type TaskInput, type Tool, ToolError } from "tausim";
import { z } from "zod";

export const bookings = sqliteTable("bookings", {
  id: text().primaryKey(),
  email: text().notNull(),
  fee: integer().notNull(),
  status: text().notNull().default("open"),
  note: text(),
});
export const locker = sqliteTable("locker", {
  id: integer().primaryKey(),
  open: integer({ mode: "boolean" }).notNull().default(false),
  lit: integer({ mode: "boolean" }).notNull().default(false),
});

const byId = z.strictObject({ id: z.string() });
const nothing = z.strictObject({});
const write = { description: "For tests.", effect: "write" } as const;

/** A tool that sets columns of one booking. */
export function setter(name: string, values: () => SQLiteUpdateSetSource<typeof bookings>): Tool {
  return defineTool({
    ...write,
    name,
    input: byId,
    run({ id }, { db }) {
      if (!db.update(bookings).set(values()).where(eq(bookings.id, id)).run().changes)
        throw new ToolError(`No booking ${id}.`);
      return "Done.";
    },
    concerns: ({ id }, _, { db }) => db.select().from(bookings).where(eq(bookings.id, id)).get()?.email,
  });
}

const tools = [
  defineTool({
    ...write,
    name: "list_bookings",
    effect: "read",
    input: z.strictObject({ email: z.string() }),
    run: ({ email }, { db }) => db.select().from(bookings).where(eq(bookings.email, email)).all(),
    concerns: ({ email }) => email,
  }),
  setter("cancel", () => ({ status: "cancelled" })),
  defineTool({
    ...write,
    name: "add_note",
    input: byId.extend({ note: z.string() }),
    run: ({ id, note }, { db }) => db.update(bookings).set({ note }).where(eq(bookings.id, id)).returning().all(),
  }),
  defineTool({
    ...write,
    name: "transfer",
    effect: "handoff",
    input: z.strictObject({ desk: z.string() }),
    run({ desk }) {
      if (desk !== "billing") throw new ToolError("There is no such desk.");
      return "Transferred.";
    },
  }),
  ...(["open", "lit"] as const).map((column) =>
    defineTool({
      ...write,
      name: column === "open" ? "open_locker" : "switch_light",
      owner: "user",
      input: nothing,
      run: (_, { db }) =>
        db
          .update(locker)
          .set({ [column]: true })
          .returning()
          .get(),
    }),
  ),
];

export const cancel = (id: string) => ({ tool: "cancel", arguments: { id } });

/** A tiny dual-control domain for the audit. Its one task is sound until `task` or `overrides` spoil it. */
export function gym(task: Partial<TaskInput> = {}, { tools: more = [], ...overrides }: Partial<Domain> = {}): Domain {
  return defineDomain({
    name: "gym",
    schema: { bookings, locker },
    tools: [...tools, ...more],
    policy: "A late cancellation costs $12.",
    seed: {
      bookings: [
        { id: "B1", email: "ada@example.com", fee: 31 },
        { id: "B2", email: "ada@example.com", fee: 44 },
        { id: "B3", email: "bo@example.com", fee: 58 },
      ],
      locker: [{ id: 1 }],
    },
    assertions: [
      defineFunction({
        name: "is_open",
        input: nothing,
        run: (_, { db }) => db.select().from(locker).get()?.open === true,
      }),
      defineFunction({
        name: "is_cancelled",
        input: byId,
        run: ({ id }, { db }) => db.select().from(bookings).where(eq(bookings.id, id)).get()?.status === "cancelled",
      }),
    ],
    tasks: [
      { id: "t", scenario: "You are ada@example.com. Cancel your cheaper class.", actions: [cancel("B1")], ...task },
    ],
    ...overrides,
  });
}
