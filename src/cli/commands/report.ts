import { defineCommand } from "../command.js";
import { runFileArgument } from "../flags/run.js";

export const reportCommand = defineCommand({
  usage: "report <run>",
  describe: "Summarise a run",
  options: {
    ...runFileArgument,
    episodes: { type: "boolean", describe: "Also list every episode, with why it did not pass" },
  },
  async run(flags) {
    const { withRunFile } = await import("../../run/file/run-file.js");
    const { summarize } = await import("../../run/summary.js");
    const { episodeRow, summaryText } = await import("../../report/summary-text.js");
    const { columns, paragraphs } = await import("../../report/format.js");
    return withRunFile(flags.run, "read", (file) => {
      const summary = summarize(file);
      const episodes = flags.episodes ? [...file.outlines()] : undefined;
      return {
        json: { ...summary, episodes },
        text: paragraphs(summaryText(file, summary), episodes && columns(episodes.map(episodeRow))),
      };
    });
  },
});
