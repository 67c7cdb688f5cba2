import { defineCommand } from "../command.js";
import { taskFlags } from "../flags/shared.js";

export const listCommand = defineCommand({
  usage: "list [part]",
  describe: "List a domain's tasks, tools or policy",
  flags: {
    part: { type: "string", choices: ["tasks", "tools", "policy"], describe: "The default is tasks" },
    ...taskFlags,
  },
  async run(flags, options) {
    const { settingsFrom } = await import("../../settings/resolve.js");
    const { datasetFor } = await import("../../run/dataset.js");
    const { LISTINGS } = await import("../../report/listing.js");
    return LISTINGS[flags.part ?? "tasks"](await datasetFor(await settingsFrom(options)));
  },
});
