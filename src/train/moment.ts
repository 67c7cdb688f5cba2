import type { Party } from "../env/message.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import type { Episode } from "../sim/episode.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { addedSince, observationOf, outcomeOf, type Prompt, promptOf, type Seen } from "./disclosure.js";
import type { EpisodeState, EpisodeUpdate, Reward } from "./shapes.js";

/** What stays the same throughout a served episode. */
export interface Sitting {
  id: string;
  seat: Party;
  reward: Reward;
  prepared: PreparedTask;
  taskIndex: number;
}

/** A served episode after so many actions. It never changes, so a retry can be answered from it in either form. */
export class Moment {
  readonly update: EpisodeUpdate;
  /** The first and last moments are kept for retries, and must not keep the dataset of a fresh task alive. */
  readonly #source: Prompt | Parameters<typeof promptOf>;

  constructor(sitting: Sitting, step: number, episode: Episode, record?: EpisodeRecord, seen?: Seen) {
    const { id, seat, reward, prepared, taskIndex } = sitting;
    const added = addedSince(seen, prepared, episode, seat);
    this.update = { id, domain: prepared.dataset.name, taskIndex, step, added, ...outcomeOf(record, seat, reward) };
    this.#source = record || !seen ? promptOf(prepared, episode, seat) : [prepared, episode, seat];
  }

  state(): EpisodeState {
    const { id, domain, taskIndex, step, added: _, ...outcome } = this.update;
    const observation = observationOf(Array.isArray(this.#source) ? promptOf(...this.#source) : this.#source);
    return { id, domain, taskIndex, step, observation, ...outcome, failedChecks: [...outcome.failedChecks] };
  }
}
