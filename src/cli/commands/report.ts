import { complianceText } from "../../report/compliance-text.js";
import { columns, paragraphs } from "../../report/format.js";
import { episodeRow } from "../../report/summary-text.js";
import { withRunFile } from "../../store/run-file.js";
import { complianceIn } from "../../summary/compliance.js";
import { summarize } from "../../summary/summary.js";
import { defineCommand } from "../command.js";
import { runFileArgument } from "../flags/shared.js";
import { reportOf } from "../watch.js";

export default defineCommand({
  flags: {
    ...runFileArgument,
    episodes: { type: "boolean", describe: "Also list every episode, with why it did not pass" },
    rates: { type: "boolean", describe: "Also list how often each check of each task held" },
  },
  async run(flags) {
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
