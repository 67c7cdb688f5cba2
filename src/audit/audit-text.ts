import { plural } from "../base/text.js";
import type { Audit } from "./audit.js";
import { BASELINES } from "./baselines.js";
import { FIXES } from "./problem.js";

const SHOWN_OF_A_KIND = 25;

const awaitingJudge = (count: number): string => (count > 0 ? ` (only a judge could fail ${count} more)` : "");

export function auditText({ domain, tasks, passedBy, needsJudge, brokenReferences, mutants, problems }: Audit): string {
  const figures = [
    ["Broken references", String(brokenReferences.length)],
    ...BASELINES.map((name) => [`Passed by ${name}`, passedBy[name].length + awaitingJudge(needsJudge[name].length)]),
    ["Mutants tried", `${mutants.tried}, at least ${mutants.fewest} a task`],
    ["Mutants survived", mutants.survived + awaitingJudge(mutants.needsJudge)],
    ["Mutants left out", `${mutants.equivalent} equivalent, ${mutants.harmless} harmless`],
  ];
  const sections = Object.entries(FIXES).flatMap(([kind, fix]) => {
    const found = problems.filter((problem) => problem.kind === kind);
    if (found.length === 0) return [];
    const lines = found
      .slice(0, SHOWN_OF_A_KIND)
      .map(({ task, detail }) => (task === null ? detail : `${task}: ${detail}`));
    if (found.length > lines.length) lines.push(`and ${found.length - lines.length} more, which --json lists`);
    return [[`${kind} (${found.length})`, ...lines, `Fix: ${fix}`].join("\n  ")];
  });
  return [
    [
      `Audit of ${domain}: ${plural(tasks, "task")}`,
      ...figures.map(([label = "", value]) => `${label.padEnd(20)}${value}`),
    ].join("\n  "),
    ...sections,
    problems.length === 0 ? "No problems." : `${plural(problems.length, "problem")}.`,
  ].join("\n\n");
}
