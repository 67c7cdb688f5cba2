import { eq } from "drizzle-orm";
import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import { z } from "zod";
import type { Usage } from "../../src/base/usage.js";
import { defineDomain, defineTool, type Participant, type Reply, ToolError } from "../../src/index.js";

const parcels = sqliteTable("parcels", { id: text().primaryKey(), status: text().notNull() });
const byId = z.strictObject({ id: z.string() });

/** A small domain with one task, to recall parcel P1, for tests of how conversations end. */
export const parcelDesk = defineDomain({
  name: "parcels",
  schema: { parcels },
  policy: "Recall a parcel when its sender asks.",
  seed: { parcels: Array.from({ length: 40 }, (_, index) => ({ id: `P${index}`, status: "sent" })) },
  tools: [
    defineTool({
      name: "track",
      description: "Look up a parcel.",
      effect: "read",
      input: byId,
      run({ id }, { db }) {
        const parcel = db.select().from(parcels).where(eq(parcels.id, id)).get();
        if (!parcel) throw new ToolError(`No parcel ${id}.`);
        return parcel;
      },
    }),
    defineTool({
      name: "recall",
      description: "Send a parcel back.",
      effect: "write",
      input: byId,
      run: ({ id }, { db }) =>
        db.update(parcels).set({ status: "recalled" }).where(eq(parcels.id, id)).returning().get(),
    }),
    defineTool({
      name: "transfer",
      description: "Fetch a person.",
      effect: "handoff",
      input: z.object({}),
      run: () => "Sent.",
    }),
  ],
  tasks: [
    {
      id: "recall",
      scenario: "You want parcel P1 back.",
      script: { lines: ["Please recall parcel P1."] },
      actions: [{ tool: "recall", arguments: { id: "P1" } }],
      advisory: ["conduct"],
    },
  ],
});

/** The scripted customer stays on the line after a bare report, so this also closes the conversation. */
export const CLOSING = "Parcel P1 is on its way back. Is there anything else?";

export const calling = (name: string, id?: string): Reply => ({ toolCalls: [{ name, arguments: id ? { id } : {} }] });

/** The agent's replies when it looks up this many other parcels and then solves the task: 5 steps and 2 a look-up. */
export function solving(lookUps = 0): Reply[] {
  const detour = Array.from({ length: lookUps }, (_, index) => calling("track", `P${index}`));
  return [...detour, calling("recall", "P1"), CLOSING];
}

/** Gives these replies in order, and then the last for ever. Its place comes from the transcript, so it can resume. */
export function playing(party: "agent" | "user", replies: readonly Reply[], usage?: Usage): Participant {
  return {
    respond({ messages }) {
      // The first message is the greeting.
      const given = messages.slice(1).filter(({ role }) => role === party).length;
      const reply = replies[Math.min(given, replies.length - 1)];
      return { ...(typeof reply === "string" ? { content: reply } : reply), usage };
    },
  };
}
