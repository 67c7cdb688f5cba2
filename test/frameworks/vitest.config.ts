import { defineConfig } from "vitest/config";

export default defineConfig({ test: { include: ["test/frameworks/*.framework.ts"], testTimeout: 300_000 } });
