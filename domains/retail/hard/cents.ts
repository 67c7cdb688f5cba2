export const cents = (dollars: number): number => Math.round(dollars * 100);

/** To the nearest cent, with half a cent going up. */
export const percentOf = (amount: number, percent: number): number => Math.round((amount * percent) / 100);

export const usd = (amount: number): string => `${amount < 0 ? "-" : ""}$${(Math.abs(amount) / 100).toFixed(2)}`;
