import { LISTINGS } from "../../report/listing.js";
import { datasetFor } from "../../run/dataset.js";
import { settingsFrom } from "../../settings/resolve.js";
import { defineCommand } from "../command.js";
import { taskFlags } from "../flags/shared.js";

export default defineCommand({
  flags: {
    part: { type: "string", choices: ["tasks", "tools", "policy"], describe: "The default is tasks" },
    ...taskFlags,
  },
  async run(flags, options) {
    return LISTINGS[flags.part ?? "tasks"](await datasetFor({ ...(await settingsFrom(options)), plays: false }));
  },
});
