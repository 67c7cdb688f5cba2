import { defineCommand } from "../command.js";
import { episodeArgument, runFileArgument } from "../flags/shared.js";

export const showCommand = defineCommand({
  usage: "show <run> <episode>",
  describe: "Print an episode's transcript, and why it passed or failed",
  flags: {
    ...runFileArgument,
    ...episodeArgument,
    full: { type: "boolean", describe: "Print tool results whole" },
  },
  async run(flags) {
    const { withRunFile } = await import("../../store/run-file.js");
    const { episodeText } = await import("../../report/episode-text.js");
    return withRunFile(flags.run, "read", (file) => {
      const record = file.find(flags.episode);
      return { json: record, text: episodeText(record, file.task(record.taskId), flags.full) };
    });
  },
});
