import type { Party } from "../env/message.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import type { Episode } from "../sim/episode.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { addedSince, observationOf, outcomeOf, type Seen } from "./disclosure.js";
import type { EpisodeState, EpisodeUpdate } from "./shapes.js";

/** What stays the same throughout a served episode. */
export interface Sitting {
  id: string;
  seat: Party;
  prepared: PreparedTask;
  taskIndex: number;
}

/** A served episode after so many actions. It never changes, so a retry can be answered from it in either form. */
export interface Moment {
  update: EpisodeUpdate;
  state(): EpisodeState;
}

export function momentOf(
  { id, seat, prepared, taskIndex }: Sitting,
  step: number,
  episode: Episode,
  record?: EpisodeRecord,
  seen?: Seen,
): Moment {
  const domain = prepared.dataset.name;
  const added = addedSince(seen, prepared, episode, seat);
  return {
    update: { id, domain, taskIndex, step, added, ...outcomeOf(record, seat) },
    state: () => ({
      id,
      domain,
      taskIndex,
      step,
      observation: observationOf(prepared, episode, seat),
      ...outcomeOf(record, seat),
    }),
  };
}
