import { printable } from "../../base/text.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { outlineOf } from "../../store/outline.js";
import type { RunFile } from "../../store/run-file.js";
import { summarize } from "../../summary/summary.js";
import { verdictText } from "../episode-text.js";
import { briefCause } from "../summary-text.js";

export interface TestCase {
  name: string;
  group: string;
  seconds?: number;
  /** Absent for a pass. */
  problem?: { kind: "failure" | "error" | "skipped"; message: string; text?: string };
}

export interface TestSuite {
  name: string;
  counts: { tests: number; failures: number; errors: number; skipped: number };
  /** When the run began, in ISO 8601. */
  startedAt: string;
  /** Of all cases, added up. */
  seconds: number;
  cases: Iterable<TestCase>;
}

/** XML 1.0 has no way at all to write lone surrogates, or these two. */
const NOT_XML = /[\p{Cs}\ufffe\uffff]/gu;

function escaped(text: string, special: RegExp): string {
  return printable(text)
    .replace(NOT_XML, "\ufffd")
    .replace(special, (char) => `&#${char.charCodeAt(0)};`);
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escaped(String(value), /[&<>"\t\n]/g)}"`)
    .join("");
}

function caseXml({ name, group, seconds = 0, problem }: TestCase): string {
  const opening = `    <testcase${attributes({ classname: group, name, time: seconds.toFixed(3) })}`;
  if (!problem) return `${opening}/>\n`;
  const { kind, message, text = "" } = problem;
  return `${opening}>\n      <${kind}${attributes({ message })}>${escaped(text, /[&<>]/g)}</${kind}>\n    </testcase>\n`;
}

/** It follows Jenkins' junit-10.xsd, which allows `skipped` on a suite but not on the root. */
export function* junitXml({
  name,
  counts: { skipped, ...counts },
  startedAt,
  seconds,
  cases,
}: TestSuite): Iterable<string> {
  const time = seconds.toFixed(3);
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${attributes({ name, ...counts, time })}>\n`;
  yield `  <testsuite${attributes({ name, ...counts, skipped, time, timestamp: startedAt })}>\n`;
  for (const testCase of cases) yield caseXml(testCase);
  yield "  </testsuite>\n</testsuites>\n";
}

const PROBLEM_KINDS = { failed: "failure", paused: "failure", lost: "error", ungraded: "skipped" } as const;

function episodeCase(record: EpisodeRecord, domain: string): TestCase {
  const { id, taskId, status, spent } = record;
  const testCase = { name: id, group: `${domain}.${taskId}`, seconds: spent.seconds };
  if (status === "passed") return testCase;
  const message = briefCause(outlineOf(record)) || status;
  return { ...testCase, problem: { kind: PROBLEM_KINDS[status], message, text: verdictText(record, false) } };
}

export function timesOf(file: RunFile): Pick<TestSuite, "startedAt" | "seconds"> {
  let seconds = 0;
  for (const { spent } of file.outlines()) seconds += spent.seconds;
  return { startedAt: file.origin(), seconds };
}

export function junitExport(file: RunFile): Iterable<string> {
  const { domain, agent, answerKeyShown, planned, pending, failed, paused, lost, ungraded } = summarize(file);
  // Without this case, a run that was cut short could show as all green.
  const unfinished = Number(pending > 0);
  function* cases(): Iterable<TestCase> {
    for (const record of file.records()) yield episodeCase(record, domain);
    const message = `${pending} of ${planned} episodes have not been played`;
    if (unfinished) yield { name: "the run is complete", group: domain, problem: { kind: "error", message } };
  }
  return junitXml({
    name: `${domain}: ${agent}${answerKeyShown ? " (given the answer key)" : ""}`,
    counts: {
      tests: planned - pending + unfinished,
      failures: failed + paused,
      errors: lost + unfinished,
      skipped: ungraded,
    },
    ...timesOf(file),
    cases: cases(),
  });
}
