/** The chance that all of k trials pass, estimated without bias from c passes in n trials: C(c, k) / C(n, k). */
export function passHatK(n: number, c: number, k: number): number {
  if (![n, c, k].every(Number.isInteger) || c < 0 || c > n || k < 1 || k > n) {
    throw new RangeError(`Pass rates need whole numbers with 0 ≤ c ≤ n and 1 ≤ k ≤ n; got n=${n}, c=${c}, k=${k}.`);
  }
  if (c < k) return 0;
  // A product of ratios, since the binomial coefficients themselves overflow.
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= (c - drawn) / (n - drawn);
  return chance;
}

/** The chance that at least one of k trials passes, which is the chance that they do not all fail. */
export function passAtK(n: number, c: number, k: number): number {
  return k === 1 ? passHatK(n, c, k) : 1 - passHatK(n, n - c, k);
}
