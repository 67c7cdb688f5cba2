import { defineDomain, mcpBackend } from "tausim";
import { referenceAgent } from "./agent.js";

const ownerOf = (_: unknown, record: unknown) => (record as { memberId: string }).memberId;

export default defineDomain({
  name: "library",
  // Each process keeps its own data, so episodes can run at once. Remove `isolated` if yours share a database.
  backend: mcpBackend({ command: "node server.mjs", isolated: true }),
  policy: { file: "policy.md" },
  tasks: "tasks.yaml",
  now: "2025-06-01T10:00:00",
  // `verifies`, `concerns` and `needsConfirmation` switch on the identity, privacy and confirmation checks.
  tools: {
    find_member: { verifies: (_, member) => (member as { id: string }).id },
    list_loans: { concerns: ({ memberId }) => String(memberId).toUpperCase() },
    renew_loan: { concerns: ownerOf, needsConfirmation: true },
    place_hold: { concerns: ownerOf, needsConfirmation: true },
    transfer_to_human_agents: { effect: "handoff" },
  },
  // What differs from one play to the next. `tausim audit` finds such paths, and prints these lines.
  generatedIds: ["/holds/*"],
  uncompared: ["/holds/*/placedAt"],
  referenceAgent,
});
