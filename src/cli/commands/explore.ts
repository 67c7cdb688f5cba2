import { defineCommand } from "../command.js";
import { changing, scenarioFlags } from "../flags/shared.js";

export const exploreCommand = defineCommand({
  usage: "explore",
  describe: "Play the gate's scenarios with generated customers, and report what the scripts miss",
  flags: changing(changing(scenarioFlags, /^user$/, { hidden: true }), /^num-trials$/, {
    describe: "Trials of each task. The default is 6, a behaviour each",
  }),
  examples: [["$0 explore --domain retail --agent ./agent.ts --user-llm openai/gpt-4.1", "Every behaviour, once"]],
  async run(flags, options) {
    const { explore } = await import("../../gate/explore/explore.js");
    const { playedResult, watch } = await import("../watch.js");
    return playedResult(await watch(flags, (controls) => explore(options, controls)));
  },
});
