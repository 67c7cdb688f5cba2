import { InputError } from "../base/errors.js";
import { NO_USAGE } from "../base/usage.js";
import { isUtterance, type Message } from "../env/message.js";
import { replay } from "../env/replay.js";
import type { State, World } from "../env/world.js";
import { type Episode, episodeId, type Spent } from "./episode.js";
import type { PreparedTask } from "./prepared-task.js";
import { claimIn, withoutSignals } from "./signals.js";

/** The steps and errors in these messages. What they cost is left at nothing. */
export function spentOn(messages: readonly Message[]): Spent {
  const opensBatch = (at: number) => messages[at - 1]?.role !== "tool";
  return {
    steps: messages.filter((message, at) => message.role !== "tool" || opensBatch(at)).length,
    errors: messages.filter((message) => message.role === "tool" && message.error).length,
    seconds: 0,
    agent: NO_USAGE,
    user: NO_USAGE,
  };
}

/** An episode that has not begun: nothing said and nothing done. */
export function blankEpisode({ task, dataset }: PreparedTask, trial: number): Episode {
  const id = episodeId(task.id, trial);
  return { id, taskId: task.id, trial, messages: [], inherited: 0, state: dataset.world.seed, spent: spentOn([]) };
}

/** The state that these messages' calls left, for an episode that goes on from there. */
export async function stateLeftBy(
  { dataset: { world }, task, mode }: PreparedTask,
  messages: readonly Message[],
): Promise<State> {
  // Grading passes over a call that changed rows without being a write, but later calls could see those rows.
  const again: World["replay"] = (state, access, call, recorded) =>
    recorded.rows && world.tool(call.name)?.effect !== "write"
      ? world.call(state, access, call)
      : world.replay(state, access, call, recorded);
  return (await replay({ replay: again }, await world.start(task.setup), messages, mode.access)).state;
}

async function after(prepared: PreparedTask, trial: number, messages: readonly Message[]): Promise<Episode> {
  const state = await stateLeftBy(prepared, messages);
  return { ...blankEpisode(prepared, trial), messages, inherited: messages.length, state };
}

export function startEpisode(prepared: PreparedTask, trial: number): Promise<Episode> {
  const { task, mode, dataset } = prepared;
  return after(prepared, trial, task.history.length > 0 ? task.history : mode.opening(dataset));
}

/** Starts a branch of a tree where its parent's episode ended, as if the customer had stayed on the line. */
export async function startBranch(prepared: PreparedTask, parent: Episode): Promise<Episode> {
  const messages = parent.messages.flatMap((message, at): Message[] => {
    const hangsUp = isUtterance(message) && claimIn(message, prepared.rules);
    if (!hangsUp || (message.role === "agent" && prepared.mode.hasCustomer)) return [message];
    return at === parent.messages.length - 1 ? [] : [{ ...message, content: withoutSignals(message.content) }];
  });
  return { ...(await after(prepared, parent.trial, messages)), behaviour: parent.behaviour };
}

/** The episode as it stood just after message `at`. Cutting into a batch of results runs that batch again. */
export async function forkEpisode(
  prepared: PreparedTask,
  source: Episode,
  at: number,
  trial: number,
): Promise<Episode> {
  if (!Number.isInteger(at) || at < 0 || at >= source.messages.length) {
    throw new InputError({
      problem: `episode ${source.id} has no message ${at}`,
      fix:
        source.messages.length > 0 ? `Choose from 0 to ${source.messages.length - 1}.` : "It has no messages at all.",
    });
  }
  let end = at + 1;
  while (source.messages[end - 1]?.role === "tool" && source.messages[end]?.role === "tool") end--;
  const messages = source.messages.slice(0, end);
  const inherited = Math.min(source.inherited, end);
  return {
    ...(await after(prepared, trial, messages)),
    inherited,
    spent: spentOn(messages.slice(inherited)),
    behaviour: source.behaviour,
    forkedFrom: { episode: source.id, at },
  };
}
