import { canonicalJson } from "../base/json.js";
import { clip } from "../base/text.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import { type AuditProblem, FIXES } from "./problem.js";

/** Tasks on which every graded trial, and at least two, left the same wrong rows: the sign of a wrong answer key. */
export function sameDiffProblems(records: Iterable<EpisodeRecord>): AuditProblem[] {
  const diffs = new Map<string, (string | undefined)[]>();
  for (const { taskId, status, checks } of records) {
    if (status === "lost") continue;
    const patch = checks.find(({ kind, passed, counts }) => kind === "state" && counts && !passed)?.patch;
    diffs.set(taskId, [...(diffs.get(taskId) ?? []), status === "failed" && patch ? canonicalJson(patch) : undefined]);
  }
  return [...diffs].flatMap(([task, [first, ...others]]): AuditProblem[] => {
    if (!first || others.length === 0 || others.some((other) => other !== first)) return [];
    const detail = `All ${others.length + 1} trials fail with the same diff: ${clip(first, 300)}`;
    return [{ task, kind: "same-diff", detail, fix: FIXES["same-diff"] }];
  });
}
