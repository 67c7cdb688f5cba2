import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { sleep } from "./abort.js";
import { Endpoint } from "./endpoint.js";
import { Fault } from "./fault.js";
import { withRetries } from "./retry.js";

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

async function settled<T>(pending: Promise<T>): Promise<T> {
  await vi.runAllTimersAsync();
  return pending;
}

function failing(symptoms: { status?: number; code?: string; retryAfterMs?: number }, takesMs = 0) {
  return vi.fn(async () => {
    await sleep(takesMs, undefined);
    throw new Fault({ text: "", ...symptoms });
  });
}

describe("giving up", () => {
  it.each([
    ["refuses connections", "ECONNREFUSED", 0],
    ["never accepts one", "ETIMEDOUT", 6500],
  ])("declares an endpoint that %s dead in 8 to 15 simulated seconds", async (_, code, takesMs) => {
    const outcome = await settled(withRetries(failing({ code }, takesMs), { endpoint: new Endpoint() }));
    expect(outcome).toMatchObject({ endpointIsDead: true });
    expect(Date.now()).toBeGreaterThan(8000);
    expect(Date.now()).toBeLessThan(15_000);
  });

  it("blames the request while others are answered", async () => {
    const endpoint = new Endpoint();
    const others = Array.from({ length: 15 }, (_, at) => withRetries(() => sleep(at * 1000, undefined), { endpoint }));
    expect(await settled(withRetries(failing({ status: 502 }), { endpoint }))).toMatchObject({ endpointIsDead: false });
    await Promise.all(others);
  });

  it("blames the endpoint once five requests in a row have failed", async () => {
    const options = { endpoint: new Endpoint() };
    const outcomes = await settled(
      Promise.all([1, 2, 3, 4, 5].map(() => withRetries(failing({ status: 500 }), options))),
    );
    expect(outcomes.filter((outcome) => "fault" in outcome && outcome.endpointIsDead)).toHaveLength(1);
  });

  it("waits out three deadlines", async () => {
    const attempt = failing({ code: "DEADLINE" }, 600_000);
    expect(await settled(withRetries(attempt, { endpoint: new Endpoint() }))).toMatchObject({ endpointIsDead: false });
    expect(attempt).toHaveBeenCalledTimes(3);
  });

  it.each([429, 503, 529])("bears nothing but %is for five minutes, and asks ever less often", async (status) => {
    const attempt = failing({ status });
    const outcome = await settled(withRetries(attempt, { endpoint: new Endpoint() }));
    expect(outcome).toMatchObject({ endpointIsDead: true });
    expect(Math.floor(Date.now() / 60_000)).toBe(5);
    expect(attempt.mock.calls.length).toBeLessThan(25);
  });
});

describe("traffic", () => {
  /** 64 callers make 40 requests each. Returns how many were at the server as each request arrived. */
  async function crowd(throttles: (atServer: number, arrival: number) => boolean) {
    const options = { endpoint: new Endpoint() };
    const arrivals: { atServer: number; throttled: boolean }[] = [];
    let atServer = 0;
    const attempt = async () => {
      const throttled = throttles(++atServer, arrivals.length);
      arrivals.push({ atServer, throttled });
      await sleep(100, undefined);
      atServer--;
      if (throttled) throw new Fault({ status: 429, text: "", retryAfterMs: 20 });
    };
    const caller = async () => {
      for (let call = 0; call < 40; call++) expect(await withRetries(attempt, options)).toHaveProperty("value");
    };
    await settled(Promise.all(Array.from({ length: 64 }, caller)));
    return arrivals;
  }
  const peak = (arrivals: { atServer: number }[]) => Math.max(...arrivals.map(({ atServer }) => atServer));

  it("backs off under sustained 429s and recovers after them", async () => {
    const arrivals = await crowd((atServer, arrival) => arrival < 1000 && atServer > 4);
    expect(peak(arrivals.slice(400, 1000))).toBeLessThanOrEqual(8);
    expect(peak(arrivals.slice(1000))).toBe(64);
  });

  it("is not slowed by a stray 429", async () => {
    const arrivals = await crowd((_, arrival) => arrival % 20 === 0);
    expect(peak(arrivals.slice(1000, 1200))).toBeGreaterThan(56);
  });

  it("keeps to the lowest rate asked for", async () => {
    const endpoint = new Endpoint();
    endpoint.limitRate(30);
    endpoint.limitRate(600);
    const starts = await settled(Promise.all([1, 2, 3].map(() => endpoint.admit(undefined, async () => Date.now()))));
    expect(starts).toEqual([0, 2000, 4000]);
  });

  it("lets go of requests that wait for their turn when the signal aborts", async () => {
    const stop = new AbortController();
    const options = { endpoint: new Endpoint(), signal: stop.signal };
    const attempt = failing({ status: 429, retryAfterMs: 1000 });
    const pending = Promise.allSettled(Array.from({ length: 20 }, () => withRetries(attempt, options)));
    await vi.advanceTimersByTimeAsync(1500);
    expect(attempt.mock.calls.length).toBeLessThan(40);
    stop.abort("stopped");
    expect(await pending).toEqual(Array(20).fill({ status: "rejected", reason: "stopped" }));
    expect(vi.getTimerCount()).toBe(0);
  });
});
