import { eq, inArray } from "drizzle-orm";
import { defineDomain, defineFunction } from "tausim";
import { z } from "zod";
import { referenceAgent } from "./agent.js";
import { customers, lines, router } from "./schema.js";
import { homeRouter, tools } from "./tools.js";

export default defineDomain({
  name: "broadband",
  schema: { customers, lines, router },
  tools,
  now: "2025-06-01T10:00:00",
  policy: { file: "policy.md" },
  seed: "seed",
  tasks: "tasks.yaml",
  assertions: [
    defineFunction({ name: "is_online", input: z.strictObject({}), run: (_, { db }) => homeRouter(db).online }),
  ],
  // Carries what happens on the agent's side over to the customer's: a paused line takes its router offline.
  sync({ db }) {
    const paused = db.select({ id: lines.id }).from(lines).where(eq(lines.paused, true));
    db.update(router).set({ online: false }).where(inArray(router.lineId, paused)).run();
  },
  conduct: {
    verification(id, { db }) {
      const customer = db.select().from(customers).where(eq(customers.id, id)).get();
      return { tool: "find_customer", arguments: { email: customer?.email ?? "" } };
    },
  },
  referenceAgent,
});
