import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: [{ find: /^tausim$/, replacement: fileURLToPath(new URL("src/index.ts", import.meta.url)) }] },
  test: {
    include: ["{src,domains,web,test}/**/*.test.ts"],
    globalSetup: ["test/support/fresh-cache.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
