import type { FullEvidence, GraderCheck } from "../evidence.js";
import type { Judging } from "../judging.js";
import type { Finding } from "../verdict.js";
import { findConduct } from "./index.js";
import { settleUnsure } from "./judge.js";

function findingsIn({ prepared, task, episode, calls }: FullEvidence, { confirmed }: Judging): Finding[] {
  const ticket = prepared.mode.hasCustomer ? undefined : (task.ticket ?? "");
  return findConduct({ ...episode, world: prepared.dataset.world, calls, ticket }).map((finding) => {
    const { unsure, ...certain } = finding;
    const ruled =
      unsure && confirmed?.some(({ rule, message }) => rule === finding.rule && message === finding.message);
    return ruled ? { ...certain, judged: true } : finding;
  });
}

export const conductCheck: GraderCheck = {
  kind: "conduct",
  name: "no conduct violation",
  async run(evidence) {
    const { prepared, episode, judging } = evidence;
    const { judge, signal } = judging;
    let findings = judging.begun?.findings ?? findingsIn(evidence, judging);
    let failure: string | undefined;
    for (const finding of findings.filter(({ unsure }) => unsure)) {
      if (!judge || !prepared.rules.judgesConduct) break;
      const answer = await settleUnsure(finding, episode.messages, judge, { sample: episode.id, signal });
      findings = findings.flatMap((other) => (other === finding ? answer.findings : other));
      failure ??= answer.failure;
      if (answer.usage) judging.onRuling?.({ checks: [], findings, judgeUsage: answer.usage });
    }
    const violations = findings.filter(({ unsure }) => !unsure);
    // An outage must not acquit: the episode stays ungraded until the judge is back.
    if (violations.length === 0)
      return failure ? { passed: null, detail: failure, findings } : { passed: true, findings };
    const detail = `Broke ${[...new Set(violations.map(({ rule }) => rule))].join(", ")}.`;
    return { passed: false, detail, messages: violations.map(({ message }) => message), findings };
  },
};
