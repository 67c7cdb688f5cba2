import { runWith } from "../../run/run.js";
import { defineCommand } from "../command.js";
import { redisFlag, runFlags } from "../flags/shared.js";
import { played } from "../watch.js";

export default defineCommand({
  flags: { ...runFlags, ...redisFlag },
  examples: [
    ["$0 run --domain retail", "The reference agent and the scripted customer; no key needed"],
    ["$0 run --domain retail --agent-llm openai/gpt-4.1 --user-llm openai/gpt-4.1 --num-trials 4", "A real model"],
    ['$0 run --domain retail --agent "cmd:python3 agent.py"', "Your own agent"],
  ],
  async run(flags, options) {
    return played(flags, (planner, controls) => runWith(planner, options, controls));
  },
});
