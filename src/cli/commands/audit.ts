import { auditDomain, auditRun } from "../../audit/audit-source.js";
import { auditText } from "../../audit/audit-text.js";
import { readWaivers, withWaivers } from "../../audit/waivers.js";
import { defineCommand, warn } from "../command.js";
import { changing, taskFlags } from "../flags/shared.js";

export default defineCommand({
  flags: {
    run: { type: "string", describe: "A run file: audit its tasks, and flag those that always fail with one diff" },
    ...changing(taskFlags, /^domain$/, { demandOption: false }),
    waivers: { type: "string", describe: "A file of problems to accept, each with a reason" },
  },
  examples: [
    ["$0 audit --domain ./my-domain", "Check a domain's base split"],
    ["$0 audit --domain airline --tau2-data ../tau2-bench", "Check τ²-bench's tasks"],
    ["$0 audit results/a.sqlite", "Also look for wrong answer keys"],
  ],
  async run({ run, waivers: file }, options) {
    const waivers = file === undefined ? undefined : await readWaivers(file);
    const found = await (run === undefined ? auditDomain(options, warn) : auditRun(run, options, warn));
    const audit = waivers ? withWaivers(found, waivers) : found;
    return { json: audit, text: auditText(audit), failed: audit.problems.length > 0 };
  },
});
