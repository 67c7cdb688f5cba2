import { abortable, sleep } from "./abort.js";

// Judged over a window, so that a stray 429 does not slow a healthy run.
const WINDOW = 16;
const THROTTLED_TO_BACK_OFF = 5;
const THROTTLED_TO_GROW = 1;

/** The traffic to one server, shared by every role that uses it: how many requests at once, and how often. */
export class Endpoint {
  /** Requests answered so far. */
  answered = 0;
  /** Requests that ran out of retries since the last answer. */
  abandonedInARow = 0;

  private limit = Number.POSITIVE_INFINITY;
  private active = 0;
  private readonly queue = new Set<() => void>();
  private window = { seen: 0, throttled: 0 };
  private spacingMs = 0;
  private nextStart = 0;

  /** The lowest rate that any role asks for holds for all. */
  limitRate(requestsPerMinute: number): void {
    this.spacingMs = Math.max(this.spacingMs, 60_000 / requestsPerMinute);
  }

  /** Runs `work` when it is its turn. `work` reports whether the server throttled it. */
  async admit<T>(
    signal: AbortSignal | undefined,
    work: (report: (throttled: boolean) => void) => Promise<T>,
  ): Promise<T> {
    if (this.active < this.limit) this.active++;
    else await this.waitForPlace(signal);
    try {
      if (this.spacingMs > 0) await this.waitForRate(signal);
      const { window } = this;
      // What was sent under an earlier limit says nothing about this one.
      return await work((throttled) => window === this.window && this.adjust(throttled));
    } finally {
      this.active--;
      this.letIn();
    }
  }

  private waitForPlace(signal: AbortSignal | undefined): Promise<void> {
    return abortable(signal, (enter) => {
      this.queue.add(enter);
      return () => this.queue.delete(enter);
    });
  }

  private async waitForRate(signal: AbortSignal | undefined): Promise<void> {
    const now = performance.now();
    const start = Math.max(now, this.nextStart);
    this.nextStart = start + this.spacingMs;
    if (start > now) await sleep(start - now, signal);
  }

  private letIn(): void {
    for (const enter of this.queue) {
      if (this.active >= this.limit) return;
      this.active++;
      enter();
    }
  }

  private adjust(throttled: boolean): void {
    const { window } = this;
    window.seen++;
    if (throttled) window.throttled++;
    if (window.throttled >= THROTTLED_TO_BACK_OFF) this.setLimit(Math.ceil(Math.min(this.limit, this.active) / 2));
    else if (window.seen < WINDOW) return;
    else if (window.throttled <= THROTTLED_TO_GROW && this.queue.size > 0) this.setLimit(Math.ceil(this.limit * 1.25));
    else Object.assign(window, { seen: 0, throttled: 0 });
  }

  private setLimit(limit: number): void {
    this.limit = limit;
    this.window = { seen: 0, throttled: 0 };
    this.letIn();
  }
}

const endpoints = new Map<string, Endpoint>();

export function endpointAt(baseUrl: string): Endpoint {
  const endpoint = endpoints.get(baseUrl) ?? new Endpoint();
  endpoints.set(baseUrl, endpoint);
  return endpoint;
}
