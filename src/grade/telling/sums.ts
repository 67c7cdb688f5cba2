import { centsOf } from "../../language/figures.js";
import type { Claim } from "./claims.js";
import { givesOutcome } from "./labels.js";

export interface Sum {
  result: Claim;
  parts: Claim[];
  /** Whether it is written as an equation. */
  isEquated: boolean;
}

/** How many values before a result may be added to it, subtracted or left out. A plain column may be much longer. */
const NEAR = 4;
const LONGEST_COLUMN = 200;
const TIMES = /×|\d ?x\b|\bx ?\d|\b(?:each|per|times|apiece)\b/;
const FACTORS = [2, 3, 4, 5, 6, 7, 8, 9];

function signedParts(rest: number, near: readonly Claim[], fewest = 2, taken: Claim[] = []): Claim[] | undefined {
  if (rest === 0 && taken.length >= fewest) return taken;
  const [next, ...others] = near;
  if (!next) return undefined;
  const cents = centsOf(next.value);
  return (
    signedParts(rest - cents, others, fewest, [...taken, next]) ??
    signedParts(rest + cents, others, fewest, [...taken, next]) ??
    signedParts(rest, others, fewest, taken)
  );
}

function columnOf(total: number, lines: readonly Claim[]): Claim[] | undefined {
  let sum = 0;
  const end = lines.findIndex(({ value }) => {
    sum += centsOf(value);
    return sum >= total;
  });
  return sum === total && end > 0 ? lines.slice(0, end + 1) : undefined;
}

/** The arithmetic that a message shows: each value that the values just before it, or just after it, make up. */
export function sumsIn(claims: readonly Claim[]): Sum[] {
  return claims.flatMap((result, at) => {
    const cents = centsOf(result.value);
    const isEquated = /(?:=|equals|makes|, so) ?$/.test(result.lead);
    if (!cents || !(isEquated || result.label !== claims[at - 1]?.label)) return [];
    const before = claims.slice(Math.max(0, at - LONGEST_COLUMN), at).reverse();
    const after = claims.slice(at + 1, at + LONGEST_COLUMN);
    const near = before.slice(0, NEAR);
    // A total may be given first, but a line of a bill must not pass for the difference of those after it.
    const opens = at === 0 || givesOutcome(result.label);
    const multiplies = [result, ...near].some(({ lead }) => TIMES.test(lead));
    const ways = [
      () => columnOf(cents, before),
      () => opens && columnOf(cents, after),
      () => signedParts(cents, near),
      () => opens && signedParts(cents, after.slice(0, NEAR - 1)),
      ...FACTORS.map((factor) => () => multiplies && signedParts(cents / factor, near.slice(0, NEAR - 1), 1)),
    ];
    for (const way of ways) {
      const parts = way() || [];
      if (parts.length > 0 && (isEquated || parts.every(({ label }) => label !== result.label)))
        return { result, parts, isEquated };
    }
    return [];
  });
}
