import { InputError, Interruption } from "../base/errors.js";
import { otherParty, type Party } from "../env/message.js";
import type { Participant } from "../env/participant.js";
import { openEpisode, recordOf } from "../run/play.js";
import type { PreparedRun } from "../run/prepare.js";
import { converse } from "../sim/converse.js";
import { type Episode, episodeId } from "../sim/episode.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { withAction } from "./action.js";
import type { Collection } from "./collection.js";
import type { Seen } from "./disclosure.js";
import { Moment, type Sitting } from "./moment.js";
import type { EpisodeAction, EpisodeState, Reward } from "./shapes.js";

/** An episode that the caller plays one action at a time. */
export interface EnvironmentEpisode {
  readonly state: EpisodeState;
  /** Takes an action, and plays on to the caller's next turn or to the verdict. If it throws, no turn was used. */
  step(action: EpisodeAction): Promise<EpisodeState>;
  /** A copy that goes its own way from here: its writes reach neither the original nor other forks. */
  fork(): EnvironmentEpisode;
  /** Abandons the episode if it is live. An abandoned episode is not saved. */
  close(): Promise<void>;
}

/** The episode cannot do that in its present state. */
export class EpisodeConflict extends InputError {}

// Made once, since every episode is closed and few are used afterwards.
const CLOSED = new EpisodeConflict({ problem: "the episode is closed", fix: "Start another with a reset." });

export const alreadyOver = () =>
  new EpisodeConflict({ problem: "the episode is over", fix: "Start another with a reset." });

/** What the episodes of one environment share. */
export interface EnvironmentContext {
  run: PreparedRun;
  seat: Party;
  reward: Reward;
  collection: Collection | undefined;
  live: Set<EnvironmentEpisode>;
  /** Counts the starts and forks of a task, so that each gets its own habit and its own cached replies. */
  nextAttempt(taskId: string): number;
}

export class ServedEpisode implements EnvironmentEpisode {
  // `#` keeps the task from being logged.
  readonly #startedAt = new Date().toISOString();
  readonly #closing = new AbortController();
  readonly #context: EnvironmentContext;
  readonly #sitting: Sitting;
  readonly #letGo: (() => void) | undefined;
  #episode: Episode;
  #moment: Moment | undefined;
  #busy = false;

  private constructor(context: EnvironmentContext, prepared: PreparedTask, taskIndex: number, episode: Episode) {
    this.#context = context;
    // The episode's own id spells out its task's, so the caller gets another.
    this.#sitting = { id: crypto.randomUUID(), seat: context.seat, reward: context.reward, prepared, taskIndex };
    this.#episode = episode;
    this.#letGo = prepared.dataset.world.sessions?.hold(() => this.#episode.state);
    context.live.add(this);
  }

  /** Plays up to the caller's first turn. */
  static async open(context: EnvironmentContext, prepared: PreparedTask, taskIndex: number): Promise<ServedEpisode> {
    const start = await openEpisode(context.run.settings, prepared, context.nextAttempt(prepared.task.id));
    const served = new ServedEpisode(context, prepared, taskIndex, start);
    try {
      await served.#playFrom(async () => start, 0);
      return served;
    } catch (error) {
      await served.close();
      throw error;
    }
  }

  get moment(): Moment {
    this.#moment ??= new Moment(this.#sitting, 0, this.#episode);
    return this.#moment;
  }

  get state(): EpisodeState {
    return this.moment.state();
  }

  async step(action: EpisodeAction): Promise<EpisodeState> {
    return (await this.advance(action)).state();
  }

  /** `step`, without the cost of the whole observation. */
  async advance(action: EpisodeAction): Promise<Moment> {
    this.#requireTurn();
    const { step, added } = this.moment.update;
    const seen = { episode: this.#episode, length: added.from + added.messages.length };
    await this.#playFrom(() => withAction(this.#sitting.prepared, this.#episode, action), step + 1, seen);
    return this.moment;
  }

  fork(): ServedEpisode {
    this.#requireTurn();
    const { id, seat, prepared, taskIndex } = this.#sitting;
    if (this.#counterpart?.keepsMemory) {
      throw new EpisodeConflict({
        problem: `the ${otherParty(seat)} keeps a memory of its own, which cannot be forked`,
        fix: "Reset with the same taskIndex instead.",
      });
    }
    const { taskId, messages } = this.#episode;
    const trial = this.#context.nextAttempt(taskId);
    const forkedFrom = { episode: id, at: messages.length - 1 };
    const copy = { ...this.#episode, id: episodeId(taskId, trial), trial, forkedFrom };
    const fork = new ServedEpisode(this.#context, prepared, taskIndex, copy);
    fork.#moment = new Moment(fork.#sitting, this.moment.update.step, copy);
    return fork;
  }

  async close(): Promise<void> {
    this.#closing.abort(CLOSED);
    this.#letGo?.();
    if (this.#context.live.delete(this)) await this.#counterpart?.end?.(this.#episode.id);
  }

  get #counterpart(): Participant | undefined {
    return this.#context.run.participants(this.#sitting.prepared)[otherParty(this.#sitting.seat)];
  }

  #requireTurn(): void {
    if (this.moment.update.status !== "live") throw alreadyOver();
    this.#closing.signal.throwIfAborted();
    if (this.#busy) throw new EpisodeConflict({ problem: "a step is under way", fix: "Wait for its answer." });
  }

  /** Nothing is kept until all has gone well, saving included, so a step that throws can be taken again. */
  async #playFrom(begin: () => Promise<Episode>, actions: number, seen?: Seen): Promise<void> {
    const { run, collection } = this.#context;
    const { id, seat, prepared } = this.#sitting;
    const { signal } = this.#closing;
    const participants = { [otherParty(seat)]: this.#counterpart };
    this.#busy = true;
    let start: Episode | undefined;
    try {
      start = await begin();
      const options = { controller: run.controller, signal };
      const episode = start.stop ? start : await converse(prepared, start, participants, options);
      const { stop } = episode;
      const record = stop && (await recordOf(run, prepared, { ...episode, stop }, this.#startedAt, signal));
      signal.throwIfAborted();
      const moment = new Moment(this.#sitting, actions, episode, record, seen);
      if (record) collection?.save({ ...record, id });
      [this.#episode, this.#moment] = [episode, moment];
    } catch (error) {
      // A wrong model name or an unwritable file is no fault of the action.
      const isSetUp = start && error instanceof InputError && !(error instanceof EpisodeConflict);
      throw isSetUp ? new Interruption(error.message, { cause: error }) : error;
    } finally {
      this.#busy = false;
    }
    if (this.#episode.stop) await this.close();
  }
}
