import { explore } from "../../gate/explore/explore.js";
import { defineCommand } from "../command.js";
import { changing, scenarioFlags } from "../flags/shared.js";
import { playedResult, watch } from "../watch.js";

export default defineCommand({
  flags: changing(changing(scenarioFlags, /^user$/, { hidden: true }), /^num-trials$/, {
    describe: "Trials of each task. The default is 6, a behaviour each",
  }),
  examples: [["$0 explore --domain retail --agent ./agent.ts --user-llm openai/gpt-4.1", "Every behaviour, once"]],
  async run(flags, options) {
    return playedResult(await watch(flags, (controls) => explore(options, controls)));
  },
});
