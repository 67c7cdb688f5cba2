import type { Message } from "../../env/message.js";
import type { View } from "../../env/participant.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { currentDataset, isReplayable } from "../../run/current-dataset.js";
import type { RunFile } from "../../run/file/run-file.js";
import { isGraded } from "../../run/summary.js";
import { openAiPrompt } from "../../sim/openai-shape.js";
import { stageFor } from "../../sim/stage.js";
import { briefings, visibleTo, withDoneCall } from "../../sim/view.js";
import { type ExportOptions, isWanted } from "./options.js";

type Briefing = Pick<View, "instructions" | "tools">;

/** The agent's prompt and tools for each task, around the policy that the run was played with. */
async function briefingsOf(file: RunFile, options: ExportOptions): Promise<Map<string, Briefing>> {
  const header = file.header();
  const { policy } = header.dataset;
  if (!isReplayable(header)) return new Map(file.taskIds().map((id) => [id, { instructions: policy, tools: [] }]));
  const { settings, dataset } = await currentDataset(file, options);
  const played = { ...dataset, policy, soloPolicy: policy };
  return new Map(file.tasks().map((task) => [task.id, briefings(stageFor(played, task, settings)).agent]));
}

/** What the agent saw and did, up to its own last message. */
function agentsSide({ messages }: EpisodeRecord, solo: boolean): readonly Message[] {
  const visible = visibleTo("agent", messages);
  const shown = visible.slice(0, visible.findLastIndex(({ role }) => role === "agent") + 1);
  return solo ? withDoneCall(shown) : shown;
}

export async function* chatExport(file: RunFile, options: ExportOptions): AsyncIterable<string> {
  const byTask = await briefingsOf(file, options);
  const solo = file.header().settings.mode === "solo";
  for (const record of file.records()) {
    const { id, taskId, trial, status, answerKeyShown } = record;
    const briefing = byTask.get(taskId);
    if (!briefing || !isGraded(status) || !isWanted(record, options)) continue;
    const { messages, tools } = openAiPrompt("agent", { ...briefing, messages: agentsSide(record, solo) });
    const reward = Number(status === "passed");
    yield `${JSON.stringify({ id, taskId, trial, reward, answerKeyShown, messages, tools })}\n`;
  }
}
