/** Adds dollar amounts in whole cents, so that no binary fraction builds up. */
export function sumMoney(amounts: readonly number[]): number {
  return amounts.reduce((cents, amount) => cents + Math.round(amount * 100), 0) / 100;
}

export const dollars = (amount: number): string => `$${amount.toFixed(2)}`;
