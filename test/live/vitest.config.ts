import { defineConfig } from "vitest/config";

export default defineConfig({
  // A small model on a CPU takes minutes for one conversation.
  test: { include: ["test/live/*.live.ts"], testTimeout: 3_600_000, reporters: ["verbose"] },
});
