import { jsonLine } from "../../base/json.js";
import type { Message } from "../../env/message.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { currentDataset } from "../../run/dataset.js";
import type { Mode } from "../../sim/modes.js";
import { MODES } from "../../sim/modes.js";
import { openAiPrompt } from "../../sim/openai-shape.js";
import { prepareTask } from "../../sim/prepared-task.js";
import type { Briefing } from "../../sim/view.js";
import { briefingOf, visibleTo } from "../../sim/view.js";
import { isReplayable } from "../../store/header.js";
import type { RunFile } from "../../store/run-file.js";
import { isGraded } from "../../summary/summary.js";
import type { ExportOptions } from "./options.js";
import { isWanted } from "./options.js";

/** The agent's prompt and tools for each task, around the policy that the run was played with. */
async function briefingsOf(file: RunFile, options: ExportOptions): Promise<Map<string, Briefing>> {
  const header = file.header();
  const { policy } = header.dataset;
  if (!isReplayable(header)) return new Map(file.taskIds().map((id) => [id, { instructions: policy, tools: [] }]));
  const { settings, dataset } = await currentDataset(file, options, true);
  const played = { ...dataset, policy, soloPolicy: policy };
  return new Map(
    file.tasks().map((task) => [task.id, briefingOf(prepareTask(played, task, settings), "agent", dataset.world.seed)]),
  );
}

/** What the agent saw and did, up to its own last message. */
function agentsSide({ messages }: EpisodeRecord, mode: Mode): readonly Message[] {
  const visible = visibleTo("agent", messages);
  const shown = visible.slice(0, visible.findLastIndex(({ role }) => role === "agent") + 1);
  return mode.written(shown);
}

/** The agent's view of each episode that has a reward or came from a log. */
export async function* conversationsIn(file: RunFile, options: ExportOptions) {
  const byTask = await briefingsOf(file, options);
  const mode = MODES[file.header().settings.mode];
  for (const record of file.records()) {
    const { taskId, status, log } = record;
    const briefing = byTask.get(taskId);
    if (!briefing || !(isGraded(status) || log) || !isWanted(record, options)) continue;
    const { instructions } = log ?? briefing;
    const view = { instructions, tools: briefing.tools, messages: agentsSide(record, mode) };
    yield { record, view, reward: log ? null : Number(status === "passed") };
  }
}

export async function* chatExport(file: RunFile, options: ExportOptions): AsyncIterable<string> {
  for await (const { record, view, reward } of conversationsIn(file, options)) {
    const { id, taskId, trial, answerKeyShown, progress, failure } = record;
    yield jsonLine({ id, taskId, trial, reward, progress, failure, answerKeyShown, ...openAiPrompt("agent", view) });
  }
}
