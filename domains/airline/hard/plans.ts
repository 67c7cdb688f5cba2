import { suppose } from "../../common/hard/part.js";

/** How many of the best plans a solver ranks. */
export const RANKED = 4;
/** The share of the best plan's worth within which the others count as close. */
const CLOSE = 0.03;
export const NONE = -1;

/** A plan gives each slot one of its options, or `NONE`. */
interface Move {
  slot: number;
  option: number;
  /** Each is a key that a greedy planner might sort by, highest first. */
  appeal: number[];
}

/** The most that greedy planning reaches when one or two slots are then changed for as long as that helps. */
export function worthByHand(moves: readonly Move[], worthOf: (plan: readonly number[]) => number): number {
  const slots = [...new Set(moves.map(({ slot }) => slot))];
  const changes = [...moves, ...slots.map((slot) => ({ slot, option: NONE }))];
  const reached = (moves[0]?.appeal ?? []).map((_, key) => {
    let plan = slots.map(() => NONE);
    for (const { slot, option } of moves.toSorted((a, b) => (b.appeal[key] ?? 0) - (a.appeal[key] ?? 0)))
      if (plan[slot] === NONE && worthOf(plan.with(slot, option)) > -Infinity) plan[slot] = option;
    let worth = worthOf(plan);
    for (let before = -Infinity; before < worth; ) {
      before = worth;
      for (const one of changes) {
        const tried = plan.with(one.slot, one.option);
        for (const { slot, option } of changes) {
          if (slot < one.slot) continue;
          const kept = tried[slot] ?? NONE;
          tried[slot] = option;
          const after = worthOf(tried);
          if (after > worth) [plan, worth] = [[...tried], after];
          tried[slot] = kept;
        }
      }
    }
    return worth;
  });
  return Math.max(...reached);
}

/** What a plan must beat to be ranked. */
export const barOf = (ranked: readonly { worth: number }[]): number => ranked[RANKED - 1]?.worth ?? -Infinity;

/** Keeps a draw only if planning by hand misses its one best plan, and the next plans are close behind. */
export function supposeItTakesSearch(ranked: readonly { worth: number }[], byHand: () => number): void {
  const [best = 0, next = 0] = ranked.map(({ worth }) => worth);
  suppose(best > next, "one plan is best");
  suppose(best - barOf(ranked) <= CLOSE * Math.abs(best), "several plans are close");
  suppose(byHand() < best, "planning by hand misses the best plan");
}

/** Puts a plan in its place among the best so far. */
export function rank<Plan extends { worth: number }>(ranked: Plan[], plan: Plan): void {
  ranked.push(plan);
  ranked.sort((a, b) => b.worth - a.worth).splice(RANKED);
}
