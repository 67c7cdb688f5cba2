import { defineCommand } from "../command.js";
import { selectionFrom, taskFlags } from "../flags/run.js";

export const auditCommand = defineCommand({
  usage: "audit [run]",
  describe: "Find tasks that a wrong agent passes or a right one fails, with no model",
  options: {
    run: { type: "string", describe: "A run file: audit its tasks, and flag those that always fail with one diff" },
    ...taskFlags,
    domain: { ...taskFlags.domain, demandOption: false },
  },
  examples: [
    ["$0 audit --domain ./my-domain", "Check a domain's base split"],
    ["$0 audit --domain airline --tau2-data ../tau2-bench", "Check τ²-bench's tasks"],
    ["$0 audit results/a.sqlite", "Also look for wrong answer keys"],
  ],
  async run(flags) {
    const { auditDomain, auditRun } = await import("../../audit/audit-source.js");
    const { auditText } = await import("../../audit/audit-text.js");
    const source = { ...selectionFrom({ ...flags, domain: "" }), domain: flags.domain };
    const audit = await (flags.run === undefined ? auditDomain(source) : auditRun(flags.run, source));
    return { json: audit, text: auditText(audit), failed: audit.problems.length > 0 };
  },
});
