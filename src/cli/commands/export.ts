import { exportRun } from "../../report/export/export.js";
import { EXPORT_FORMATS, type ExportFormat } from "../../report/export/formats.js";
import { defineCommand, printWarning } from "../command.js";
import { runDataFlags, runFileArgument } from "../flags/shared.js";

export default defineCommand({
  flags: {
    ...runFileArgument,
    format: { type: "string", demandOption: true, choices: Object.keys(EXPORT_FORMATS) as ExportFormat[] },
    out: { type: "string", demandOption: true, describe: "The file to write, or - for standard output" },
    "passing-only": {
      type: "boolean",
      describe: "Leave out the episodes that did not pass (chat, trl, jsonl and csv)",
    },
    ...runDataFlags,
  },
  examples: [["$0 export run.sqlite --format chat --passing-only --out train.jsonl", "Passing episodes, for training"]],
  async run(flags) {
    const { run, format, out } = flags;
    await exportRun(run, format, out, { ...flags, warn: printWarning });
    return out === "-" ? undefined : { json: { run, format, out }, text: `Wrote ${out}` };
  },
});
