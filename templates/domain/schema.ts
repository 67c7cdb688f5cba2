import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const PRICES = { basic: 25, fast: 45 };

export const customers = sqliteTable("customers", {
  id: text().primaryKey(),
  name: text().notNull(),
  email: text().notNull().unique(),
});

export const lines = sqliteTable("lines", {
  id: text().primaryKey(),
  customerId: text("customer_id")
    .notNull()
    .references(() => customers.id),
  plan: text({ enum: ["basic", "fast"] }).notNull(),
  paused: integer({ mode: "boolean" }).notNull(),
  contractEnds: text("contract_ends").notNull(),
});

/** The router in the caller's home. A task's set-up adds its one row. */
export const router = sqliteTable("router", {
  lineId: text("line_id")
    .primaryKey()
    .references(() => lines.id),
  online: integer({ mode: "boolean" }).notNull(),
});
