import { clip, plural } from "../../base/text.js";
import { columns, indent, lines, listed, paragraphs, rateText, shellWord } from "../../report/format.js";
import { labelText } from "../../summary/compliance.js";
import type { Discovery } from "./discovery.js";

const SHOWN = 20;

function failuresText({ newFailures }: Discovery, run: string): string {
  const [first] = newFailures;
  if (!first) return "No episode failed in a way that its script did not.";
  const rows = newFailures
    .slice(0, SHOWN)
    .map(({ episode, behaviour = "", checks }) => [episode, behaviour, clip(checks.map(labelText).join("; "), 100)]);
  const more = newFailures.length > SHOWN ? ` (--json lists all ${newFailures.length})` : "";
  return lines(
    `Failed in a way that their script did not${more}`,
    indent(columns(rows)),
    `Keep one as a script: tausim promote ${shellWord(run)} ${shellWord(first.episode)} --out regressions.yaml`,
  );
}

export function discoveryText(discovery: Discovery, run: string): string {
  const { scriptedRun, flips, transcripts, distinctTranscripts, newFindings, scenarios } = discovery;
  const flipped = scenarios
    .filter((scenario) => scenario.flips > 0)
    .map((one) => [one.task, one.scripted, rateText(one.passed), one.flips, one.distinctTranscripts]);
  return paragraphs(
    lines(
      `Against the scripts (${scriptedRun})`,
      `Verdict flips: ${flips}, in ${flipped.length} of ${plural(scenarios.length, "scenario")}`,
      `Distinct transcripts: ${distinctTranscripts} of ${transcripts}`,
      `Findings that no script produced: ${listed(newFindings) || "none"}`,
    ),
    flipped.length > 0 && columns([["Task", "Script", "Passed (95% interval)", "Flips", "Distinct"], ...flipped]),
    failuresText(discovery, run),
  );
}
