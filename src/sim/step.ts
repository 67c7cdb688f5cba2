import type { ToolCall } from "../base/calls.js";
import { appended } from "../base/growing.js";
import { addUsage } from "../base/usage.js";
import { otherParty, type Party, type ToolMessage } from "../env/message.js";
import type { Reply } from "../env/participant.js";
import { isFlagged, outcomeText } from "../env/world.js";
import { withBluff } from "./bluff.js";
import type { Episode } from "./episode.js";
import type { PreparedTask } from "./prepared-task.js";
import { toMessage } from "./reply.js";

/** Whose move it is. With `calls`, the party has made them and they are waiting to run. */
export interface Turn {
  party: Party;
  calls?: readonly ToolCall[];
}

export function nextTurn({ mode }: PreparedTask, { messages }: Episode): Turn {
  const last = messages.at(-1);
  if (last?.role === "tool") return { party: last.caller };
  if (last?.toolCalls) return { party: last.role, calls: last.toolCalls };
  return { party: last && mode.hasCustomer ? otherParty(last.role) : "agent" };
}

function speak({ mode, dataset }: PreparedTask, episode: Episode, party: Party, reply: Reply): Episode {
  const { messages, spent } = episode;
  const message = withBluff(dataset.world, episode, toMessage(party, reply, messages.length));
  // Where there is no greeting, the agent's first message stands in for it and is not a step.
  const steps = spent.steps + Number(messages.length > 0);
  return {
    ...episode,
    messages: appended(messages, [mode.stored(message)]),
    spent: { ...spent, steps, [party]: addUsage(spent[party], message.usage) },
  };
}

async function runCalls(
  { dataset, mode, budget }: PreparedTask,
  episode: Episode,
  { party: caller, calls = [] }: Turn,
): Promise<Episode> {
  let { state } = episode;
  const results: ToolMessage[] = [];
  for (const call of calls) {
    const answer = { role: "tool", caller, callId: call.id, name: call.name } as const;
    if (caller === "agent" && budget.allowedTools && !budget.allowedTools.includes(call.name)) {
      results.push({
        ...answer,
        content: `Error: ${call.name} is not available in this task.`,
        error: true,
        blocked: true,
      });
      continue;
    }
    const pending = dataset.world.call(state, mode.access[caller] ?? caller, call);
    const outcome = pending instanceof Promise ? await pending : pending;
    state = outcome.state;
    results.push({ ...answer, content: outcomeText(outcome), error: isFlagged(outcome), ...outcome.trace });
  }
  const { spent } = episode;
  const errors = spent.errors + results.filter(({ error }) => error).length;
  return {
    ...episode,
    state,
    messages: appended(episode.messages, results),
    spent: { ...spent, steps: spent.steps + 1, errors },
  };
}

/** Advances an episode by one step: it runs the calls that are waiting, or else adds the next party's reply. */
export async function step(prepared: PreparedTask, episode: Episode, reply: Reply = ""): Promise<Episode> {
  const turn = nextTurn(prepared, episode);
  return turn.calls ? runCalls(prepared, episode, turn) : speak(prepared, episode, turn.party, reply);
}
