import { type Usage, uncountedCalls } from "../../base/usage.js";
import { showsAnswerKey } from "../../settings/schema.js";
import type { Outline } from "../../store/outline.js";
import { failureIn } from "../../store/outline.js";
import type { RunFile } from "../../store/run-file.js";
import { isGraded } from "../../summary/summary.js";
import { briefCause } from "../summary-text.js";
import { type CsvCell, csvRow } from "./csv-rows.js";
import { type ExportOptions, isWanted } from "./options.js";

const listed = (names: string[]): string => [...new Set(names)].join(" ");

/** Like a cost, a count is left blank unless it is whole. */
const counted = (usage: Usage): Usage | undefined => (uncountedCalls(usage) === 0 ? usage : undefined);

const COLUMNS: Record<string, (episode: Outline) => CsvCell> = {
  episode: ({ id }) => id,
  task_id: ({ taskId }) => taskId,
  trial: ({ trial }) => trial,
  status: ({ status }) => status,
  reward: ({ status }) => (isGraded(status) ? Number(status === "passed") : null),
  cause: briefCause,
  stop_reason: ({ stop }) => stop.reason,
  stop_detail: ({ stop }) => stop.detail,
  failed_checks: ({ checks }) =>
    listed(checks.filter(({ counts, passed }) => counts && passed === false).map(({ kind }) => kind)),
  violations: ({ findings }) => listed(findings.filter(({ unsure }) => !unsure).map(({ rule }) => rule)),
  steps: ({ spent }) => spent.steps,
  tool_errors: ({ spent }) => spent.errors,
  seconds: ({ spent }) => Number(spent.seconds.toFixed(3)),
  agent_input_tokens: ({ spent }) => counted(spent.agent)?.inputTokens ?? null,
  agent_output_tokens: ({ spent }) => counted(spent.agent)?.outputTokens ?? null,
  agent_cost: ({ spent }) => spent.agent.cost,
  user_input_tokens: ({ spent }) => counted(spent.user)?.inputTokens ?? null,
  user_output_tokens: ({ spent }) => counted(spent.user)?.outputTokens ?? null,
  user_cost: ({ spent }) => spent.user.cost,
};

/** After the others, whose positions are released. */
const FAILURE_COLUMNS: typeof COLUMNS = {
  progress: ({ progress }) => progress ?? null,
  failure_party: (episode) => failureIn(episode)?.party ?? null,
  failure_kind: (episode) => failureIn(episode)?.kind ?? null,
  failure_message: (episode) => failureIn(episode)?.message ?? null,
};

export function* csvExport(file: RunFile, options: ExportOptions): Iterable<string> {
  const answerKeyShown = Number(showsAnswerKey(file.header().settings));
  const columns: typeof COLUMNS = { ...COLUMNS, answer_key_shown: () => answerKeyShown, ...FAILURE_COLUMNS };
  yield csvRow(Object.keys(columns));
  for (const outline of file.outlines()) {
    if (isWanted(outline, options)) yield csvRow(Object.values(columns).map((cell) => cell(outline)));
  }
}
