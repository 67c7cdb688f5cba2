/** What model calls consumed. */
export interface Usage {
  calls: number;
  inputTokens: number;
  /** Includes the reasoning tokens. */
  outputTokens: number;
  cachedTokens?: number;
  cacheWriteTokens?: number;
  reasoningTokens?: number;
  /** US dollars, or null when a price is unknown. */
  cost: number | null;
}

export const NO_USAGE: Usage = { calls: 0, inputTokens: 0, outputTokens: 0, cost: 0 };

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
  return sum;
}
