import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (file: string) => fileURLToPath(new URL(`src/${file}`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^tausim$/, replacement: source("index.ts") },
      { find: /^tausim\/vitest$/, replacement: source("vitest.ts") },
      { find: /^tausim\/domains\/(\w+)$/, replacement: source("../domains/$1/public.ts") },
    ],
  },
  test: {
    include: ["{src,domains,web,test,examples}/**/*.test.ts"],
    globalSetup: ["test/support/fresh-cache.ts"],
    // Many tests wait for other processes, so on two cores the default of one worker leaves half the machine idle.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
});
