import { defineCommand } from "../command.js";
import { changeableFlags, redisFlag, runDataFlags, runFileArgument } from "../flags/shared.js";

export const resumeCommand = defineCommand({
  usage: "resume <run>",
  describe: "Finish a run, or extend its paused episodes with a higher limit",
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
    const { closePaused } = await import("../../run/close-paused.js");
    const { resumeWith } = await import("../../run/resume.js");
    const [{ playedResult }, { played }] = await Promise.all([import("../watch.js"), import("../played.js")]);
    if (flags.close !== undefined) return playedResult(await closePaused(flags.run, flags.close, flags.episodes));
    return played(flags, (planner, controls) => resumeWith(planner, flags.run, changes, controls));
  },
});
