import { clip, oneLine, plural } from "../base/text.js";
import { lines, listed, paragraphs } from "../report/format.js";
import { codeBlock, codeSpan } from "../report/markdown.js";
import type { RunFile } from "../store/run-file.js";
import type { Summary } from "../summary/summary.js";
import { Tally } from "../summary/tally.js";
import { evidenceText, headlineOf } from "./evidence.js";
import { blocks, type GateResult, type Ruling } from "./ruling.js";

// Together these keep the text under the 65,536 characters of a comment on GitHub.
const LISTED = 30;
const EXPLAINED = 8;
const EVIDENCE_LENGTH = 3000;

const code = (text: string) => codeSpan(clip(oneLine(text), 150));

function list(title: string, items: readonly (readonly [task: string, cause: string])[]): string | false {
  const shown = items.slice(0, LISTED).map(([task, cause]) => `- ${code(task)}: ${code(cause)}`);
  const more = items.length > LISTED && `- and ${items.length - LISTED} more`;
  return items.length > 0 && paragraphs(`### ${title}`, lines(...shown, more));
}

const causes = (rulings: readonly Ruling[]) => rulings.map((ruling) => [ruling.task, headlineOf(ruling)] as const);

/** A summary for a pull request. Whatever a user or a model wrote is set as code. */
export function gateMarkdown(file: RunFile, summary: Summary, { passed, scenarios, fixed }: GateResult): string {
  const { domain, name, agent, interrupted } = summary;
  const statuses = new Tally();
  for (const { status } of scenarios) statuses.add(status);
  const blocking = scenarios.filter(blocks);
  const evidence = blocking
    .slice(0, EXPLAINED)
    .map((ruling) => paragraphs(code(ruling.task), codeBlock(clip(evidenceText(file, ruling), EVIDENCE_LENGTH))));
  const text = paragraphs(
    `## Gate ${passed ? "passed" : "failed"}: ${code(domain)}`,
    `${code(name ?? agent)} played ${plural(scenarios.length, "scenario")}: ${listed(statuses.all())}.`,
    interrupted && `The run did not finish: ${code(interrupted)}`,
    list("Blocking", causes(blocking)),
    evidence.length > 0 && paragraphs("<details><summary>Evidence</summary>", ...evidence, "</details>"),
    list("Known failures", causes(scenarios.filter(({ status }) => status === "known"))),
    list(
      "No longer failing",
      fixed.map(({ task, check }) => [task, check]),
    ),
  );
  return `${text}\n`;
}
