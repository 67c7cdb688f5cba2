import type { ToolSpec } from "../base/calls.js";
import { oncePer } from "../base/once.js";
import { isUtterance, type Message, type Party, type Utterance } from "../env/message.js";
import type { View } from "../env/participant.js";
import { toolSpec } from "../env/tool-spec.js";
import type { World } from "../env/world.js";
import { BEHAVIOURS } from "./behaviours.js";
import type { Episode } from "./episode.js";
import { agentInstructions, userInstructions } from "./prompts.js";
import { SIGNALS, withoutSignals } from "./signals.js";
import type { Stage } from "./stage.js";

/** How an agent ends an episode in solo mode. */
export const DONE_TOOL: ToolSpec = {
  name: "done",
  description: "Call this, alone, when the ticket needs nothing more.",
  parameters: { type: "object", properties: {} },
};

// One list for all tasks, so that the model client serialises it once.
const domainTools = oncePer((world: World) => ({
  agent: world.toolsFor("agent").map(toolSpec),
  user: world.toolsFor("user").map(toolSpec),
  solo: [...world.toolsFor("all").map(toolSpec), DONE_TOOL],
}));

function only(tools: readonly ToolSpec[], names: readonly string[] | undefined): readonly ToolSpec[] {
  return names ? tools.filter((tool) => tool === DONE_TOOL || names.includes(tool.name)) : tools;
}

/** What each party is told before the conversation starts. */
export const briefings = oncePer((stage: Stage): Record<Party, Pick<View, "instructions" | "tools">> => {
  const tools = domainTools(stage.dataset.world);
  const userTools = only(tools.user, stage.task.userTools);
  return {
    agent: {
      instructions: agentInstructions(stage),
      tools: only(stage.mode === "solo" ? tools.solo : tools.agent, stage.budget.allowedTools),
    },
    user: { instructions: userInstructions(stage, userTools.length > 0), tools: userTools },
  };
});

const asHeard = oncePer(
  ({ role, content }: Utterance): Message => ({
    role,
    content: role === "user" && content.includes("###") ? withoutSignals(content) || content : content,
  }),
);

/** A party's own messages and results, and only the words of the other party. */
export function visibleTo(party: Party, messages: readonly Message[]): Message[] {
  const visible: Message[] = [];
  for (const message of messages) {
    if ((message.role === "tool" ? message.caller : message.role) === party) visible.push(message);
    else if (isUtterance(message)) visible.push(asHeard(message));
  }
  return visible;
}

/** A solo agent's closing call is stored as the stop signal. This shows it as the call that it was. */
export function withDoneCall(visible: readonly Message[]): readonly Message[] {
  if (visible.at(-1)?.content !== SIGNALS.goal_met) return visible;
  const toolCalls = [{ id: "done", name: DONE_TOOL.name, arguments: {} }];
  return visible.with(-1, { role: "agent", content: null, toolCalls });
}

export function viewOf(stage: Stage, episode: Episode, party: Party, signal: AbortSignal): View {
  const { instructions, tools } = briefings(stage)[party];
  const habit = party === "user" && episode.behaviour && BEHAVIOURS[episode.behaviour];
  return {
    episodeId: episode.id,
    instructions: habit ? `${instructions}\n\n<habit>\n${habit}\n</habit>` : instructions,
    messages: visibleTo(party, episode.messages),
    tools,
    signal,
  };
}
