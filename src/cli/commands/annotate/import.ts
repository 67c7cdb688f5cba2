import { importLabels } from "../../../annotate/files/import.js";
import { UNNAMED_ANNOTATOR } from "../../../annotate/labels.js";
import { FILE_SOURCES } from "../../../annotate/vocabulary.js";
import { plural, someOf } from "../../../base/text.js";
import { lines, shellWord } from "../../../report/format.js";
import { withRunFile } from "../../../store/run-file.js";
import { defineCommand, printWarning } from "../../command.js";
import { runFileArgument } from "../../flags/shared.js";

export default defineCommand({
  flags: {
    ...runFileArgument,
    file: { type: "string", demandOption: true, describe: "CSV, .xlsx, JSON Lines, or Label Studio's JSON export" },
    annotator: { type: "string", describe: "Whose labels these are, where a row does not say" },
    "label-source": {
      choices: FILE_SOURCES,
      describe: "Who made them, where a row does not say. The default is human",
    },
  },
  async run(flags) {
    const result = await withRunFile(flags.run, "label", (file) =>
      importLabels(file, flags.file, flags.annotator, flags.labelSource),
    );
    const { added, changed, unchanged, unlabelled, unfinished, annotators, models, moved, otherRuns, differing } =
      result;
    if (differing.length > 0) {
      printWarning(
        `the sheet shows another conversation than the run now has for ${someOf(differing)}. ` +
          "If resume played them again, label them again.",
      );
    }
    const text = lines(
      annotators.length === 0
        ? `${flags.file} holds no labels for this run yet.`
        : `Labels by ${someOf(annotators)}: ${added} added, ${changed} changed, ${unchanged} already there.`,
      models.length > 0 && `Stored as model-labelled, apart from people's labels: ${someOf(models)}.`,
      moved > 0 && `No longer counted as a person's: ${plural(moved, "label")}.`,
      otherRuns > 0 && `Left ${plural(otherRuns, "row")} of other runs. Import the file into each of those too.`,
      unlabelled > 0 && `Skipped ${plural(unlabelled, "unlabelled row")}.`,
      unfinished > 0 &&
        `Stored, but not counted as read until simulator_error is given: ${plural(unfinished, "label")}.`,
      changed > 0 &&
        annotators.includes(UNNAMED_ANNOTATOR) &&
        "If this is a second person's file, the first person's labels were replaced. Import that file again, " +
          "and this one with --annotator NAME.",
      annotators.length === 0 && unlabelled > 0
        ? "Fill in the simulator_error column, save the file, and import it again."
        : `See the rates with: tausim annotate report ${shellWord(flags.run)}`,
    );
    return { json: result, text };
  },
});
