import { groupBy } from "../base/collections.js";
import { oneLine, plural } from "../base/text.js";
import type { Audit } from "./audit.js";
import { BASELINES } from "./baselines.js";
import { CHEATS } from "./cheats/try.js";
import { type AuditProblem, FIXES } from "./problem.js";
import type { Waiver, Waivers } from "./waivers.js";

const SHOWN = 25;

const more = ({ length }: readonly unknown[]): string => `and ${length - SHOWN} more, which --json lists`;
const awaitingJudge = (count: number): string => (count > 0 ? ` (only a judge could fail ${count} more)` : "");

/** A line for each finding, after the tasks that share it. */
function linesOf(problems: readonly AuditProblem[]): string[] {
  const lines = groupBy(problems, ({ detail }) => detail).map((alike) => {
    const { detail } = alike[0];
    const ids = alike.flatMap(({ task }) => task ?? []);
    const named = [...ids.slice(0, SHOWN), ...(ids.length > SHOWN ? [more(ids)] : [])].join(", ");
    return named ? `${named}: ${detail}` : detail;
  });
  return lines.length > SHOWN ? [...lines.slice(0, SHOWN), more(lines)] : lines;
}

function waiverSection(title: string, waivers: readonly Waiver[]): string[] {
  const lines = waivers.map(({ task, kind, reason }) => `${task ?? "The dataset"}: ${kind}: ${oneLine(reason)}`);
  return lines.length > 0 ? [[title, ...new Set(lines)].join("\n  ")] : [];
}

export function auditText(audit: Audit & Partial<Waivers>): string {
  const { waived = [], unusedWaivers = [] } = audit;
  const { domain, tasks, passedBy, applied, needsJudge, brokenReferences, mutants, harmlessCalls, problems } = audit;
  const harmless = Object.entries(harmlessCalls).map(([tool, count]) => `${tool} ${count}`);
  const figures = [
    ["Broken references", String(brokenReferences.length)],
    ...BASELINES.map((name) => [`Passed by ${name}`, passedBy[name].length + awaitingJudge(needsJudge[name].length)]),
    ...CHEATS.map((name) => [
      `Passed by ${name}`,
      `${passedBy[name].length} of ${applied[name]} to which it applies${awaitingJudge(needsJudge[name].length)}`,
    ]),
    ["Mutants tried", `${mutants.tried}, at least ${mutants.fewest} a task`],
    ["Mutants survived", mutants.survived + awaitingJudge(mutants.needsJudge)],
    ["Mutants left out", `${mutants.equivalent} equivalent, ${mutants.harmless} harmless`],
    ...(harmless.length > 0 ? [["Harmless calls", harmless.join(", ")]] : []),
  ];
  const sections = Object.entries(FIXES).flatMap(([kind, fix]) => {
    const found = problems.filter((problem) => problem.kind === kind);
    if (found.length === 0) return [];
    return [[`${kind} (${found.length})`, ...linesOf(found), `Fix: ${fix}`].join("\n  ")];
  });
  return [
    [
      `Audit of ${domain}: ${plural(tasks, "task")}`,
      ...figures.map(([label = "", value]) => `${label.padEnd(20)}${value}`),
    ].join("\n  "),
    ...sections,
    ...waiverSection(`Waived (${waived.length})`, waived),
    ...waiverSection("Waivers that match no problem of these tasks", unusedWaivers),
    `${problems.length === 0 ? "No problems" : plural(problems.length, "problem")}${waived.length > 0 ? `, apart from ${waived.length} waived` : ""}.`,
  ].join("\n\n");
}
