import type { ANSWERS } from "../../src/annotate/vocabulary.js";
import type { EpisodeView } from "../../src/report/page/episode-view.js";
import { Card } from "../parts.js";
import type { RunContext } from "../run/context.js";
import { Choice } from "./choice.js";

/** The digits that the severities leave free. */
const SHORTCUTS = "456789";

/** The annotator's own answers to the task's judge questions. */
export function Questions({ record, task, labels }: EpisodeView & RunContext) {
  const given = labels.own(record.id)?.answers ?? [];
  const answer = (question: string, said?: (typeof ANSWERS)[number]) => {
    const rest = given.filter((earlier) => earlier.question !== question);
    const answers = said ? [...rest, { question, answer: said }] : rest;
    labels.change(record.id, { answers: answers.length > 0 ? answers : undefined });
  };
  if (task.questions.length === 0) return null;
  return (
    <Card title="Judge questions" aside="your answers">
      <div class="questions">
        {task.questions.map(({ question }, at) => (
          <Choice
            key={question}
            title={question}
            shortcut={SHORTCUTS[at]}
            meanings={{ yes: "", no: "" }}
            value={given.find((earlier) => earlier.question === question)?.answer}
            onPick={(said) => answer(question, said)}
          />
        ))}
      </div>
    </Card>
  );
}
