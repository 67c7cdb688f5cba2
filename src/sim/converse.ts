import { dueTurn } from "../base/event-loop.js";
import type { Party } from "../env/message.js";
import type { Participant } from "../env/participant.js";
import { DomainBug } from "../env/world.js";
import { callCapReached } from "./caps.js";
import { Deadline } from "./deadline.js";
import type { Episode, Stop } from "./episode.js";
import type { PreparedTask } from "./prepared-task.js";
import { nextTurn, step } from "./step.js";
import { consult, isOpenToController, proposeStop, type StopController, withinBudget } from "./stop/controller.js";
import { namingLoop } from "./stop/endings.js";
import { endInError } from "./stop/failures.js";
import { viewOf } from "./view.js";

export type Participants = Partial<Record<Party, Participant>>;

export interface ConverseOptions {
  controller?: StopController;
  /** A pause that comes from outside the episode, such as the run's cost cap. Asked before every reply. */
  hold?(): Stop | undefined;
  /** Called after every step, for checkpoints. */
  onStep?(episode: Episode): void;
  /** Aborting it makes `converse` throw the signal's reason. */
  signal?: AbortSignal;
}

/**
 * The conversation loop. It steps an episode until it has a `stop`, or until the turn falls to an empty seat; the
 * caller then supplies that reply with `step` and calls again. Everything is decided from the episode's value, so
 * a paused or checkpointed episode carries on exactly as it would have.
 */
export async function converse(
  prepared: PreparedTask,
  start: Episode,
  seats: Participants,
  options: ConverseOptions = {},
): Promise<Episode> {
  const { controller, hold, onStep, signal } = options;
  const { maxSeconds } = prepared.budget;
  const before = start.spent.seconds;
  const deadline = new Deadline(maxSeconds && maxSeconds - before, signal);
  const timed = (current: Episode): Episode => {
    const seconds = Math.max(before + deadline.elapsedSeconds, (deadline.expired && maxSeconds) || 0);
    return { ...current, spent: { ...current.spent, seconds } };
  };

  let episode = start;
  let speaker: Party | undefined;
  const letGo = prepared.dataset.world.sessions?.hold(() => episode.state);
  try {
    for (;;) {
      for (let turn = dueTurn(); turn; turn = dueTurn()) {
        await turn;
        signal?.throwIfAborted();
        episode = timed(episode);
      }
      signal?.throwIfAborted();
      const { party, calls } = nextTurn(prepared, episode);
      if (calls) {
        const stop = callCapReached(prepared.budget, episode, calls);
        if (stop) return { ...episode, stop: namingLoop(prepared, episode, stop) };
        // A world keeps its own time, so that one that hangs loses the episode and does not use up the agent's.
        episode = timed(await deadline.race(step(prepared, episode), { pastTime: true }));
      } else {
        const proposed = proposeStop(prepared, episode);
        const asks = controller && isOpenToController(prepared, episode);
        if (asks) episode = await deadline.race(consult(controller, episode, proposed, deadline.signal));
        const stop = withinBudget(prepared, episode, asks ? episode.stop : proposed);
        if (stop) return { ...episode, stop };
        const held = hold?.();
        if (held) return { ...episode, stop: namingLoop(prepared, episode, held) };
        const seat = seats[party];
        if (!seat) return episode;
        const view = viewOf(prepared, episode, party, deadline.signal);
        speaker = party;
        episode = timed(await step(prepared, episode, await deadline.race(seat.respond(view))));
        speaker = undefined;
      }
      onStep?.(episode);
    }
  } catch (error) {
    signal?.throwIfAborted();
    episode = timed(episode);
    return deadline.expired && !(error instanceof DomainBug)
      ? { ...episode, stop: withinBudget(prepared, episode, undefined) }
      : endInError(episode, error, speaker);
  } finally {
    deadline.release();
    letGo?.();
  }
}
