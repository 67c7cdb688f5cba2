import { once } from "node:events";
import { hostname } from "node:os";
import { setTimeout } from "node:timers/promises";
import { type Job, Worker } from "bullmq";
import { InputError, messageOf } from "../base/errors.js";
import type { Warn } from "../run/plan.js";
import { type Checkpoint, incrementOver } from "../store/progress.js";
import type { Consent } from "./consent.js";
import { type EpisodeJob, type JobOutcome, KEYS, QUEUE } from "./protocol.js";
import { connectRedis, type RedisLink, repeatedly } from "./redis.js";
import { Session } from "./session.js";

const LOOK_EVERY_MS = 250;
const LEAVE_WITHIN_MS = 5000;
/** BullMQ's complaints, several for each job, about one that is no longer this worker's. */
const LAPSED_JOB = /^(could not renew lock|Missing (key|lock)) for job/;

export interface WorkerOptions extends Consent {
  redis: string;
  maxConcurrency: number;
  /** How long the worker may be silent before its episodes go to another. */
  leaseSeconds: number;
  /** Aborting it hands the episodes under way back, and ends the worker. */
  signal: AbortSignal;
  log: Warn;
}

class EpisodeWorker {
  played = 0;
  private readonly name = `${hostname()}:${process.pid}`;
  private readonly sessions = new Map<string, Session>();
  private lastSaid = "";

  constructor(
    private readonly link: RedisLink,
    private readonly options: WorkerOptions,
  ) {}

  async work(): Promise<void> {
    const { client, label, quote } = this.link;
    const { maxConcurrency, leaseSeconds, signal, log } = this.options;
    const leaseMs = Math.ceil(leaseSeconds * 1000);
    const worker = new Worker<EpisodeJob, JobOutcome>(QUEUE, (job, _token, lapsed) => this.take(job, lapsed), {
      connection: client,
      concurrency: maxConcurrency,
      lockDuration: leaseMs,
      stalledInterval: Math.ceil(leaseMs / 4),
      runRetryDelay: 1000,
      // The coordinator sends a stalled episode again, from its last step. BullMQ would repeat all of it.
      maxStalledCount: 0,
    });
    const onError = (error: unknown) => this.say(`${label}: ${quote(error)}`);
    worker.on("error", (error) => LAPSED_JOB.test(error.message) || onError(error));
    worker.on("lockRenewalFailed", (jobIds) => {
      this.say("This worker was silent for longer than --lease-seconds, so its episodes have gone to another.");
      for (const id of jobIds) worker.cancelJob(id);
    });
    const stopLooking = repeatedly(LOOK_EVERY_MS, () => this.look(leaseMs), onError);
    log(`Worker ${this.name} is taking episodes from ${label}, ${maxConcurrency} at a time.`);
    if (!signal.aborted) await once(signal, "abort");
    stopLooking();
    const closing = worker.close();
    for (const session of this.sessions.values()) session.end();
    // Closing waits for Redis, which may be gone.
    await Promise.race([closing, setTimeout(LEAVE_WITHIN_MS, undefined, { ref: false })]);
  }

  private async look(leaseMs: number): Promise<void> {
    await this.link.client.set(KEYS.workers, this.name, "PX", leaseMs);
    for (const [id, session] of this.sessions) {
      if (session.signal.aborted) this.sessions.delete(id);
      else await session.refresh();
    }
  }

  private async take(job: Job<EpisodeJob>, lapsed: AbortSignal | undefined): Promise<JobOutcome> {
    const { session: id, opening, earlier } = job.data;
    const known = this.sessions.get(id);
    const session = known && !known.signal.aborted ? known : new Session(id, this.link.client);
    this.sessions.set(id, session);
    const signal = lapsed ? AbortSignal.any([session.signal, lapsed]) : session.signal;
    try {
      if (this.options.signal.aborted) session.end();
      await session.refresh();
      signal.throwIfAborted();
      const { dataset, prepared, play } = await session.run(this.options, (warning) => this.say(`Warning: ${warning}`));
      const task = dataset.tasks.find(({ id }) => id === opening.taskId);
      if (!task) throw new Error(`The run has no task ${opening.taskId}.`);
      let sent = earlier;
      const onStep = (checkpoint: Checkpoint) => {
        // A step that does not arrive is only played again.
        job.updateProgress(incrementOver(sent, checkpoint)).catch(() => {});
        sent = checkpoint;
      };
      const record = await play(prepared(task), opening, { earlier, signal, hold: () => session.hold, onStep });
      this.played++;
      return { record };
    } catch (error) {
      if (signal.aborted) return { released: true };
      this.say(`Cannot play a run: ${messageOf(error)}`);
      return { worker: this.name, error: messageOf(error), isBadInput: error instanceof InputError };
    }
  }

  /** Every episode under way meets the same trouble, which is said once. */
  private say(message: string): void {
    if (message !== this.lastSaid) this.options.log(message);
    this.lastSaid = message;
  }
}

/** Plays the episodes that coordinators queue until the signal aborts, and returns how many it finished. */
export async function work(options: WorkerOptions): Promise<number> {
  const link = await connectRedis(options.redis);
  const worker = new EpisodeWorker(link, options);
  await worker.work().finally(() => link.client.disconnect());
  return worker.played;
}
