import { plural, someOf } from "../../base/text.js";
import { type CommandGroup, defineCommand } from "../command.js";
import { runFileArgument } from "../flags/shared.js";

const exportCommand = defineCommand({
  usage: "export <run>",
  describe: "Write a random sample of conversations for people to label",
  flags: {
    ...runFileArgument,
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
    const { exportSheet } = await import("../../annotate/files/export.js");
    const { columns, indent, lines, shellWord } = await import("../../report/format.js");
    const sheet = await exportSheet(flags.run, { ...flags, showVerdict: flags["show-verdict"] });
    if (sheet.out === "-") return undefined;
    const guide = sheet.columns.map(({ name, prompt, choices }) => [name, choices?.join(", ") ?? prompt]);
    const text = lines(
      `Wrote ${sheet.episodes} of ${plural(sheet.of, "conversation")} to ${sheet.out}`,
      sheet.config
        ? `Its labelling config is ${sheet.config}. When the tasks are labelled, export them as JSON.`
        : `Fill in simulator_error, and any of the others:\n${indent(columns(guide))}`,
      `Then: tausim annotate import ${shellWord(flags.run)} ${sheet.config ? "FILE" : shellWord(sheet.out)}`,
    );
    return { json: sheet, text };
  },
});

const importCommand = defineCommand({
  usage: "import <run> <file>",
  describe: "Store people's labels in a run file",
  flags: {
    ...runFileArgument,
    file: { type: "string", demandOption: true, describe: "CSV, JSON Lines, or Label Studio's JSON export" },
    annotator: { type: "string", describe: "Whose labels these are, where a row does not say" },
  },
  async run(flags) {
    const { importLabels } = await import("../../annotate/files/import.js");
    const { UNNAMED_ANNOTATOR } = await import("../../annotate/labels.js");
    const { lines, shellWord } = await import("../../report/format.js");
    const { withRunFile } = await import("../../store/run-file.js");
    const result = await withRunFile(flags.run, "label", (file) => importLabels(file, flags.file, flags.annotator));
    const { added, changed, unchanged, unlabelled, unfinished, annotators } = result;
    const text = lines(
      annotators.length === 0
        ? `${flags.file} holds no labels yet.`
        : `Labels by ${someOf(annotators)}: ${added} added, ${changed} changed, ${unchanged} already there.`,
      unlabelled > 0 && `Skipped ${plural(unlabelled, "unlabelled row")}.`,
      unfinished > 0 &&
        `Stored, but not counted as read until simulator_error is given: ${plural(unfinished, "label")}.`,
      changed > 0 &&
        annotators.includes(UNNAMED_ANNOTATOR) &&
        "If this is a second person's file, the first person's labels were replaced. Import that file again, " +
          "and this one with --annotator NAME.",
      `See the rates with: tausim annotate report ${shellWord(flags.run)}`,
    );
    return { json: result, text };
  },
});

const reportCommand = defineCommand({
  usage: "report <runs..>",
  describe: "Report the simulated user's error rate, and how far the labellers agree",
  flags: { runs: { type: "string", array: true, demandOption: true, describe: "Run files" } },
  async run(flags) {
    const { annotationReport } = await import("../../annotate/report/report.js");
    const { reportText } = await import("../../annotate/report/text.js");
    const { warn } = await import("../watch.js");
    const report = await annotationReport(flags.runs);
    for (const warning of report.warnings) warn(`Warning: ${warning}`);
    return { json: report, text: reportText(report) };
  },
});

export const annotateCommands: CommandGroup = {
  usage: "annotate",
  describe: "Measure the simulated user's errors with people's labels",
  commands: [exportCommand, importCommand, reportCommand],
};
