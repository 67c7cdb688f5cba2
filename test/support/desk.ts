import { randomUUID } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { type Backend, type BackendDomain, type TaskInput, ToolError } from "tausim";
import { z } from "zod";

export interface Data {
  tickets: { id: string; subject: string; status: string; tags: string[]; openedAt?: number }[];
  notes: Record<string, { ticket_id: string; text: string }>;
}

const text = { type: "string" };
const fields = (...names: string[]) => ({
  type: "object",
  properties: Object.fromEntries(names.map((name) => [name, text])),
  required: names,
});

const startingData = (): Data => ({
  tickets: ["T1", "T2"].map((id) => ({ id, subject: `Printer ${id}`, status: "open", tags: [] })),
  notes: {},
});

/** A help desk that makes up ids, reads the clock and shuffles its lists, and counts what is done to it. */
export function deskBackend({ shared = false, newId = randomUUID as () => string } = {}) {
  const seen = { calls: [] as string[], open: 0, mostOpen: 0, failing: undefined as undefined | (() => unknown) };
  let common = startingData();
  let flips = 0;
  const backend: Backend = {
    tools: () => [
      { name: "get_ticket", description: "Show a ticket.", effect: "read", input: fields("id") },
      { name: "open_ticket", description: "Open a ticket.", input: z.strictObject({ subject: z.string() }) },
      { name: "close_ticket", description: "Close a ticket.", input: fields("id") },
      { name: "add_note", description: "Add a note to a ticket.", input: fields("ticket_id", "text") },
      { name: "log_in", description: "Log in.", input: fields() },
      { name: "purge_tickets", description: "Delete all tickets, once logged in.", input: fields() },
    ],
    open() {
      const own = startingData();
      common = startingData();
      const data = () => (shared ? common : own);
      let isLoggedIn = false;
      seen.mostOpen = Math.max(seen.mostOpen, ++seen.open);
      const ticket = (id: unknown) => {
        const found = data().tickets.find((one) => one.id === id);
        if (!found) throw new ToolError(`No ticket ${id}.`);
        return found;
      };
      return {
        async call(name, args) {
          seen.calls.push(name);
          await setImmediate();
          await seen.failing?.();
          if (name === "get_ticket") return ticket(args.id);
          if (name === "close_ticket") return Object.assign(ticket(args.id), { status: "closed" });
          isLoggedIn ||= name === "log_in";
          if (name === "log_in") return "Welcome.";
          if (name === "purge_tickets") {
            if (!isLoggedIn) throw new ToolError("Log in first.");
            return data().tickets.splice(0).length;
          }
          const id = newId();
          if (name === "add_note") {
            data().notes[id] = { ticket_id: ticket(args.ticket_id).id, text: String(args.text) };
            return `Added note ${id}.`;
          }
          const tags = flips++ % 2 ? ["new", "web"] : ["web", "new"];
          data().tickets.push({ id, subject: String(args.subject), status: "open", tags, openedAt: performance.now() });
          return { id };
        },
        snapshot: data,
        close: () => void seen.open--,
      };
    },
  };
  return { backend, seen };
}

export const DESK_RULES = {
  generatedIds: ["/tickets/*", "/notes/*"],
  uncompared: ["/tickets/*/openedAt"],
  unordered: ["/tickets/*/tags"],
};

export function desk(
  backend: Backend,
  task: Partial<TaskInput> = {},
  more: Partial<BackendDomain> = DESK_RULES,
): BackendDomain {
  const script = { lines: ["Please help me with my tickets."] };
  return { name: "desk", backend, policy: "Be helpful.", tasks: [{ id: "t", script, ...task }], ...more };
}
