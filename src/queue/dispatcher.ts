import { randomUUID } from "node:crypto";
import { Queue, QueueEvents } from "bullmq";
import type { Redis } from "ioredis";
import { Interruption } from "../base/errors.js";
import { abortable } from "../llm/abort.js";
import type { Warn } from "../run/plan.js";
import type { Stop } from "../sim/episode.js";
import type { Increment } from "../store/progress.js";
import { KEYS_LAST_SECONDS } from "./expiry.js";
import { type Brief, type EpisodeJob, type JobOutcome, KEYS, QUEUE } from "./protocol.js";
import { type RedisLink, repeatedly } from "./redis.js";

const LOOK_EVERY_MS = 1000;
/** The keys of BullMQ's that outlive a job. */
const QUEUE_KEYS = ["wait", "active", "stalled", "marker", "events", "meta", "id"];
const REDIS_PATIENCE_MS = 15_000;
/** These count looks, so that time for which this process was suspended is held against nobody. */
const LOOKS_UNTIL = { redisIsGone: REDIS_PATIENCE_MS / LOOK_EVERY_MS, jobIsGone: 5, warning: 2, noWorker: 60 };

/** `vanished`: its worker fell silent, or Redis forgot the job. */
export type Ending = JobOutcome | { vanished: true };

interface Pending {
  onStep(increment: Increment): void;
  resolve(ending: Ending): void;
  reject(error: unknown): void;
  looksMissing: number;
}

/** A coordinator's side of the queue: it sends jobs, hears how they go, and notices when nobody can answer. */
export class Dispatcher {
  private readonly session = randomUUID();
  private readonly pending = new Map<string, Pending>();
  private readonly queue: Queue<EpisodeJob>;
  private readonly presence: Redis;
  private readonly cleanUps: (() => void)[] = [];
  private failure: Interruption | undefined;
  private looksWithout = { redis: 0, worker: 0 };

  constructor(
    private readonly link: RedisLink,
    private readonly brief: Brief,
    private readonly warn: Warn,
  ) {
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    // That update is the one write outside a script, so it would not expire.
    this.queue = new Queue<EpisodeJob>(QUEUE, { connection: link.client, defaultJobOptions, skipMetasUpdate: true });
    this.presence = link.client.duplicate();
    // A connection that stays away is noticed by its silence.
    this.queue.on("error", () => {});
    this.presence.on("error", () => {});
  }

  async open(): Promise<void> {
    const { client } = this.link;
    try {
      await this.presence.subscribe(KEYS.presence(this.session));
      await this.renewBrief();
      const [last] = await client.xrevrange(this.queue.toKey("events"), "+", "-", "COUNT", 1);
      const events = new QueueEvents<JobOutcome>(QUEUE, { connection: client, lastEventId: last?.[0] ?? "0" });
      events.on("error", () => {});
      events.on("progress", ({ jobId, data }) => this.pending.get(jobId)?.onStep(data as Increment));
      events.on("completed", ({ jobId, returnvalue }) => this.pending.get(jobId)?.resolve(returnvalue));
      events.on("failed", ({ jobId }) => this.pending.get(jobId)?.resolve({ vanished: true }));
      const silence = setInterval(() => {
        if (++this.looksWithout.redis > LOOKS_UNTIL.redisIsGone) this.fail("it has stopped answering");
      }, LOOK_EVERY_MS);
      this.cleanUps.push(
        () => void events.close().catch(() => {}),
        () => clearInterval(silence),
        repeatedly(LOOK_EVERY_MS, () => this.look(), this.fail),
      );
    } catch (error) {
      throw this.fail(error);
    }
  }

  /** Queues an episode and waits for its end. */
  send(job: Omit<EpisodeJob, "session">, onStep: Pending["onStep"], signal: AbortSignal | undefined): Promise<Ending> {
    if (this.failure) return Promise.reject(this.failure);
    const jobId = randomUUID();
    return abortable(signal, (resolve, reject) => {
      this.pending.set(jobId, { onStep, resolve, reject, looksMissing: 0 });
      this.queue.add(job.opening.id, { ...job, session: this.session }, { jobId }).catch(this.fail);
      return () => this.pending.delete(jobId);
    });
  }

  /** Asks the workers to pause every episode under way. */
  hold(stop: Stop): void {
    this.link.client.set(KEYS.hold(this.session), JSON.stringify(stop), "EX", KEYS_LAST_SECONDS).catch(this.fail);
  }

  /** Workers see that the coordinator has left, and drop its jobs. */
  close(): void {
    for (const cleanUp of this.cleanUps) cleanUp();
    this.presence.disconnect();
  }

  /** Whether the key was still there. */
  private async renew(key: string): Promise<boolean> {
    return (await this.link.client.expire(key, KEYS_LAST_SECONDS)) === 1;
  }

  private async renewBrief(): Promise<void> {
    const key = KEYS.brief(this.session);
    if (!(await this.renew(key))) await this.link.client.set(key, JSON.stringify(this.brief), "EX", KEYS_LAST_SECONDS);
  }

  private async look(): Promise<void> {
    const { client, label } = this.link;
    const checkJob = async ([jobId, job]: [string, Pending]) => {
      // A job that has just ended is gone too, and its event needs a moment.
      job.looksMissing = (await this.renew(this.queue.toKey(jobId))) ? 0 : job.looksMissing + 1;
      if (job.looksMissing >= LOOKS_UNTIL.jobIsGone) job.resolve({ vanished: true });
    };
    const [workers] = await Promise.all([
      client.exists(KEYS.workers),
      this.renewBrief(),
      this.renew(KEYS.hold(this.session)),
      ...QUEUE_KEYS.map((name) => this.renew(this.queue.toKey(name))),
      ...[...this.pending].map(checkJob),
    ]);
    this.looksWithout = { redis: 0, worker: workers ? 0 : this.looksWithout.worker + 1 };
    const fix = "Start one with: tausim worker --redis URL";
    if (this.looksWithout.worker === LOOKS_UNTIL.warning) this.warn(`No worker is connected to ${label}. ${fix}`);
    if (this.looksWithout.worker >= LOOKS_UNTIL.noWorker)
      this.stop(new Interruption(`No worker came to ${label} for a minute.\n  ${fix}`));
  }

  private readonly fail = (cause: unknown): Interruption => {
    const { label, quote } = this.link;
    return this.stop(new Interruption(`${label} cannot be used: ${quote(cause)}\n  Check the server.`));
  };

  private stop(reason: Interruption): Interruption {
    this.failure ??= reason;
    for (const { reject } of this.pending.values()) reject(this.failure);
    return this.failure;
  }
}
