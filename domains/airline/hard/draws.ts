import type { Random } from "../../../src/define.js";
import { type Scene, Unsuitable } from "../../common/hard/part.js";
import { addDays, TODAY } from "../rules.js";

const TRIES = 25;

export const chance = (random: Random, odds: number): boolean => random.next() < odds;
export const daysAgo = (random: Random, least: number, most: number): string =>
  addDays(TODAY, -random.int(least, most));
export const times = <T>(count: number, make: (at: number) => T): T[] =>
  Array.from({ length: count }, (_, at) => make(at));

/** From `least` at level 1 to `most` at level 5. */
export const scaled = ({ level }: Scene, least: number, most: number): number =>
  Math.round(least + ((most - least) * (level - 1)) / 4);

/** Draws again until it suits, which is cheaper than giving up the whole task. `draw` must change no account. */
export function retried<T>(draw: () => T): T {
  for (let tries = 1; tries < TRIES; tries++) {
    try {
      return draw();
    } catch (error) {
      if (!(error instanceof Unsuitable)) throw error;
    }
  }
  return draw();
}

export function subsetsOf<T>(items: readonly T[]): T[][] {
  const sets: T[][] = [[]];
  for (const item of items) sets.push(...sets.map((set) => [...set, item]));
  return sets;
}

/** The value that a map has for a key, which is made the first time. */
export function kept<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}
