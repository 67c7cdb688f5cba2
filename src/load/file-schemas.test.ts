import { expect, it } from "vitest";
import { packagePath } from "./bundled.js";
import { publishedSchemas } from "./file-schemas.js";

// `npx vitest run file-schemas --update` rewrites them.
it.each(Object.entries(publishedSchemas()))("schemas/%s is current", async (name, text) => {
  await expect(text).toMatchFileSnapshot(packagePath("schemas", name));
});
