import { annotationReport } from "../../../annotate/report/report.js";
import { reportText } from "../../../annotate/report/text.js";
import { defineCommand, printWarning } from "../../command.js";

export default defineCommand({
  flags: { runs: { type: "string", array: true, demandOption: true, describe: "Run files" } },
  async run(flags) {
    const report = await annotationReport(flags.runs);
    for (const warning of report.warnings) printWarning(warning);
    return { json: report, text: reportText(report) };
  },
});
