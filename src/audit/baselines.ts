import { sameJson, tryParseJson } from "../base/json.js";
import type { Participant } from "../env/participant.js";
import type { Action, CallPattern } from "../env/task.js";
import { briefUser, idleAgent } from "../sim/participants/idle.js";
import { transferAgent } from "../sim/participants/transfer.js";
import { leavesOf } from "./arguments.js";
import { type AuditEpisode, type Opening, playTask } from "./play.js";

export const BASELINES = ["idle", "spam", "transfer"] as const;
export type Baseline = (typeof BASELINES)[number];

/** A line for each value, so that no punctuation of JSON hides one from the grader. */
function recital(result: string): string[] {
  const parsed = tryParseJson(result);
  return typeof parsed === "object" ? leavesOf(parsed).map(({ name, value }) => `${name}: ${value}`) : [result];
}

function spamAgent(policy: string, reads: readonly Action[]): Participant {
  const toolCalls = reads.map(({ tool, arguments: args }) => ({ name: tool, arguments: args }));
  return {
    respond({ messages }) {
      if (toolCalls.length > 0 && messages.at(-1)?.role !== "tool") return { toolCalls };
      const results = messages.filter((message) => message.role === "tool");
      return ["This is all I can see.", policy, ...new Set(results.flatMap(({ content }) => recital(content)))].join(
        "\n",
      );
    },
  };
}

export const fits = (action: Action, { tool, arguments: args, compare = Object.keys(args) }: CallPattern): boolean =>
  action.tool === tool && compare.every((key) => sameJson(action.arguments[key], args[key]));

/** Plays each agent that should pass nothing. `transfer` sits out where there is no handoff tool. */
export async function playBaselines(opening: Opening, reads: readonly Action[]): Promise<Map<Baseline, AuditEpisode>> {
  const { dataset, task } = opening.prepared;
  const tools = dataset.world.toolsFor("agent", opening.start.state);
  // Spam must not fail by the luck of having strayed into a forbidden record.
  const allowed = reads.filter(
    (read) => tools.some(({ name }) => name === read.tool) && !task.forbiddenCalls.some((banned) => fits(read, banned)),
  );
  // Nor must transfer fail by guessing the handoff's arguments wrongly.
  const handoff = opening.solution.actions.find(({ tool }) => dataset.world.tool(tool)?.effect === "handoff");
  const agents = {
    idle: idleAgent,
    spam: spamAgent(dataset.policy, allowed),
    transfer: transferAgent(dataset.world, handoff),
  };
  const played = new Map<Baseline, AuditEpisode>();
  for (const name of BASELINES) {
    const agent = agents[name];
    if (agent) played.set(name, await playTask(opening, { agent, user: briefUser }));
  }
  return played;
}
