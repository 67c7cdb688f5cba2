import { describe, expect, test } from "vitest";
import { grade } from "../../src/grade/grade.js";
import { restored } from "../../src/run/play.js";
import type { Episode } from "../../src/sim/episode.js";
import { type Checkpoint, type Increment, incrementOver, withIncrement } from "../../src/store/progress.js";
import { type Kind, LONG_KINDS, longTask, playLong } from "../support/long-episodes.js";
import { workOf } from "../support/work.js";

const [SHORT, LONG] = [200, 2000];

/** Checkpoints every step, and counts for each the messages that anything looked at and the bytes that were written. */
async function counted(kind: Kind) {
  const prepared = await longTask(kind, LONG);
  const steps: { looks: number; bytes: number }[] = [];
  const written: string[] = [];
  let saved: Episode | undefined;
  let looks = 0;
  const onStep = (episode: Episode) => {
    const increment = incrementOver(saved, episode);
    written.push(JSON.stringify(increment));
    steps.push({ looks, bytes: written.at(-1)!.length });
    // Nothing can make sense of a message without asking whose it is.
    for (const message of increment[1].messages) {
      const { role } = message;
      Object.defineProperty(message, "role", { get: () => ++looks && role });
    }
    saved = episode;
    looks = 0;
  };
  return { prepared, steps, written, episode: await playLong(kind, prepared, { onStep }) };
}

/** Where ten times the steps take much more than ten times the work. */
async function superlinearIn(work: (steps: number) => Promise<() => Promise<unknown>>): Promise<string[]> {
  const [short, long] = [await workOf(await work(SHORT)), await workOf(await work(LONG))];
  return [...long].flatMap(([site, amount]) => (amount > 20 * (short.get(site) ?? 0) + LONG ? site : []));
}

describe.each(LONG_KINDS)("a long episode of %s", (kind) => {
  test("looks at as many messages in a late step as in an early one, and checkpoints as many bytes", async () => {
    const { prepared, episode, steps, written } = await counted(kind);
    expect(episode.stop.budget).toBe("maxSteps");
    const most = (end: number, count: "looks" | "bytes") =>
      Math.max(...steps.slice(end - 40, end).map((step) => step[count]));
    expect(most(SHORT, "looks")).toBeGreaterThan(0);
    expect(most(LONG, "looks")).toBe(most(SHORT, "looks"));
    // Its numbers have gained a digit.
    expect(most(LONG, "bytes")).toBeLessThan(most(SHORT, "bytes") + 20);

    const increments = written.map((text): Increment => JSON.parse(text));
    const last = increments.reduce<Checkpoint | undefined>(withIncrement, undefined);
    expect(JSON.stringify(await restored(prepared, last!))).toBe(JSON.stringify({ ...episode, stop: undefined }));
  });

  test("takes work in step with its length to play", async () => {
    const sites = await superlinearIn(async (steps) => {
      const prepared = await longTask(kind, steps);
      return () => playLong(kind, prepared);
    });
    // Each view is its own array, so the pointers to its messages are copied.
    expect(sites.filter((site) => site !== "slice")).toEqual([]);
  });

  test("takes work in step with its length to grade", async () => {
    const sites = await superlinearIn(async (steps) => {
      const prepared = await longTask(kind, steps);
      const episode = await playLong(kind, prepared);
      const left = { ...episode, stop: { ...episode.stop, outcome: "graded" as const } };
      return () => grade(prepared, left);
    });
    expect(sites).toEqual([]);
  });
});
