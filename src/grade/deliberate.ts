import { addUsage, NO_USAGE, type Usage } from "../base/usage.js";
import { settleUnsure } from "./conduct/judge.js";
import type { Evidence, Judgement } from "./evidence.js";
import { answersIn, checkQuestion, type Judging } from "./questions.js";
import type { Finding } from "./verdict.js";

function asRuled(finding: Finding, { confirmed }: Judging): Finding {
  const { unsure, ...certain } = finding;
  const ruled = unsure && confirmed?.some(({ rule, message }) => rule === finding.rule && message === finding.message);
  return ruled ? { ...certain, judged: true } : finding;
}

/** The part of grading that may need a judge: the task's questions, then the unsure findings. */
export async function deliberate(evidence: Evidence, found: readonly Finding[], judging: Judging) {
  const { judge, begun, onRuling, signal } = judging;
  const { stage, episode } = evidence;
  const answers = begun ? answersIn(begun.checks) : judging.answers;
  const questions: Judgement[] = [];
  let findings = begun?.findings ?? found.map((finding) => asRuled(finding, judging));
  let judgeUsage = begun?.judgeUsage ?? NO_USAGE;
  let failure: string | undefined;
  const paid = (usage: Usage | undefined) => {
    if (!usage) return;
    judgeUsage = addUsage(judgeUsage, usage);
    onRuling?.({
      checks: [...(begun?.checks ?? []), ...questions].filter(({ judged }) => judged),
      findings,
      judgeUsage,
    });
  };

  for (const question of stage.task.questions) {
    const { check, usage } = await checkQuestion(evidence, question, { judge, answers, signal });
    questions.push(check);
    paid(usage);
  }
  for (const finding of findings.filter(({ unsure }) => unsure)) {
    if (!judge) break;
    const ruling = await settleUnsure(finding, episode.messages, judge, { sample: episode.id, signal });
    findings = findings.flatMap((other) => (other === finding ? ruling.findings : other));
    failure ??= ruling.failure;
    paid(ruling.usage);
  }
  return { questions, findings, judgeUsage, failure };
}
