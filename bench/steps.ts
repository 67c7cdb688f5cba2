import { setImmediate } from "node:timers/promises";
import { inProcessAgent } from "../src/agents/in-process.js";
import { grade } from "../src/grade/grade.js";
import { Checkpoints } from "../src/run/checkpoints.js";
import { settingsFrom } from "../src/settings/resolve.js";
import type { Episode } from "../src/sim/episode.js";
import { headerFor } from "../src/store/header.js";
import { RunFile } from "../src/store/run-file.js";
import { type Kind, LONG_KINDS, longTask, playLong, type Seating } from "../test/support/long-episodes.js";
import type { Benchmark, Figure } from "./figure.js";
import { medians } from "./process.js";

const [SHORT, LONG] = [200, 2000];
const WINDOW = 100;
const ROUNDS = 5;

interface Case {
  name: string;
  kind: Kind;
  seating?: Seating;
  atOnce?: number;
  /** Flat, unless docs/performance.md says why not. */
  atMost?: number;
}

/** Like any real agent, it lets other episodes go on while it thinks. */
const waiting: Seating = (agent) => ({ respond: async (view) => setImmediate(await agent.respond(view)) });

const CASES: Case[] = [
  ...LONG_KINDS.map((kind) => ({ name: kind, kind, atMost: 1.5 })),
  { name: "reads by a module", kind: "reads", seating: inProcessAgent },
  { name: "new rows, two episodes in turn", kind: "writes of new rows", seating: waiting, atOnce: 2 },
];

/** Microseconds for each of an episode's last steps with its checkpoint, and milliseconds for grading it. */
async function timed({ kind, seating, atOnce = 1 }: Case, steps: number, path: string) {
  const prepared = await longTask(kind, steps);
  const { dataset } = prepared;
  const file = RunFile.create(path, headerFor(await settingsFrom({ domain: dataset.name }), dataset), dataset.tasks);
  const moments: number[] = [];
  const play = () => {
    const checkpoints = new Checkpoints(file, (error) => {
      throw error;
    });
    const onStep = (episode: Episode) => {
      checkpoints.note(episode);
      checkpoints.flush();
      moments.push(performance.now());
    };
    return playLong(kind, prepared, { onStep }, seating);
  };
  const episodes = await Promise.all(Array.from({ length: atOnce }, play));
  file.close();
  const before = performance.now();
  for (const episode of episodes) await grade(prepared, { ...episode, stop: { ...episode.stop, outcome: "graded" } });
  return {
    step: (((moments.at(-1) ?? 0) - (moments.at(-1 - WINDOW) ?? 0)) / WINDOW) * 1000,
    grading: performance.now() - before,
  };
}

export const steps: Benchmark = async ({ fresh }) => {
  const figures: Figure[] = [];
  for (const each of CASES) {
    const { name, atMost } = each;
    const { early, late, ratio, grading } = await medians(atMost ? ROUNDS : 1, async () => {
      // The longer one goes first, so that the shorter is not charged for warming up.
      const long = await timed(each, LONG, fresh("steps.sqlite"));
      const short = await timed(each, SHORT, fresh("steps.sqlite"));
      return {
        early: short.step,
        late: long.step,
        ratio: long.step / short.step,
        grading: long.grading / short.grading,
      };
    });
    figures.push(
      { name: `Step 200 of ${name}`, value: early, unit: "µs" },
      { name: "  Step 2,000", value: late, unit: "µs" },
      { name: "  Against step 200", value: ratio, unit: "times", atMost },
      ...(atMost ? [{ name: "  Grading ten times the steps", value: grading, unit: "times", atMost: 20 }] : []),
    );
  }
  return figures;
};
