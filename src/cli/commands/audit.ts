import { auditDomain, auditRun } from "../../audit/audit-source.js";
import { auditText } from "../../audit/audit-text.js";
import { defineCommand, warn } from "../command.js";
import { changing, taskFlags } from "../flags/shared.js";

export default defineCommand({
  flags: {
    run: { type: "string", describe: "A run file: audit its tasks, and flag those that always fail with one diff" },
    ...changing(taskFlags, /^domain$/, { demandOption: false }),
  },
  examples: [
    ["$0 audit --domain ./my-domain", "Check a domain's base split"],
    ["$0 audit --domain airline --tau2-data ../tau2-bench", "Check τ²-bench's tasks"],
    ["$0 audit results/a.sqlite", "Also look for wrong answer keys"],
  ],
  async run({ run }, options) {
    const audit = await (run === undefined ? auditDomain(options, warn) : auditRun(run, options, warn));
    return { json: audit, text: auditText(audit), failed: audit.problems.length > 0 };
  },
});
