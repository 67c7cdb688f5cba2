import type { ToolSpec } from "../base/calls.js";
import type { Dataset } from "../env/dataset.js";
import type { Message, PartyMessage } from "../env/message.js";
import { OWN_TOOLS, type ToolAccess } from "../env/replay.js";
import type { Task } from "../env/task.js";
import { dialogueInstructions, GREETING, planInstructions, soloInstructions } from "./prompts.js";
import { BadReply } from "./reply.js";
import { SIGNALS } from "./signals.js";

/** `solo`: no user, and the agent holds every tool. `plan`: the agent is given the reference solution. */
export const MODE_NAMES = ["dialogue", "solo", "plan"] as const;
export type ModeName = (typeof MODE_NAMES)[number];

/** How an agent with no customer ends its episode. */
export const DONE_TOOL: ToolSpec = {
  name: "done",
  description: "Call this, alone, when the ticket needs nothing more.",
  parameters: { type: "object", properties: {} },
};

/** Who takes part in an episode, and what the agent is given. */
export interface Mode {
  /** Without one, the agent takes every turn and ends the episode itself. */
  hasCustomer: boolean;
  showsSolution: boolean;
  access: ToolAccess;
  /** Offered to the agent beside the world's. */
  tools: readonly ToolSpec[];
  /** Which of the dataset's policies binds the agent. */
  policy: "policy" | "soloPolicy";
  instructions(dataset: Dataset, task: Task, ownPrompt?: string): string;
  /** What an episode starts with, unless its task has a history. */
  opening(dataset: Dataset): Message[];
  /** A reply as the transcript holds it. */
  stored(message: PartyMessage): PartyMessage;
  /** The agent's messages as it wrote them. */
  written(visible: readonly Message[]): readonly Message[];
}

const dialogue: Mode = {
  hasCustomer: true,
  showsSolution: false,
  access: OWN_TOOLS,
  tools: [],
  policy: "policy",
  instructions: dialogueInstructions,
  opening: ({ domain }) => [{ role: "agent", content: domain.prompts?.greeting ?? GREETING }],
  stored: (message) => message,
  written: (visible) => visible,
};

const solo: Mode = {
  hasCustomer: false,
  showsSolution: false,
  access: { agent: "all" },
  tools: [DONE_TOOL],
  policy: "soloPolicy",
  instructions: soloInstructions,
  opening: () => [],
  stored(message) {
    const { toolCalls, ...rest } = message;
    if (!toolCalls) throw new BadReply("in solo mode every reply must be a tool call");
    return toolCalls.some(({ name }) => name === DONE_TOOL.name) ? { ...rest, content: SIGNALS.goal_met } : message;
  },
  written(visible) {
    if (visible.at(-1)?.content !== SIGNALS.goal_met) return visible;
    const toolCalls = [{ id: "done", name: DONE_TOOL.name, arguments: {} }];
    return visible.with(-1, { role: "agent", content: null, toolCalls });
  },
};

export const MODES: Record<ModeName, Mode> = {
  dialogue,
  solo,
  plan: { ...dialogue, showsSolution: true, instructions: planInstructions },
};
