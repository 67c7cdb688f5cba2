import { InputError } from "../../base/errors.js";
import { plural } from "../../base/text.js";
import { defineCommand, warn } from "../command.js";
import { watch } from "../watch.js";

export default defineCommand({
  flags: {
    redis: { type: "string", demandOption: true, describe: "The URL of the Redis server that the runs use" },
    domain: { type: "string", describe: "This machine's copy of the domain, if it is not bundled" },
    "tau2-data": { type: "string", describe: "This machine's copy of τ²-bench's data, if it is at another path" },
    "tau2-python": { type: "string", describe: "This machine's Python with τ²-bench, for runs that use one" },
    allow: {
      type: "string",
      array: true,
      describe: "Agents, stop controllers, model URLs, key variables and cache folders that a run may name",
    },
    "max-concurrency": { type: "number", default: 8, describe: "Episodes at once" },
    "lease-seconds": {
      type: "number",
      default: 15,
      describe: "How long a silence hands its episodes to another worker",
    },
  },
  examples: [
    ['$0 worker --redis redis://queue:6379 --allow "cmd:python3 agent.py"', "Run that agent for whoever asks"],
  ],
  async run(flags) {
    for (const field of ["max-concurrency", "lease-seconds"] as const) {
      if (!Number.isInteger(flags[field]) || flags[field] < 1 || flags[field] > 86_400)
        throw new InputError({ field, problem: "expected a whole number from 1 to 86400" });
    }
    // Not for the help, since it brings BullMQ.
    const { work } = await import("../../queue/worker.js");
    const played = await watch({}, ({ signal }) => work({ ...flags, allow: flags.allow ?? [], signal, log: warn }));
    return { json: { played }, text: `Played ${plural(played, "episode")}.` };
  },
});
