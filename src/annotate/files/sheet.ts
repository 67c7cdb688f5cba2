import { highest } from "../../base/collections.js";
import { printable } from "../../base/text.js";
import type { Task } from "../../env/task.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { verdictText } from "../../report/episode-text.js";
import { indent } from "../../report/format.js";
import { messageText, speakerOf } from "../../sim/transcript.js";
import { ANSWERS, CAUSES, ENDINGS, ERROR_KINDS, SEVERITIES, wordsOf } from "../vocabulary.js";

/** A column for a person to fill in. One without choices takes free text. */
export interface LabelColumn {
  name: string;
  prompt: string;
  choices?: readonly string[];
}

export const answerColumn = (at: number): string => `answer_${at + 1}`;
const questionColumn = (at: number): string => `question_${at + 1}`;

export function mostQuestions(tasks: readonly Task[]): number {
  return highest(tasks.map(({ questions }) => questions.length));
}

export function labelColumns(questions: number): LabelColumn[] {
  return [
    { name: "simulator_error", prompt: "Did the simulated user make an error?", choices: wordsOf(SEVERITIES) },
    { name: "error_kind", prompt: "What kind was the worst one?", choices: wordsOf(ERROR_KINDS) },
    { name: "error_message", prompt: "In which message? Give its number." },
    { name: "cause", prompt: "If the task was not done, who caused that?", choices: wordsOf(CAUSES) },
    { name: "ending", prompt: "Why did the conversation end?", choices: wordsOf(ENDINGS) },
    ...Array.from({ length: questions }, (_, at) => ({
      name: answerColumn(at),
      prompt: `Your answer to ${questionColumn(at)}, if there is one`,
      choices: ANSWERS,
    })),
    { name: "note", prompt: "Anything else" },
  ];
}

/** What a person reads to label one episode, by column. */
export type SheetRow = Record<string, string>;

/** Episodes to label. Every one has the same columns. */
export interface Sheet {
  episodes: { episode: string; reading: SheetRow }[];
  columns: LabelColumn[];
  annotator?: string;
}

export const scenarioOf = (task: Task | undefined): string =>
  [task?.persona, task?.scenario].filter(Boolean).join("\n\n");

export function transcriptOf({ messages }: EpisodeRecord): string {
  // Indented, so that nothing a model writes can pass for the start of another message.
  const turns = messages.map((message, at) => `[${at}] ${speakerOf(message)}\n${indent(messageText(message))}`);
  return printable(turns.join("\n"));
}

/** Without `showVerdict` it leaves out the ending's label, findings and notes too, since they hint at the verdict. */
export function readingOf(
  record: EpisodeRecord,
  task: Task | undefined,
  questions: number,
  showVerdict = false,
): SheetRow {
  const reading: SheetRow = { scenario: scenarioOf(task) };
  for (let at = 0; at < questions; at++) {
    const { question = "", facts } = task?.questions[at] ?? {};
    reading[questionColumn(at)] = facts ? `${question}\nReference facts: ${facts}` : question;
  }
  if (showVerdict) reading.verdict = verdictText(record, false);
  const texts = Object.entries(reading).map(([name, text]) => [name, printable(text)]);
  return { ...Object.fromEntries(texts), transcript: transcriptOf(record) };
}
