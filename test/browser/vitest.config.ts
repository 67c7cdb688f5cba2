import { defineConfig } from "vitest/config";
import base from "../../vitest.config.js";

// These need Chromium, so their names keep them out of `npm test`.
export default defineConfig({
  ...base,
  test: { ...base.test, include: ["test/browser/*.browser.ts"], expect: { poll: { timeout: 30_000 } } },
});
