import { byConvention, CellError, LONGEST_VALUE, quoted } from "./cells.js";

const grouped = (separator: string) =>
  `[1-9]\\d{0,2}(?:(?:${separator}\\d{2})*|(?:${separator}\\d{3})*)${separator}\\d{3}`;
const written = (point: string, thousands: string) =>
  new RegExp(`^(\\d*|${grouped(thousands)}|${grouped("['’ ]")})(?:${point}(\\d*))?(e[-+]?\\d+)?$`, "i");
const CONVENTIONS = { point: written("\\.", ","), comma: written(",", "\\.") };

/** Digits past 2^53, where JavaScript rounds. */
export const isLongInteger = (text: string): boolean => /^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text));

function readings(text: string, whole: boolean): Map<string, number> {
  if (text.length > LONGEST_VALUE) return new Map();
  const bare = text
    .normalize("NFKC")
    .replace(/\s/g, " ")
    .replace("−", "-")
    .replace(/ ?\p{Sc} ?/u, "");
  const negative = /^-|^\(.*\)$|-$/.test(bare);
  const digits = /^\((.*)\)$/.exec(bare)?.[1] ?? bare.replace(/^[-+]|-$/, "");
  const found = new Map<string, number>();
  for (const [convention, pattern] of Object.entries(CONVENTIONS)) {
    const [, integer = "", fraction = "", exponent = ""] = pattern.exec(digits) ?? [];
    if (integer === "" && fraction === "") continue;
    const value = Number(`${negative ? "-" : ""}${integer.replace(/\D/g, "") || 0}.${fraction || 0}${exponent}`);
    if (whole ? Number.isSafeInteger(value) : Number.isFinite(value)) found.set(convention, value);
  }
  return found;
}

/** Reads the numbers of one column: `1234.5`, `1,234.50`, `1.234,50`, `1 234,5`, `$12`, `(12)`. */
export function numberReader(column: readonly string[], whole: boolean): (text: string) => number {
  return byConvention(
    column,
    (text) => readings(text, whole),
    (text, values) =>
      values.length > 1
        ? new CellError(
            `${quoted(text)} could be ${values.join(" or ")}`,
            "Write it with no thousands separator, and add a trailing 0 if it has three decimals.",
          )
        : new CellError(
            `${quoted(text)} is not a ${whole ? "whole " : ""}number`,
            `Write it like ${whole ? "1234" : "1234.5"}, or make the column text.`,
          ),
  );
}
