import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { isHuge, KEEP_AS_TEXT, PAST_SAFE } from "../../env/sqlite/integers.js";
import { CellError, ENTER_AS_TEXT, LONGEST_VALUE, quoted } from "../../input/cells.js";
import { namedAs } from "../../input/names.js";

/** A spreadsheet writes 1.23457E+17 from twelve digits up, and C's `%g` writes 1.23457e+17. */
function isShortened(text: string): boolean {
  const [, fraction = "", letter, exponent = 0] = /^\d(?:[.,](\d+))?([Ee])\+(\d\d)$/.exec(text) ?? [];
  return (letter === "E" || fraction.length >= 5) && Number(exponent) > Math.max(10, fraction.length);
}

function isRoundedWhenRead(text: string): boolean {
  const digits = /^[-+]?(\d{16,})(\.0*)?$/.exec(text.replace(/[,'’\s]/g, ""))?.[1];
  return (
    !!digits &&
    Number(digits)
      .toExponential()
      .replace(/\.|e.*/g, "")
      .padEnd(digits.length, "0") !== digits
  );
}

/** Refuses the values of a column that have lost digits already, or would lose some in it. */
export function digitGuard(column: SQLiteColumn, fromSheet: boolean): (value: unknown) => void {
  if (column.dataType === "custom") return () => {};
  const type = column.getSQLType();
  const isNumeric = column.dataType === "number" || type === "numeric";
  const isCode = column.primary || namedAs(column.name) === "code";
  const isMeasure = isNumeric && type !== "integer" && !isCode;
  // Text is doubted only if it has been through a spreadsheet.
  const mayBeShort = (text: string) =>
    type.startsWith("text") ? !fromSheet || (!isCode && text.includes("e")) : isMeasure;
  return (value) => {
    const text = typeof value === "string" ? value.trim() : "";
    if (isShortened(text) && !mayBeShort(text)) {
      throw new CellError(
        `${quoted(text)} is a long ${column.dataType === "date" ? "number" : "id"} that a spreadsheet rounded`,
        ENTER_AS_TEXT,
      );
    }
    if (isNumeric && /^[-+]?0\d+$/.test(text)) {
      const fix = "Remove them, or make the column text.";
      throw new CellError(`${quoted(text)} would lose its leading zeros as a number`, fix);
    }
    const isPastSafe =
      (isHuge(value) && !(type === "real" && isMeasure)) ||
      (isMeasure ? isRoundedWhenRead(text) : (isNumeric || type === "integer") && isHuge(Number(text)));
    if (isPastSafe) throw new CellError(`${String(value).slice(0, LONGEST_VALUE)} ${PAST_SAFE}`, KEEP_AS_TEXT);
  };
}
