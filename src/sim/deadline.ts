/** setTimeout fires at once past this. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** The clock of one episode: a signal that aborts when its time is up or the run is interrupted. */
export class Deadline {
  expired = false;
  private readonly controller = new AbortController();
  private readonly startedAt = performance.now();
  private readonly timer: NodeJS.Timeout | undefined;
  private abandon: ((reason: unknown) => void) | undefined;
  private waitsPastTime = false;

  constructor(
    secondsLeft: number | undefined,
    private readonly interrupt: AbortSignal | undefined,
  ) {
    interrupt?.addEventListener("abort", this.abort);
    if (secondsLeft === undefined) return;
    const expire = () => {
      this.expired = true;
      this.abort();
    };
    this.timer = setTimeout(expire, Math.min(Math.max(0, secondsLeft * 1000), LONGEST_DELAY_MS));
  }

  /** Node makes a signal when it is first asked for, which is slow, and running calls needs none. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get elapsedSeconds(): number {
    return Math.round(performance.now() - this.startedAt) / 1000;
  }

  /** Waits for `work`, but not past an abort: a participant may ignore the signal. */
  race<T>(work: T | Promise<T>, { pastTime = false } = {}): T | Promise<T> {
    if (!(work instanceof Promise)) return work;
    this.waitsPastTime = pastTime;
    return new Promise((resolve, reject) => {
      this.abandon = reject;
      work.then(resolve, reject);
    });
  }

  release(): void {
    clearTimeout(this.timer);
    this.interrupt?.removeEventListener("abort", this.abort);
  }

  private readonly abort = (): void => {
    this.controller.abort();
    if (!this.waitsPastTime || this.interrupt?.aborted) this.abandon?.(this.signal.reason);
  };
}
