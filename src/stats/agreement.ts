function countsOf(values: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** Of all pairs of one value from each list, how many differ. */
function unlikePairs(first: readonly string[], second: readonly string[]): number {
  const inSecond = countsOf(second);
  return first.reduce((sum, value) => sum + second.length - (inSecond.get(value) ?? 0), 0);
}

/** Cohen's kappa for two raters. Null when chance alone explains full agreement, as when both use a single label. */
export function cohensKappa(pairs: readonly (readonly [string, string])[]): number | null {
  const byChance = unlikePairs(
    pairs.map(([first]) => first),
    pairs.map(([, second]) => second),
  );
  const observed = pairs.filter(([first, second]) => first !== second).length;
  return byChance === 0 ? null : 1 - (observed * pairs.length) / byChance;
}

/** Krippendorff's alpha for nominal labels. Each unit lists the labels that it got, from any number of raters. */
export function krippendorffsAlpha(units: readonly (readonly string[])[]): number | null {
  const pairable = units.filter((labels) => labels.length > 1);
  const all = pairable.flat();
  const byChance = unlikePairs(all, all);
  const observed = pairable.reduce((sum, labels) => sum + unlikePairs(labels, labels) / (labels.length - 1), 0);
  return byChance === 0 ? null : 1 - (observed * (all.length - 1)) / byChance;
}
