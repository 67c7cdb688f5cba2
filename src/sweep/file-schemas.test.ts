import { expect, it } from "vitest";
import { packagePath } from "../load/bundled.js";
import { publish } from "../load/file-schemas.js";
import { configSchema } from "../settings/config.js";
import { sweepSchema } from "./file.js";

// After a change to the settings, `npm run schemas` rewrites them.
it.each([
  ["config", configSchema],
  ["sweep", sweepSchema],
])("schemas/%s.schema.json is current", async (name, schema) => {
  await expect(publish(`tausim ${name}`, schema)).toMatchFileSnapshot(packagePath("schemas", `${name}.schema.json`));
});
