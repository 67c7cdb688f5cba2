import type { Dataset } from "../env/dataset.js";
import type { ReplayedCall } from "../env/replay.js";
import type { Task } from "../env/task.js";
import { findConduct } from "../grade/conduct/index.js";
import type { EpisodeRecord, Finding } from "../grade/verdict.js";
import { withVerdict } from "../run/play.js";
import { prepareTask } from "../sim/prepared-task.js";
import { spentIn } from "../tau2/results/imported.js";
import type { ChatLog } from "./chat-log.js";
import { endingOf } from "./ending.js";
import { recordedCalls } from "./recorded-world.js";

/** Whether a call may have verified the caller unseen: its tool is unknown, or its result is missing or not as usual. */
function isGap({ outcome, response }: ReplayedCall): boolean {
  if (!outcome.ok) return !response.error;
  const { tool, input, result } = outcome;
  // A list of matches may rightly verify nobody.
  return !Array.isArray(result) && tool.verifies !== undefined && tool.verifies(input, result) === undefined;
}

function doubting(finding: Finding, calls: readonly ReplayedCall[]): Finding {
  const followsGap = calls.some((made) => made.message <= finding.message && isGap(made));
  return followsGap && ["identity", "privacy"].includes(finding.rule) ? { ...finding, unsure: true } : finding;
}

/** A logged conversation as an episode with findings and an ending, and no verdict. The dataset's world is a recorded one. */
export function episodeOfLog(dataset: Dataset, task: Task, line: number, log: ChatLog): EpisodeRecord {
  const { world } = dataset;
  const { messages, instructions, fields } = log;
  // With no customer, the case can only have been given in the system prompt.
  const ticket = messages.some(({ role }) => role === "user") ? undefined : instructions;
  const spent = spentIn(messages, 0, { agent: null, user: null });
  const episode = { id: task.id, taskId: task.id, trial: 0, messages, inherited: 0, state: world.seed, spent };
  const stop = endingOf(prepareTask(dataset, task), episode);
  const calls = recordedCalls(world, messages);
  const findings = findConduct({ world, messages, calls, ticket }).map((finding) => doubting(finding, calls));
  return {
    ...withVerdict({ ...episode, stop }, { status: "ungraded", checks: [], findings }),
    startedAt: "",
    log: { line, instructions, fields },
  };
}
