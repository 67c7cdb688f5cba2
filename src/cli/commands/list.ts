import { defineCommand } from "../command.js";
import { selectionFrom, taskFlags } from "../flags/run.js";

export const listCommand = defineCommand({
  usage: "list [part]",
  describe: "List a domain's tasks, tools or policy",
  options: {
    part: { type: "string", choices: ["tasks", "tools", "policy"], describe: "The default is tasks" },
    ...taskFlags,
  },
  async run(flags) {
    const { settingsFrom } = await import("../../run/options.js");
    const { datasetFor } = await import("../../run/production.js");
    const { LISTINGS } = await import("../../report/listing.js");
    return LISTINGS[flags.part ?? "tasks"](await datasetFor(await settingsFrom(selectionFrom(flags)), {}));
  },
});
