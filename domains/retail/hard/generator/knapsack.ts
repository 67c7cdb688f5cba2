import { suppose } from "../../../common/hard/part.js";
import { sum } from "../cents.js";

// One option is taken from each group. The gains must reach a target, at the least cost.

type Option = { cost: number; gain: number };
type Groups<T> = readonly (readonly T[])[];
type Selection<T> = Option & { options: T[] };

/** The best selection and its runners-up. */
const RANKS = 6;

/** What the groups from each one on can still add, at best. */
function boundsOf(groups: Groups<Option>) {
  const bounds = [{ cost: 0, gain: 0, waste: 0 }];
  for (const group of groups.toReversed()) {
    const [{ cost, gain, waste } = { cost: 0, gain: 0, waste: 0 }] = bounds;
    bounds.unshift({
      cost: cost + Math.min(...group.map((option) => option.cost)),
      gain: gain + Math.max(...group.map((option) => option.gain)),
      waste: waste + Math.min(...group.map((option) => option.cost - option.gain)),
    });
  }
  return bounds;
}

/** The cheapest selections that reach the target, best first, by branch and bound. */
export function ranked<T extends Option>(groups: Groups<T>, target: number): Selection<T>[] {
  const bounds = boundsOf(groups);
  const taken: T[] = [];
  const best: Selection<T>[] = [];
  let ceiling = Number.MAX_SAFE_INTEGER;
  const visit = (at: number, costBefore: number, gainBefore: number): void => {
    const [group, rest] = [groups[at], bounds[at + 1]];
    if (!group || !rest) {
      const rank = best.findLastIndex(({ cost }) => cost <= costBefore) + 1;
      best.splice(rank, 0, { options: [...taken], cost: costBefore, gain: gainBefore });
      best.splice(RANKS);
      ceiling = best[RANKS - 1]?.cost ?? ceiling;
      return;
    }
    for (const option of group) {
      const cost = costBefore + option.cost;
      const gain = gainBefore + option.gain;
      if (gain + rest.gain < target || cost + rest.cost >= ceiling) continue;
      // A selection costs its gain, which is the target or more, plus what it wastes.
      if (target + cost - gain + rest.waste >= ceiling) continue;
      taken[at] = option;
      visit(at + 1, cost, gain);
    }
  };
  visit(0, 0, 0);
  return best;
}

export function bestSelection<T extends Option>(groups: Groups<T>, target: number) {
  const [best, next] = ranked(groups, target);
  suppose(best && next && best.cost < next.cost, "one selection is best");
  return { best, next, count: groups.reduce((count, { length }) => count * length, 1) };
}

/** What a greedy search goes by when it picks the next change. */
const KEYS: ((change: Option) => number)[] = [
  ({ cost, gain }) => cost / gain,
  ({ gain }) => -gain,
  ({ cost }) => cost,
];

/** The cost at which a greedy search ends, once no change in one or two groups improves on it. */
function greedyCost(groups: Groups<Option>, target: number, key: (change: Option) => number): number {
  const taken = groups.map((group) => group.reduce((a, b) => (b.cost < a.cost ? b : a)));
  for (;;) {
    const [cost, gain] = [sum(taken.map(({ cost }) => cost)), sum(taken.map(({ gain }) => gain))];
    const changes = taken.flatMap((old, at) =>
      (groups[at] ?? []).map((option) => ({ at, option, cost: option.cost - old.cost, gain: option.gain - old.gain })),
    );
    let step: typeof changes = [];
    if (gain < target) {
      step = [changes.filter((change) => change.gain > 0).reduce((a, b) => (key(b) < key(a) ? b : a))];
    } else {
      let saved = 0;
      for (const a of changes) {
        for (const b of changes) {
          if (a.at >= b.at || a.cost + b.cost >= saved || gain + a.gain + b.gain < target) continue;
          [saved, step] = [a.cost + b.cost, [a, b]];
        }
      }
    }
    if (step.length === 0) return cost;
    for (const { at, option } of step) taken[at] = option;
  }
}

/** Whether one selection is best, five more come within the margin of it, and no greedy search finds it. */
export function needsSearch(groups: Groups<Option>, target: number, margin: number): boolean {
  const [best, ...others] = ranked(groups, target);
  if (!best || others.length < RANKS - 1) return false;
  return (
    others.every(({ cost }) => cost > best.cost && cost <= best.cost + margin) &&
    KEYS.every((key) => greedyCost(groups, target, key) > best.cost)
  );
}
