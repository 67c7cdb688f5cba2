import { importLabels } from "../../../annotate/files/import.js";
import { UNNAMED_ANNOTATOR } from "../../../annotate/labels.js";
import { plural, someOf } from "../../../base/text.js";
import { lines, shellWord } from "../../../report/format.js";
import { withRunFile } from "../../../store/run-file.js";
import { defineCommand } from "../../command.js";
import { runFileArgument } from "../../flags/shared.js";

export default defineCommand({
  flags: {
    ...runFileArgument,
    file: { type: "string", demandOption: true, describe: "CSV, JSON Lines, or Label Studio's JSON export" },
    annotator: { type: "string", describe: "Whose labels these are, where a row does not say" },
  },
  async run(flags) {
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
