import { expect, it } from "vitest";
import { packagePath } from "./bundled.js";
import { publishedSchemas } from "./file-schemas.js";

// `npm run schemas` rewrites them.
it.each(Object.entries(publishedSchemas()))("schemas/%s is current", async (name, text) => {
  await expect(text).toMatchFileSnapshot(packagePath("schemas", name));
});
