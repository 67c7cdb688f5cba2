import { pick } from "../../base/collections.js";
import { importLogs } from "../../logs/import.js";
import { defineCommand } from "../command.js";
import { saveToFlag, taskFlags } from "../flags/shared.js";
import { summaryResult, watch } from "../watch.js";

export default defineCommand({
  flags: {
    file: { type: "string", demandOption: true, describe: "JSON Lines of { messages } in Chat Completions form" },
    ...pick(taskFlags, ["domain", "dataset"]),
    ...saveToFlag,
  },
  examples: [["$0 import chats.jsonl --domain ./support", "Find broken rules and loops in real conversations"]],
  run: async ({ file }, options) => summaryResult(await watch({}, (controls) => importLogs(file, options, controls))),
});
