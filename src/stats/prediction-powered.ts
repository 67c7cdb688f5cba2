import { sum } from "../base/collections.js";
import { type Interval, wilson } from "./intervals.js";

/** A part of the population, from which at least one case was drawn at random and checked. */
export interface Stratum {
  checked: readonly { predicted: boolean; actual: boolean }[];
  /** The predictions for its other cases. */
  unchecked: readonly boolean[];
}

export interface PoweredRate {
  rate: number;
  interval: Interval;
  /** How many checked cases alone would give as narrow an interval. */
  effectiveSize: number;
}

/** The weight of the cases with each prediction and outcome. */
interface Table {
  hits: number;
  falseAlarms: number;
  misses: number;
  rest: number;
}

/** A prediction counts once its correlation with the outcome is this many standard errors above zero. */
const EVIDENCE = 2;
/** Wrong predictions of each kind that are imagined, since a small sample often shows none of those that exist. */
const IMAGINED = 1;

function moments({ hits, falseAlarms, misses, rest }: Table) {
  const size = hits + falseAlarms + misses + rest;
  const [predicted, actual] = [(hits + falseAlarms) / size, (hits + misses) / size];
  const covariance = hits / size - predicted * actual;
  return { size, covariance, ofPredicted: predicted * (1 - predicted), ofActual: actual * (1 - actual) };
}

/** How far to trust the predictions, from 0 to 1, and the share of the outcomes' variance that then remains. */
function tuned(table: Table): { power: number; remaining: number } {
  const { size, covariance, ofPredicted, ofActual } = moments(table);
  const explained = covariance ** 2 / (ofPredicted * ofActual);
  const credit = covariance > 0 ? Math.max(0, 1 - EVIDENCE ** 2 / (size * explained)) : 0;
  return { power: (credit * covariance) / ofPredicted, remaining: 1 - explained * credit };
}

const cellOf = ({ predicted, actual }: Stratum["checked"][number]): keyof Table =>
  predicted ? (actual ? "hits" : "falseAlarms") : actual ? "misses" : "rest";

/**
 * A rate from predictions for every case and the truth for a sample: prediction-powered inference with power tuning,
 * after Angelopoulos, Duchi and Zrnic. With predictions that tell nothing, it is the sample's rate and Wilson's interval.
 */
export function poweredRate(strata: readonly Stratum[]): PoweredRate {
  const population = sum(strata.map(({ checked, unchecked }) => checked.length + unchecked.length));
  const cases = strata.flatMap(({ checked, unchecked }) => {
    const size = checked.length + unchecked.length;
    const [weight, unread] = [size / (checked.length * population), unchecked.length / size];
    const elsewhere = unread > 0 ? unchecked.filter(Boolean).length / unchecked.length : 0;
    return checked.map((each) => ({
      cell: cellOf(each),
      actual: each.actual,
      weight,
      correction: unread * (elsewhere - Number(each.predicted)),
      // Its part in the variance that predictions can remove.
      stake: weight ** 2 * unread,
    }));
  });
  const atStake = sum(cases.map(({ stake }) => stake));
  const typicalStake = atStake > 0 ? sum(cases.map(({ stake }) => stake ** 2)) / atStake : 1;
  const table: Table = { hits: 0, falseAlarms: IMAGINED, misses: IMAGINED, rest: 0 };
  for (const each of cases) table[each.cell] += each.stake / typicalStake;

  // Each case's correction is tuned on the others. Tuned on itself too, it would bias a small sample's rate.
  const terms = cases.map((each) => {
    const others = { ...table };
    others[each.cell] -= each.stake / typicalStake;
    const { power } = tuned(others);
    return each.weight * (Number(each.actual) + power * each.correction);
  });
  const rate = Math.min(1, Math.max(0, sum(terms) / sum(cases.map(({ weight }) => weight))));
  const effectiveSize = 1 / (sum(cases.map(({ weight }) => weight ** 2)) - atStake * (1 - tuned(table).remaining));
  return { rate, interval: wilson(rate * effectiveSize, effectiveSize), effectiveSize };
}
