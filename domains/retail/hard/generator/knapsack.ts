import { suppose } from "../../../common/hard/part.js";
import { sum } from "../../../common/sum.js";

type Option = { cost: number; gain: number };
type Groups<T> = readonly (readonly T[])[];
type Selection<T> = Option & { options: T[] };

/** The best selection and its runners-up. */
const RANKS = 6;

/** What a greedy search goes by when it picks the next change. */
const KEYS: ((change: Option) => number)[] = [({ cost, gain }) => cost / gain, ({ gain }) => -gain, ({ cost }) => cost];

const joined = <T>(a: Selection<T>, b: Selection<T>): Selection<T> => ({
  cost: a.cost + b.cost,
  gain: a.gain + b.gain,
  options: a.options.concat(b.options),
});

/** Every selection, by rising gain. */
function selectionsOf<T extends Option>(groups: Groups<T>): Selection<T>[] {
  let all: Selection<T>[] = [{ cost: 0, gain: 0, options: [] }];
  for (const group of groups) {
    const longer: Selection<T>[] = [];
    for (const option of group) {
      const alone = { cost: option.cost, gain: option.gain, options: [option] };
      for (const some of all) longer.push(joined(some, alone));
    }
    all = longer;
  }
  return all.sort((a, b) => a.gain - b.gain);
}

/** One option is taken from each group. The gains must reach a target, at the least cost. */
export class Knapsack<T extends Option> {
  private readonly left: Selection<T>[];
  private readonly right: Selection<T>[];
  /** The least cost of the right half's selections from each one on. */
  private readonly floors: number[];

  constructor(private readonly groups: Groups<T>) {
    const half = Math.ceil(groups.length / 2);
    this.left = selectionsOf(groups.slice(0, half));
    this.right = selectionsOf(groups.slice(half));
    let floor = Infinity;
    this.floors = this.right
      .toReversed()
      .map(({ cost }) => {
        floor = Math.min(floor, cost);
        return floor;
      })
      .reverse();
  }

  /** The cheapest selections that reach the target, best first. They are found exactly, by meeting in the middle. */
  ranked(target: number): Selection<T>[] {
    const { right, floors } = this;
    const best: Selection<T>[] = [];
    let ceiling = Infinity;
    let first = right.length;
    for (const some of this.left) {
      while (first > 0 && some.gain + (right[first - 1]?.gain ?? 0) >= target) first--;
      for (let at = first; at < right.length && some.cost + (floors[at] ?? 0) < ceiling; at++) {
        const rest = right[at];
        if (!rest || some.cost + rest.cost >= ceiling) continue;
        const whole = joined(some, rest);
        best.splice(best.findLastIndex(({ cost }) => cost <= whole.cost) + 1, 0, whole);
        best.splice(RANKS);
        ceiling = best[RANKS - 1]?.cost ?? Infinity;
      }
    }
    return best;
  }

  solve(target: number) {
    const [best, next] = this.ranked(target);
    suppose(best && next && best.cost < next.cost, "one selection is best");
    return { best, next, count: this.left.length * this.right.length };
  }

  /** Whether one selection is best, five more come within the margin of it, and no greedy search finds it. */
  needsSearch(target: number, margin: number): boolean {
    const [best, ...others] = this.ranked(target);
    if (!best || others.length < RANKS - 1) return false;
    return (
      others.every(({ cost }) => cost > best.cost && cost <= best.cost + margin) &&
      KEYS.every((key) => this.greedyCost(target, key) > best.cost)
    );
  }

  /** The cost at which a greedy search ends, once no change in one or two groups improves on it. */
  private greedyCost(target: number, key: (change: Option) => number): number {
    const taken = this.groups.map((group) => group.reduce((a, b) => (b.cost < a.cost ? b : a)));
    for (;;) {
      const cost = sum(taken.map((option) => option.cost));
      const gain = sum(taken.map((option) => option.gain));
      const changes: (Option & { at: number; option: T })[] = [];
      for (const [at, old] of taken.entries()) {
        for (const option of this.groups[at] ?? []) {
          changes.push({ at, option, cost: option.cost - old.cost, gain: option.gain - old.gain });
        }
      }
      let step: typeof changes = [];
      if (gain < target) {
        step = [changes.filter((change) => change.gain > 0).reduce((a, b) => (key(b) < key(a) ? b : a))];
      } else {
        let change = 0;
        // One change of a pair must save by itself. The other may be no change at all.
        for (const a of changes.filter((one) => one.cost < 0)) {
          for (const b of changes) {
            if (a.at === b.at || a.cost + b.cost >= change || gain + a.gain + b.gain < target) continue;
            change = a.cost + b.cost;
            step = [a, b];
          }
        }
      }
      if (step.length === 0) return cost;
      for (const { at, option } of step) taken[at] = option;
    }
  }
}
