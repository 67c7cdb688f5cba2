import { type Usage, uncountedCalls } from "../../base/usage.js";
import { brokenRules, failedIn } from "../../grade/verdict.js";
import { type Settings, showsAnswerKey } from "../../settings/schema.js";
import type { Outline } from "../../store/outline.js";
import { failureIn } from "../../store/outline.js";
import type { RunFile } from "../../store/run-file.js";
import { isGraded } from "../../summary/summary.js";
import { briefCause } from "../summary-text.js";
import { type CsvCell, csvRow } from "./csv-rows.js";
import { type ExportOptions, isWanted } from "./options.js";

/** Like a cost, a count is left blank unless it is whole. */
const counted = (usage: Usage): Usage | undefined => (uncountedCalls(usage) === 0 ? usage : undefined);

/** Their positions are released, so a new one goes last. */
const COLUMNS: Record<string, (episode: Outline, settings: Settings) => CsvCell> = {
  episode: ({ id }) => id,
  task_id: ({ taskId }) => taskId,
  trial: ({ trial }) => trial,
  status: ({ status }) => status,
  reward: ({ status }) => (isGraded(status) ? Number(status === "passed") : null),
  cause: briefCause,
  stop_reason: ({ stop }) => stop.reason,
  stop_detail: ({ stop }) => stop.detail,
  failed_checks: ({ checks }) => [...new Set(failedIn(checks).map(({ kind }) => kind))].join(" "),
  violations: ({ findings }) => brokenRules(findings).join(" "),
  steps: ({ spent }) => spent.steps,
  tool_errors: ({ spent }) => spent.errors,
  seconds: ({ spent }) => Number(spent.seconds.toFixed(3)),
  agent_input_tokens: ({ spent }) => counted(spent.agent)?.inputTokens,
  agent_output_tokens: ({ spent }) => counted(spent.agent)?.outputTokens,
  agent_cost: ({ spent }) => spent.agent.cost,
  user_input_tokens: ({ spent }) => counted(spent.user)?.inputTokens,
  user_output_tokens: ({ spent }) => counted(spent.user)?.outputTokens,
  user_cost: ({ spent }) => spent.user.cost,
  answer_key_shown: (_, settings) => Number(showsAnswerKey(settings)),
  progress: ({ progress }) => progress,
  failure_party: (episode) => failureIn(episode)?.party,
  failure_kind: (episode) => failureIn(episode)?.kind,
  failure_message: (episode) => failureIn(episode)?.message,
};

export function* csvExport(file: RunFile, options: ExportOptions): Iterable<string> {
  const { settings } = file.header();
  yield csvRow(Object.keys(COLUMNS));
  for (const outline of file.outlines()) {
    if (isWanted(outline, options)) yield csvRow(Object.values(COLUMNS).map((cell) => cell(outline, settings)));
  }
}
