import { defineDomain, mcpBackend } from "tausim";

const riderOf = (_: unknown, booking: unknown) => (booking as { rider_id: string }).rider_id;

export default defineDomain({
  name: "bikes",
  backend: mcpBackend({ command: "python3 server.py", isolated: true }),
  policy: "Identify the rider by email address first. Before each change, say what you will do and wait for a yes.",
  tasks: "tasks.yaml",
  tools: {
    find_rider: { verifies: (_, rider) => (rider as { id: string }).id },
    book_bike: { concerns: riderOf, needsConfirmation: true },
    cancel_booking: { concerns: riderOf, needsConfirmation: true },
  },
  generatedIds: ["/bookings/*"],
  uncompared: ["/bookings/*/made_at"],
});
