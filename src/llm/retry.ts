import { sleep } from "./abort.js";
import type { Endpoint } from "./endpoint.js";
import { Fault, type FaultKind } from "./fault.js";

/** The first retry is quick, because the usual cause is a kept-alive socket that the server has just closed. */
const DELAYS_MS = [50, 250, 500, 1000, 2000, 4000, 4000];
const LONGEST_BACKOFF_MS = 30_000;
const DEADLINES_MISSED = 3;
/** How long an endpoint may answer nobody before it counts as dead. */
const PATIENCE_MS: Partial<Record<FaultKind, number>> = { down: 12_000, throttled: 300_000 };
const ABANDONED_WHEN_DEAD = 5;
const TRANSIENT: readonly FaultKind[] = ["throttled", "flaky", "down", "deadline"];

export type Outcome<T> = { value: T } | { fault: Fault; endpointIsDead: boolean };

/** One request's failures, and what they say about trying again. */
class Failures {
  private throttles = 0;
  private errors = 0;
  private deadlines = 0;
  /** The latest run of like failures during which the endpoint answered nobody. */
  private silence = { kind: "", answered: 0, since: 0, tries: 0 };

  constructor(private readonly endpoint: Endpoint) {}

  /** The wait before the next try, or what to conclude if there is to be none. */
  add({ kind, symptoms }: Fault, triedAt: number): number | "request failed" | "endpoint dead" {
    if (!TRANSIENT.includes(kind)) return "request failed";
    const { answered } = this.endpoint;
    if (this.silence.kind !== kind || this.silence.answered !== answered) {
      this.silence = { kind, answered, since: triedAt, tries: 0 };
    }
    const silentMs = ++this.silence.tries > 1 ? Date.now() - this.silence.since : 0;
    if (silentMs > (PATIENCE_MS[kind] ?? Number.POSITIVE_INFINITY)) return "endpoint dead";

    const backoff =
      kind === "throttled" ? Math.min(250 * 2 ** this.throttles++, LONGEST_BACKOFF_MS) : DELAYS_MS[this.errors++];
    if (backoff === undefined || (kind === "deadline" && ++this.deadlines === DEADLINES_MISSED))
      return this.giveUp(kind);
    // A server that asks for no wait at all is not hammered.
    return symptoms.retryAfterMs || backoff * (1 - Math.random() / 4);
  }

  private giveUp(kind: FaultKind): "request failed" | "endpoint dead" {
    const neverReached = kind === "down" && this.silence.tries > DELAYS_MS.length / 2;
    // One request that always fails may be at fault itself; several, with no answer between them, are not.
    const nothingWorks = ++this.endpoint.abandonedInARow >= ABANDONED_WHEN_DEAD && this.silence.tries > 1;
    return neverReached || nothingWorks ? "endpoint dead" : "request failed";
  }
}

export interface RetryOptions {
  endpoint: Endpoint;
  signal?: AbortSignal;
  onWait?(ms: number, fault: Fault): void;
}

/** The project's one retry layer. Repeats `attempt` while it throws a `Fault` that may pass. */
export async function withRetries<T>(attempt: () => Promise<T>, options: RetryOptions): Promise<Outcome<T>> {
  const { endpoint, signal, onWait } = options;
  let failures: Failures | undefined;

  async function tryOnce(report: (throttled: boolean) => void): Promise<Outcome<T> | undefined> {
    const triedAt = Date.now();
    try {
      const value = await attempt();
      endpoint.answered++;
      endpoint.abandonedInARow = 0;
      report(false);
      return { value };
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault;
      if (fault.kind === "throttled") report(true);
      failures ??= new Failures(endpoint);
      const next = failures.add(fault, triedAt);
      if (typeof next === "string") return { fault, endpointIsDead: next === "endpoint dead" };
      onWait?.(next, fault);
      // The request keeps its place while it waits, so a lower limit also means fewer requests a second.
      await sleep(next, signal);
      return undefined;
    }
  }

  for (;;) {
    const outcome = await endpoint.admit(signal, tryOnce);
    if (outcome) return outcome;
  }
}
