import { sum } from "../../common/sum.js";
import { RANKED, worthByHand } from "./plans.js";

/** Whole things to spread over bins, such as vouchers over bookings. Sizes and worths are whole numbers. */
interface Packing<Thing extends Sized> {
  things: readonly Thing[];
  rooms: readonly number[];
  /** How many things one bin takes. */
  most: number;
}

type Sized = { size: number; worth: number };

/** Sets are looked at in bands of this much worth, so that only the top ones are ever sorted. */
const BAND = 16;

/** The total of every subset, by its bit mask. */
function totalsOf(values: readonly number[]): Int32Array {
  const totals = new Int32Array(2 ** values.length);
  for (const [at, value] of values.entries())
    for (let set = 0, bit = 1 << at; set < bit; set++) totals[bit | set] = (totals[set] ?? 0) + value;
  return totals;
}

/**
 * The sets of things that fit and are worth most, best first, each with its ways to be spread over the bins.
 * `passedOver` counts the sets ahead of it that would fit if the bins were one.
 */
export function bestPackings<Thing extends Sized>({ things, rooms, most }: Packing<Thing>) {
  const sizes = totalsOf(things.map(({ size }) => size));
  const worths = totalsOf(things.map(({ worth }) => worth));
  const counts = totalsOf(things.map(() => 1));
  const fits = (set: number, bin: number) => (sizes[set] ?? 0) <= (rooms[bin] ?? 0) && (counts[set] ?? 0) <= most;
  const roomAfter = rooms.map((_, bin) => sum(rooms.slice(bin + 1)));
  /** Up to `wanted` ways to spread a set over the bins from this one on. */
  function spreads(set: number, bin: number, wanted: number): number[][] {
    if (bin === rooms.length - 1) return fits(set, bin) ? [[set]] : [];
    const least = (sizes[set] ?? 0) - (roomAfter[bin] ?? 0);
    const fewest = (counts[set] ?? 0) - most * (rooms.length - 1 - bin);
    const ways: number[][] = [];
    for (let part = set; ways.length < wanted; part = (part - 1) & set) {
      if ((sizes[part] ?? 0) >= least && fits(part, bin) && (counts[part] ?? 0) >= fewest)
        for (const rest of spreads(set ^ part, bin + 1, wanted - ways.length)) ways.push([part, ...rest]);
      if (part === 0) break;
    }
    return ways;
  }
  const thingsIn = (set: number) => things.filter((_, at) => set & (1 << at));
  const ranked: { worth: number; passedOver: number; ways(wanted: number): Thing[][][] }[] = [];
  const room = sum(rooms);
  let passedOver = 0;
  const bands: number[][] = [];
  for (let set = 0; set < sizes.length; set++) {
    if ((sizes[set] ?? 0) > room) continue;
    const band = Math.floor((worths[set] ?? 0) / BAND);
    bands[band] ??= [];
    bands[band].push(set);
  }
  for (const band of bands.toReversed())
    for (const set of band?.sort((a, b) => (worths[b] ?? 0) - (worths[a] ?? 0)) ?? []) {
      const ways = (wanted: number) => spreads(set, 0, wanted).map((way) => way.map(thingsIn));
      if (spreads(set, 0, 1).length === 0) passedOver++;
      else ranked.push({ worth: worths[set] ?? 0, passedOver, ways });
      if (ranked.length === RANKED) return ranked;
    }
  return ranked;
}

export function packedByHand({ things, rooms, most }: Packing<Sized>): number {
  const moves = things.flatMap(({ size, worth }, slot) =>
    rooms.map((_, option) => ({ slot, option, appeal: [worth, worth / size, -size] })),
  );
  return worthByHand(moves, (plan) => {
    let total = 0;
    for (let bin = 0; bin < rooms.length; bin++) {
      let [size, count] = [0, 0];
      for (let at = plan.indexOf(bin); at >= 0; at = plan.indexOf(bin, at + 1)) {
        size += things[at]?.size ?? 0;
        total += things[at]?.worth ?? 0;
        count++;
      }
      if (size > (rooms[bin] ?? 0) || count > most) return -Infinity;
    }
    return total;
  });
}
