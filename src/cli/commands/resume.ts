import { closePaused } from "../../run/close-paused.js";
import { resumeWith } from "../../run/resume.js";
import { defineCommand } from "../command.js";
import { changeableFlags, redisFlag, runDataFlags, runFileArgument } from "../flags/shared.js";
import { played, playedResult } from "../watch.js";

export default defineCommand({
  flags: {
    ...runFileArgument,
    ...runDataFlags,
    agent: {
      type: "string",
      option: ["agent"],
      describe: "Your own agent again, if it has moved or its address holds credentials",
    },
    ...changeableFlags,
    ...redisFlag,
    close: {
      type: "string",
      describe: "Play nothing, and close the paused episodes as failed with this hand-off note",
    },
    episodes: { type: "string", array: true, implies: "close", describe: "Close only these" },
  },
  async run(flags, changes) {
    if (flags.close !== undefined) return playedResult(await closePaused(flags.run, flags.close, flags.episodes));
    return played(flags, (planner, controls) => resumeWith(planner, flags.run, changes, controls));
  },
});
