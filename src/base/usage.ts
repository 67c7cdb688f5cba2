/** What model calls consumed. */
export interface Usage {
  calls: number;
  inputTokens: number;
  /** Includes the reasoning tokens. */
  outputTokens: number;
  cachedTokens?: number;
  cacheWriteTokens?: number;
  reasoningTokens?: number;
  /** The calls that came with no token counts, and so add nothing to those above. */
  uncountedCalls?: number;
  /** US dollars, or null when a price is unknown. */
  cost: number | null;
}

export const NO_USAGE: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0 };

/** Earlier releases and users' own code do not mark such calls, but no real call has no tokens at all. */
export function uncountedCalls(usage: Usage): number {
  return usage.uncountedCalls ?? (usage.inputTokens + usage.outputTokens === 0 ? usage.calls : 0);
}

export function addUsage(a: Usage, b: Usage | undefined): Usage {
  if (!b) return a;
  const sum: Usage = {
    calls: a.calls + b.calls,
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
  };
  for (const detail of ["cachedTokens", "cacheWriteTokens", "reasoningTokens"] as const) {
    if (a[detail] || b[detail]) sum[detail] = (a[detail] ?? 0) + (b[detail] ?? 0);
  }
  const uncounted = uncountedCalls(a) + uncountedCalls(b);
  if (uncounted > 0) sum.uncountedCalls = uncounted;
  return sum;
}
