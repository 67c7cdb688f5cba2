import { drizzle } from "drizzle-orm/better-sqlite3";
import { expect, test } from "vitest";
import { buildSeed } from "../../src/env/sqlite/seed.js";
import * as queries from "./queries.js";
import { schema } from "./schema.js";

test("only the product list reads a whole table, so other calls cost the same in any size of shop", () => {
  const sqlite = buildSeed(schema);
  const scanning = Object.entries(queries).filter(([, build]) => {
    const { sql, params } = build(drizzle(sqlite)).getQuery();
    const plan = sqlite.prepare<string[], { detail: string }>(`EXPLAIN QUERY PLAN ${sql}`).all(...params.map(() => ""));
    return plan.some(({ detail }) => detail.startsWith("SCAN"));
  });
  expect(scanning.map(([name]) => name)).toEqual(["productsByName"]);
});
