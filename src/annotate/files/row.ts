import { definedFields } from "../../base/collections.js";
import type { Problem } from "../../base/errors.js";
import type { Json, JsonObject } from "../../base/json.js";
import { suggest } from "../../base/suggest.js";
import { plural } from "../../base/text.js";
import type { Task } from "../../env/task.js";
import { CellError, quoted } from "../../input/cells.js";
import { looseName } from "../../input/names.js";
import { numberReader } from "../../input/numbers.js";
import type { Label } from "../labels.js";
import { ANSWERS, CAUSES, ENDINGS, ERROR_KINDS, FILE_SOURCES, SEVERITIES, wordsOf } from "../vocabulary.js";
import { answerColumn } from "./sheet.js";

/** What people and programs put in a cell to leave it empty. */
const BLANK = /^(|[-–—]+|#?n\/?a|null|nan)$/i;
const SPELLINGS = new Map([
  ["noerror", "none"],
  ["person", "human"],
  ["llm", "model"],
  ["y", "yes"],
  ["true", "yes"],
  ["n", "no"],
  ["false", "no"],
]);

/** Label Studio gives a choice or a text as a list. */
export function textIn(value: Json | undefined): string {
  if (Array.isArray(value)) return value.map(textIn).join("\n");
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "").trim();
}

function wholeNumberIn(text: string): number | undefined {
  try {
    return numberReader([], true)(text);
  } catch (error) {
    if (error instanceof CellError) return undefined;
    throw error;
  }
}

/** What a label may refer to in its episode. */
export interface Subject {
  messages: number;
  questions: Task["questions"];
}

/** The label in a row's cells. With no subject, because the episode is unknown, only the words are checked. */
export function labelIn(cells: JsonObject, subject: Subject | undefined, questionColumns: number) {
  const problems: Problem[] = [];
  const refuse = (field: string, problem: string, fix: string) => void problems.push({ field, problem, fix });
  const filled = (column: string) => {
    const text = textIn(cells[column]);
    return BLANK.test(text) || (column !== "simulator_error" && looseName(text) === "none") ? undefined : text;
  };

  function choice<Word extends string>(column: string, words: readonly Word[]): Word | undefined {
    const text = filled(column);
    if (text === undefined) return undefined;
    const given = SPELLINGS.get(looseName(text)) ?? looseName(text);
    const word = words.find((each) => looseName(each) === given);
    return word ?? refuse(column, `${quoted(text)} is not a label for this column`, suggest(text, words));
  }

  function position(column: string): number | undefined {
    const text = filled(column);
    if (text === undefined) return undefined;
    const at = wholeNumberIn(text.replace(/^['[#]|\]$/g, ""));
    if (at !== undefined && at >= 0 && at < (subject?.messages ?? Number.POSITIVE_INFINITY)) return at;
    const fix = `Give one number, as in brackets in the transcript${subject ? `, below ${subject.messages}` : ""}.`;
    return refuse(column, `${quoted(text)} is not a message of this episode`, fix);
  }

  const answers = Array.from({ length: questionColumns }, (_, at) => {
    const answer = choice(answerColumn(at), ANSWERS);
    const question = subject?.questions[at]?.question;
    if (answer && subject && !question)
      refuse(answerColumn(at), `its task has ${plural(subject.questions.length, "question")}`, "Clear this cell.");
    return answer && question ? [{ question, answer }] : [];
  }).flat();
  const stated: Label = {
    simulatorError: choice("simulator_error", wordsOf(SEVERITIES)),
    kind: choice("error_kind", wordsOf(ERROR_KINDS)),
    message: position("error_message"),
    cause: choice("cause", wordsOf(CAUSES)),
    ending: choice("ending", wordsOf(ENDINGS)),
    answers: answers.length > 0 ? answers : undefined,
    note: [filled("note"), filled("notes")].filter(Boolean).join("\n") || undefined,
  };
  if (stated.simulatorError === "none" && stated.kind)
    refuse("error_kind", `is ${stated.kind}, but simulator_error is none`, "Clear it, or write minor or critical.");
  const label: Label = definedFields(stated);
  return { label, source: choice("label_source", FILE_SOURCES), problems };
}
