import type { Random } from "../../../src/define.js";

/** The draws so far cannot make the task that was meant. The generator starts that task again. */
class Unsuitable extends Error {}

export function ensure(condition: unknown): asserts condition {
  if (!condition) throw new Unsuitable();
}

export function pickFrom<T>(random: Random, candidates: readonly T[]): T {
  ensure(candidates.length > 0);
  return random.pick(candidates);
}

export const chance = (random: Random, probability: number): boolean => random.next() < probability;

const MAX_ATTEMPTS = 1000;

export function untilSuitable<T>(attempt: () => T): T {
  for (let attempts = 1; ; attempts++) {
    try {
      return attempt();
    } catch (error) {
      if (!(error instanceof Unsuitable) || attempts === MAX_ATTEMPTS) throw error;
    }
  }
}
