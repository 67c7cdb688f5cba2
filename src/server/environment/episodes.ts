import { HTTPException } from "hono/http-exception";
import { sameJson } from "../../base/json.js";
import type { Moment } from "../../train/moment.js";
import { alreadyOver, type ServedEpisode } from "../../train/served-episode.js";
import type { EpisodeAction } from "../../train/shapes.js";
import { IDEMPOTENCY_HEADER } from "./requests.js";

export interface EpisodeLimits {
  maxEpisodes: number;
  idleSeconds: number;
}

/** A request and its answer, which a retry gets again even while the first is in flight. */
interface Answered {
  request: unknown;
  answer: Promise<Moment>;
}

interface Entry {
  /** Dropped once it is over, and with it the dataset of a fresh task. */
  episode: ServedEpisode | undefined;
  moment: Moment;
  /** The idempotency key that it was made with. */
  key: string | undefined;
  expiry: NodeJS.Timeout;
  stepping: boolean;
  lastStep?: Answered & { step: number };
}

/** Finished episodes stay for retries without counting as live. At least this many do, unless they expire. */
const FINISHED_KEPT = 1000;

const conflict = (message: string) => new HTTPException(409, { message });

/** The episodes that clients hold: how many there may be, when they expire, and what a retry gets. */
export class Episodes {
  private readonly entries = new Map<string, Entry>();
  private readonly finished = new Set<string>();
  private readonly byKey = new Map<string, Answered>();
  private starting = 0;

  constructor(
    private readonly limits: EpisodeLimits,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** A reset or a fork. With a key, the same request makes one episode however often it comes. */
  start(
    key: string | undefined,
    request: unknown,
    make: () => ServedEpisode | Promise<ServedEpisode>,
  ): Promise<Moment> {
    if (key === undefined) return this.admit(key, make);
    const earlier = this.byKey.get(key);
    if (earlier && sameJson(earlier.request, request)) return earlier.answer;
    if (earlier) throw conflict(`This ${IDEMPOTENCY_HEADER} came with another request. Use a new one for each.`);
    const answer = this.admit(key, make);
    this.byKey.set(key, { request, answer });
    answer.catch(() => this.byKey.delete(key));
    return answer;
  }

  find(id: string): Moment {
    return this.touch(id).moment;
  }

  fork(key: string | undefined, id: string): Promise<Moment> {
    return this.start(key, { fork: id }, () => {
      const { episode } = this.touch(id);
      if (!episode) throw alreadyOver();
      return episode.fork();
    });
  }

  async step(id: string, step: number, action: EpisodeAction): Promise<Moment> {
    const entry = this.touch(id);
    const earlier = entry.lastStep;
    if (earlier?.step === step && sameJson(earlier.request, action)) return earlier.answer;
    const at = entry.moment.update.step;
    if (entry.stepping) throw conflict(`Step ${at} is under way with another action. Wait for its answer.`);
    if (step !== at) throw conflict(`The episode is at step ${at}, not ${step}. Its state is at GET /episodes/${id}.`);
    if (!entry.episode) throw alreadyOver();
    entry.stepping = true;
    entry.lastStep = { step, request: action, answer: entry.episode.advance(action) };
    try {
      entry.moment = await entry.lastStep.answer;
      this.retireIfOver(entry);
      return entry.moment;
    } catch (error) {
      entry.lastStep = earlier;
      throw error;
    } finally {
      entry.stepping = false;
      if (this.entries.has(id)) entry.expiry.refresh();
    }
  }

  async close(id: string): Promise<void> {
    const entry = this.entries.get(id);
    if (!entry) return;
    clearTimeout(entry.expiry);
    this.entries.delete(id);
    this.finished.delete(id);
    if (entry.key !== undefined) this.byKey.delete(entry.key);
    await entry.episode?.close().catch(this.onError);
  }

  private async admit(key: string | undefined, make: () => ServedEpisode | Promise<ServedEpisode>): Promise<Moment> {
    const { maxEpisodes, idleSeconds } = this.limits;
    if (this.entries.size - this.finished.size + this.starting >= maxEpisodes) {
      const message = `The limit of ${maxEpisodes} live episodes is reached. Finish or close one, or raise --max-episodes.`;
      throw new HTTPException(429, { message });
    }
    this.starting++;
    try {
      const episode = await make();
      const { moment } = episode;
      const { id } = moment.update;
      const expiry = setTimeout(this.expire, idleSeconds * 1000, id).unref();
      const entry: Entry = { episode, moment, key, expiry, stepping: false };
      this.entries.set(id, entry);
      this.retireIfOver(entry);
      return moment;
    } finally {
      this.starting--;
    }
  }

  private readonly expire = (id: string) => this.entries.get(id)?.stepping || this.close(id);

  private touch(id: string): Entry {
    const entry = this.entries.get(id);
    if (!entry) {
      const message = `There is no such episode. It may have been closed, or been idle for ${this.limits.idleSeconds} seconds. Start another with POST /episodes.`;
      throw new HTTPException(404, { message });
    }
    entry.expiry.refresh();
    return entry;
  }

  private retireIfOver(entry: Entry): void {
    const { id, status } = entry.moment.update;
    if (status === "live" || !this.entries.has(id)) return;
    entry.episode = undefined;
    this.finished.add(id);
    const [oldest = id] = this.finished;
    if (this.finished.size > Math.max(FINISHED_KEPT, this.limits.maxEpisodes)) void this.close(oldest);
  }
}
