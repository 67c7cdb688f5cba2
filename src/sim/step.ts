import type { ToolCall } from "../base/calls.js";
import { addUsage } from "../base/usage.js";
import { otherParty, type Party, type PartyMessage, type ToolMessage } from "../env/message.js";
import type { Reply } from "../env/participant.js";
import { outcomeText } from "../env/world.js";
import type { Episode } from "./episode.js";
import { BadReply, toMessage } from "./reply.js";
import { SIGNALS } from "./signals.js";
import type { Stage } from "./stage.js";
import { DONE_TOOL } from "./view.js";

/** Whose move it is. With `calls`, the party has made them and they are waiting to run. */
export interface Turn {
  party: Party;
  calls?: readonly ToolCall[];
}

export function nextTurn({ mode }: Stage, { messages }: Episode): Turn {
  const last = messages.at(-1);
  if (last?.role === "tool") return { party: last.caller };
  if (last?.toolCalls) return { party: last.role, calls: last.toolCalls };
  return { party: last && mode !== "solo" ? otherParty(last.role) : "agent" };
}

function asSoloMessage(message: PartyMessage): PartyMessage {
  const { toolCalls, ...rest } = message;
  if (!toolCalls) throw new BadReply("in solo mode every reply must be a tool call");
  return toolCalls.some(({ name }) => name === DONE_TOOL.name) ? { ...rest, content: SIGNALS.goal_met } : message;
}

function speak(stage: Stage, episode: Episode, party: Party, reply: Reply): Episode {
  const { messages, spent } = episode;
  const solo = stage.mode === "solo";
  const message = toMessage(party, reply, messages.length);
  // As in τ²-bench, a solo agent's first message stands in for the greeting and is not a step.
  const steps = spent.steps + (solo && messages.length === 0 ? 0 : 1);
  return {
    ...episode,
    messages: [...messages, solo ? asSoloMessage(message) : message],
    spent: { ...spent, steps, [party]: addUsage(spent[party], message.usage) },
  };
}

function runCalls(
  { dataset, mode, budget }: Stage,
  episode: Episode,
  caller: Party,
  calls: readonly ToolCall[],
): Episode {
  let { state } = episode;
  const results = calls.map((call): ToolMessage => {
    const answer = { role: "tool", caller, callId: call.id, name: call.name } as const;
    if (caller === "agent" && budget.allowedTools && !budget.allowedTools.includes(call.name)) {
      return { ...answer, content: `Error: ${call.name} is not available in this task.`, error: true, blocked: true };
    }
    const outcome = dataset.world.call(state, mode === "solo" ? "all" : caller, call);
    state = outcome.state;
    return { ...answer, content: outcomeText(outcome), error: !outcome.ok };
  });
  const { spent } = episode;
  const errors = spent.errors + results.filter(({ error }) => error).length;
  return {
    ...episode,
    state,
    messages: [...episode.messages, ...results],
    spent: { ...spent, steps: spent.steps + 1, errors },
  };
}

/** Advances an episode by one step: it runs the calls that are waiting, or else adds the next party's reply. */
export function step(stage: Stage, episode: Episode, reply: Reply = ""): Episode {
  const { party, calls } = nextTurn(stage, episode);
  return calls ? runCalls(stage, episode, party, calls) : speak(stage, episode, party, reply);
}
