import { promote } from "../../gate/promote/promote.js";
import { lines, shellWord } from "../../report/format.js";
import { defineCommand, printWarning } from "../command.js";
import { episodeArgument, runFileArgument } from "../flags/shared.js";

export default defineCommand({
  flags: {
    ...runFileArgument,
    ...episodeArgument,
    out: { type: "string", demandOption: true, describe: "A YAML task file, which is made or added to" },
    id: { type: "string", describe: "The new task's id" },
  },
  examples: [["$0 promote explored.sqlite hedge-1-t3 --out regressions.yaml", "Then: gate --tasks regressions.yaml"]],
  async run({ run, episode, out, id }) {
    const promotion = await promote(run, episode, { out, id });
    const { task, advisory, todo } = promotion;
    if (!todo && promotion.foundBy.failed.length === 0) printWarning("that episode failed no check.");
    const text = lines(
      `Added ${task} to ${out}`,
      todo && `It is a draft. Before you rely on it:\n${todo.map((step) => `  - ${step}`).join("\n")}`,
      advisory.length > 0 && `It only reports these kinds of check: ${advisory.join(", ")}.`,
      `Read it over, then run \`tausim gate\` with --tasks ${shellWord(out)}, or list the file in your domain's tasks.`,
    );
    return { json: promotion, text };
  },
});
