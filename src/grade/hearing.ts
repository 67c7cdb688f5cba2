import { clip } from "../base/text.js";
import type { Hearing, Installed } from "../env/installed.js";
import type { FullEvidence, GraderOutcome } from "./evidence.js";
import { type Judging, judgeFailure } from "./judging.js";

const MISSING = "The judge gave no answer to this, which τ²-bench counts as met (F6).";

/** τ²-bench asks only that every answer is yes, however many there are and whatever they repeat of the questions. */
function outcomesOf(questions: readonly string[], answers: NonNullable<Hearing["answers"]>, missingPasses: boolean) {
  const ruled = (name: string, { met, reasoning }: (typeof answers)[number]): GraderOutcome => ({
    name,
    passed: met,
    detail: reasoning,
    judged: { answer: met ? "yes" : "no", by: "judge" },
  });
  const exact = questions.map((name) => answers.find(({ question }) => question === name));
  const others = answers.filter((answer) => !exact.includes(answer));
  const outcomes = questions.map((name, at) => {
    const answer = exact[at] ?? others.shift();
    if (answer) return ruled(name, answer);
    return missingPasses
      ? ruled(name, { question: name, met: true, reasoning: MISSING })
      : { name, passed: null, detail: "The judge gave no answer to this." };
  });
  // A no to something that was not asked fails too. It is kept with a question, so that regrading finds it.
  const refusal = others.find(({ met }) => !met);
  return refusal && questions[0] !== undefined ? outcomes.with(0, ruled(questions[0], refusal)) : outcomes;
}

/** Puts all of a task's questions to the judge in one request, which τ²-bench words and whose reply it reads. */
export async function heardBy(
  { hear }: Installed,
  { prepared, task, episode, messages }: FullEvidence,
  { judge, signal, onRuling }: Judging & Required<Pick<Judging, "judge">>,
): Promise<GraderOutcome[]> {
  const questions = task.questions.map(({ question }) => question);
  const unanswered = (detail: string) => questions.map((name) => ({ name, passed: null, detail }));
  try {
    const { system, prompt } = await hear(messages, questions, "");
    const request = { system, messages: [{ role: "user", content: prompt } as const], sample: episode.id, signal };
    const { content, usage } = await judge.complete(request);
    const { answers } = await hear(messages, questions, content ?? "");
    const outcomes = answers
      ? outcomesOf(questions, answers, prepared.rules.missingAnswersPass)
      : unanswered(`τ²-bench cannot read the judge's answer: ${JSON.stringify(clip(content ?? "", 400))}`);
    onRuling?.({
      checks: outcomes.map((outcome, at) => ({ name: questions[at] ?? "", ...outcome })),
      judgeUsage: usage,
    });
    return outcomes;
  } catch (error) {
    return unanswered(judgeFailure(error, signal));
  }
}
