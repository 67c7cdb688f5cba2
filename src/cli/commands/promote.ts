import { defineCommand } from "../command.js";
import { episodeArgument, runFileArgument } from "../flags/shared.js";

export const promoteCommand = defineCommand({
  usage: "promote <run> <episode>",
  describe: "Keep an episode's customer as a scripted scenario for the gate",
  flags: {
    ...runFileArgument,
    ...episodeArgument,
    out: { type: "string", demandOption: true, describe: "A YAML task file, which is made or added to" },
    id: { type: "string", describe: "The new task's id" },
  },
  examples: [["$0 promote explored.sqlite hedge-1-t3 --out regressions.yaml", "Then: gate --tasks regressions.yaml"]],
  async run({ run, episode, out, id }) {
    const { promote } = await import("../../gate/promote/promote.js");
    const { lines, shellWord } = await import("../../report/format.js");
    const { warn } = await import("../watch.js");
    const promotion = await promote(run, episode, { out, id });
    if (promotion.foundBy.failed.length === 0) warn("Warning: that episode failed no check.");
    const { task, advisory } = promotion;
    const text = lines(
      `Added ${task} to ${out}`,
      advisory.length > 0 && `It only reports these kinds of check: ${advisory.join(", ")}.`,
      `Read it over, then run \`tausim gate\` with --tasks ${shellWord(out)}, or list the file in your domain's tasks.`,
    );
    return { json: promotion, text };
  },
});
