import { oncePer } from "../../../base/once.js";
import { termsOf } from "../../../language/deeds.js";
import { centsOf, sumsOfMoneyIn } from "../../../language/figures.js";
import type { Way } from "../../../language/money-claims.js";
import { valuesIn } from "../../../language/values.js";
import { type Fact, objectsIn, type RowChange } from "./facts.js";
import { isPayment, methodsIn } from "./methods.js";

/** Money that a write moved. A balance does not tell which way, as it may be owned or owed. */
interface Movement {
  cents: number;
  way: Way | undefined;
  methods: string[];
  place: string;
}

const MOVING =
  /^(?:amount|difference|diff|total|sum|balance|due|owed|fee|charged?|refund(?:ed)?|credit|deposit|fine|paid)$/;
const PRICING = /^(?:price|cost|fare|rate|value|subtotal|tax|premium)$/;
const UNIT = /^(?:cents|usd|eur|gbp|dollars|in)$/;
export const GIVES_BACK = /cancel|return|refund/i;
const PRICED = /refund|charge|\bfees?\b|cost|price|book|buy|purchase|\$/i;

const headOf = (name: string) => termsOf(name).findLast((word) => !UNIT.test(word)) ?? "";
const scaled = (name: string, value: number) => (/cents/i.test(name) ? value / 100 : value);
export const moneyIn = (text: string) => sumsOfMoneyIn(text.toLowerCase()).map(({ value }) => centsOf(value));

function wayOf({ table, after }: RowChange, column: string, change: number): Way | undefined {
  if (headOf(column) === "balance") return undefined;
  const words = [
    column,
    table,
    ...Object.values(after ?? {}).filter((cell) => typeof cell === "string" && /^[a-z]+$/i.test(cell)),
  ].join(" ");
  if (/refund|reimburs|\bcredits?\b/i.test(words)) return "refund";
  if (!/pay|charge|price|fee|bill|due|owed|fine/i.test(words)) return undefined;
  return change > 0 ? "charge" : "refund";
}

export const movementsOf = oncePer(({ rows, arguments: given }: Fact): Movement[] => {
  const all = rows.flatMap((row) =>
    row.columns.flatMap((column) => {
      const [was, is] = [row.before?.[column] ?? 0, row.after?.[column]];
      if (typeof was !== "number" || typeof is !== "number" || !MOVING.test(headOf(column))) return [];
      // A flag such as `paid` is no amount.
      if (/paid|refunded|charged/.test(headOf(column)) && Math.abs(is - was) === 1) return [];
      const named = methodsIn(row.after);
      const methods = named.length > 0 ? named : methodsIn(given);
      return is === was
        ? []
        : [
            {
              cents: centsOf(scaled(column, is - was)),
              way: wayOf(row, column, is - was),
              methods,
              place: `${row.table}.${column}`,
            },
          ];
    }),
  );
  // A balance only follows the entries beside it.
  const entries = all.some(({ way }) => way) ? all.filter(({ way }) => way) : all;
  // So does a total.
  return entries.filter(
    (one, at) => !entries.slice(0, at).some((other) => other.cents === one.cents && other.place !== one.place),
  );
});

/** Whether a write moved money that way. Undefined when its rows do not tell. */
export function movesMoney(fact: Fact, way: Way): boolean | undefined {
  const moved = movementsOf(fact);
  return isOpaque(fact) || namedPrices(fact).length > 0
    ? undefined
    : moved.some((movement) => (movement.way ?? way) === way);
}

export function pricesIn(value: unknown): number[] {
  return objectsIn(value).flatMap((record) =>
    Object.entries(record).flatMap(([key, cell]) => {
      const words = termsOf(key);
      const isMoney =
        words.some((word) => PRICING.test(word)) || (MOVING.test(headOf(key)) && !words.includes("balance"));
      const numbers = isMoney ? valuesIn(cell).map(Number).filter(Boolean) : [];
      return numbers.map((number) => centsOf(scaled(key, number)));
    }),
  );
}

/** The prices in and around a call, and the sums that its texts name. */
export const pricesOf = oncePer(({ tool, arguments: given, result, rows }: Fact) => [
  ...pricesIn([given, result, rows.map(({ before, after }) => [before, after])]),
  ...[tool.description, ...valuesIn(result)].filter((text) => text.includes(" ")).flatMap(moneyIn),
]);

/** The prices of the things that a write names among its arguments, such as the items of a return. */
export const namedPrices = oncePer(({ tool, arguments: given, result }: Fact): number[] => {
  if (!GIVES_BACK.test(tool.name)) return [];
  const records = objectsIn(result);
  return Object.values(given)
    .filter(Array.isArray)
    .flatMap(valuesIn)
    .flatMap((id) => pricesIn(records.find((record) => Object.values(record).includes(id))).slice(0, 1));
});

/** Whether a write may have moved money that its rows do not record. */
export const isOpaque = oncePer((fact: Fact): boolean => {
  const { tool, result } = fact;
  if (movementsOf(fact).length + namedPrices(fact).length > 0) return false;
  const showsLedger = objectsIn(result).some(isPayment);
  return (
    GIVES_BACK.test(tool.name) ||
    (!showsLedger && (PRICED.test(`${tool.name} ${tool.description}`) || pricesIn(result).length > 0))
  );
});
