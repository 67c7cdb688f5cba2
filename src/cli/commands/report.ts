import { defineCommand } from "../command.js";
import { runFileArgument } from "../flags/shared.js";

export const reportCommand = defineCommand({
  usage: "report <run>",
  describe: "Summarise a run",
  flags: {
    ...runFileArgument,
    episodes: { type: "boolean", describe: "Also list every episode, with why it did not pass" },
    rates: { type: "boolean", describe: "Also list how often each check of each task held" },
  },
  async run(flags) {
    const { withRunFile } = await import("../../store/run-file.js");
    const { summarize } = await import("../../summary/summary.js");
    const { episodeRow } = await import("../../report/summary-text.js");
    const { columns, paragraphs } = await import("../../report/format.js");
    const { complianceIn } = await import("../../summary/compliance.js");
    const { complianceText } = await import("../../report/compliance-text.js");
    const { reportOf } = await import("../watch.js");
    return withRunFile(flags.run, "read", (file) => {
      const { json, text } = reportOf(file, summarize(file));
      const rates = flags.rates ? complianceIn(file) : undefined;
      const episodes = flags.episodes ? [...file.outlines()] : undefined;
      return {
        json: { ...json, rates, episodes },
        text: paragraphs(text, rates && complianceText(rates), episodes && columns(episodes.map(episodeRow))),
      };
    });
  },
});
