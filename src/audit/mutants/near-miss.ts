import type { Scalar } from "../arguments.js";
import { isDate } from "../knowledge.js";

const DAY_MS = 86_400_000;

/** A value of the same form that is a little off: the next number, the next day, another last character. */
export function nearMiss(value: string | number, by = 1): Exclude<Scalar, boolean> {
  if (typeof value === "number") return Number((value + by).toFixed(6));
  const day = isDate(value) ? Date.parse(value.slice(0, 10)) : Number.NaN;
  if (!Number.isNaN(day)) return new Date(day + by * DAY_MS).toISOString().slice(0, 10) + value.slice(10);
  if (/\d/.test(value)) return value.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + 10 + by) % 10));
  return value.slice(0, -1) + (/x$/i.test(value) ? "z" : "x");
}
