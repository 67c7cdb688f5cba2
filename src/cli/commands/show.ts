import { episodeText } from "../../report/episode-text.js";
import { withRunFile } from "../../store/run-file.js";
import { defineCommand } from "../command.js";
import { episodeArgument, runFileArgument } from "../flags/shared.js";

export default defineCommand({
  flags: {
    ...runFileArgument,
    ...episodeArgument,
    full: { type: "boolean", describe: "Print tool results whole" },
  },
  async run(flags) {
    return withRunFile(flags.run, "read", (file) => {
      const record = file.find(flags.episode);
      return { json: record, text: episodeText(record, file.task(record.taskId), flags.full) };
    });
  },
});
