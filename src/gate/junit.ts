import { junitXml, type TestCase, timesOf } from "../report/export/junit.js";
import type { RunFile } from "../store/run-file.js";
import type { Summary } from "../summary/summary.js";
import { evidenceText, headlineOf } from "./evidence.js";
import type { Ruling } from "./ruling.js";

const PROBLEM_KINDS = { failed: "failure", undecided: "error", known: "skipped" } as const;

/** A test case for each task, which is red exactly when the task blocks the gate. */
export function gateJunit(file: RunFile, { domain, agent }: Summary, rulings: readonly Ruling[]): Iterable<string> {
  const seconds = new Map<string, number>();
  for (const { taskId, spent } of file.outlines()) seconds.set(taskId, (seconds.get(taskId) ?? 0) + spent.seconds);
  const cases = rulings.map((ruling): TestCase => {
    const { task, status } = ruling;
    const testCase = { name: task, group: `${domain}.gate`, seconds: seconds.get(task) };
    if (status === "passed") return testCase;
    const message = `${status === "known" ? "known failure: " : ""}${headlineOf(ruling)}`;
    return { ...testCase, problem: { kind: PROBLEM_KINDS[status], message, text: evidenceText(file, ruling) } };
  });
  const count = (kind: string) => cases.filter(({ problem }) => problem?.kind === kind).length;
  return junitXml({
    name: `${domain} gate: ${agent}`,
    counts: { tests: cases.length, failures: count("failure"), errors: count("error"), skipped: count("skipped") },
    ...timesOf(file),
    cases,
  });
}
