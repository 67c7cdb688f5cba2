import { exportSheet } from "../../../annotate/files/export.js";
import { plural } from "../../../base/text.js";
import { columns, indent, lines, shellWord } from "../../../report/format.js";
import { defineCommand } from "../../command.js";

export default defineCommand({
  flags: {
    runs: { type: "string", array: true, demandOption: true, describe: "Run files to draw one sample from" },
    out: { type: "string", demandOption: true, describe: "A new .csv, .jsonl or .json (Label Studio) file, or -" },
    format: { choices: ["csv", "jsonl", "label-studio"], describe: "The default goes by the file's extension" },
    sample: { type: "number", describe: "How many conversations. The default is all" },
    seed: { type: "number", default: 300, describe: "The same seed draws the same sample" },
    stratify: { choices: ["verdict", "ending", "task"], describe: "Draw equally from each; the report weights them" },
    "show-verdict": { type: "boolean", describe: "Show how each episode was graded" },
    annotator: { type: "string", describe: "Fill in the annotator column" },
  },
  examples: [["$0 annotate export run.sqlite --sample 100 --out labels.csv", "100 conversations, for a spreadsheet"]],
  async run(flags) {
    const sheet = await exportSheet(flags.runs, flags);
    if (sheet.out === "-") return undefined;
    const guide = sheet.columns.map(({ name, prompt, choices }) => [name, choices?.join(", ") ?? prompt]);
    const text = lines(
      `Wrote ${sheet.episodes} of ${plural(sheet.of, "conversation")} to ${sheet.out}`,
      sheet.config
        ? `Its labelling config is ${sheet.config}. When the tasks are labelled, export them as JSON.`
        : `Fill in simulator_error, and any of the others:\n${indent(columns(guide))}`,
      ...flags.runs.map(
        (run) => `Then: tausim annotate import ${shellWord(run)} ${sheet.config ? "FILE" : shellWord(sheet.out)}`,
      ),
    );
    return { json: sheet, text };
  },
});
