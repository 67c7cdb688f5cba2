/** By Chernoff's bound, chance exceeds this at most once in 400 times in each direction. */
const SURPRISE_LIMIT = 6;

/** Whether `observed` of `draws` is too far from the `expected` number for random draws, with or without replacement. */
export function isBeyondChance(observed: number, expected: number, draws: number): boolean {
  const term = (seen: number, due: number) => (seen === 0 ? 0 : seen * Math.log(seen / due));
  return term(observed, expected) + term(draws - observed, draws - expected) > SURPRISE_LIMIT;
}
