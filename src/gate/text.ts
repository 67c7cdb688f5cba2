import { clip, oneLine, plural } from "../base/text.js";
import { complianceText } from "../report/compliance-text.js";
import { columns, indent, lines, listed, paragraphs } from "../report/format.js";
import { remarks, spending } from "../report/summary-text.js";
import type { RunFile } from "../store/run-file.js";
import { Tally } from "../summary/tally.js";
import { evidenceText, headlineOf } from "./evidence.js";
import type { GateOptions, GateSummary } from "./gate.js";
import { blocks, type Ruling } from "./ruling.js";

const EXPLAINED = 5;

const brief = (rulings: readonly Ruling[]): string =>
  indent(columns(rulings.map((ruling) => [ruling.task, clip(oneLine(headlineOf(ruling)), 110)])));

export function gateText(file: RunFile, summary: GateSummary, { baseline, updateBaseline }: GateOptions): string {
  const { passed, scenarios, fixed } = summary.gate;
  const { numTrials } = file.header().settings;
  const updated = updateBaseline && !summary.interrupted;
  const blocking = scenarios.filter(blocks);
  const known = scenarios.filter(({ status }) => status === "known");
  const statuses = new Tally();
  for (const { status } of scenarios) statuses.add(status);
  const { domain, agent, planned, graded, ungraded, lost } = summary;
  return paragraphs(
    lines(
      `${domain} gate: agent ${agent}, ${plural(scenarios.length, "scenario")}`,
      `${planned} planned: ${graded} graded, ${ungraded} ungraded, ${lost} lost`,
    ),
    ...blocking.slice(0, EXPLAINED).map((ruling) => `${ruling.task}\n${indent(evidenceText(file, ruling))}`),
    blocking.length > EXPLAINED && `Also blocking\n${brief(blocking.slice(EXPLAINED))}`,
    known.length > 0 && `Known failures\n${brief(known)}`,
    fixed.length > 0 &&
      lines(
        updated ? "No longer failing, and removed" : "No longer failing (--update-baseline removes them)",
        indent(columns(fixed.map(({ task, check }) => [task, check]))),
      ),
    numTrials > 1 && complianceText(scenarios, ({ count, of }) => count < of),
    remarks(summary),
    spending(summary),
    lines(
      `Run file: ${summary.run}`,
      updated && `Wrote ${baseline}`,
      `Gate ${passed ? "passed" : "failed"}. Scenarios: ${listed(statuses.all())}.`,
    ),
  );
}
