export const NOW = "2024-05-15T15:00:00";
export const BAG_FEE = 50;
export const INSURANCE_FEE = 30;

const DAY_MS = 86_400_000;

export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** What one passenger pays for these legs. */
export function fareOf(legs: readonly { price: number }[]): number {
  return sum(legs.map(({ price }) => price));
}
