const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const PUNCTUATION = /[\W_]+/g;
const LONGEST_LOOSE_VALUE = 80;

/** The strings and numbers anywhere inside a value. */
export function valuesIn(value: unknown): string[] {
  const values: string[] = [];
  const visit = (part: unknown): void => {
    if (typeof part === "object" && part !== null)
      for (const inner of Array.isArray(part) ? part : Object.values(part)) visit(inner);
    else if (typeof part === "number" || (typeof part === "string" && part !== "")) values.push(String(part));
  };
  visit(value);
  return values;
}

function datePattern(year: string, month: number, day: number): string {
  const [m, d] = [`(?:0?${month}|${MONTHS[month - 1]}[a-z]{0,6})`, `0?${day}(?:st|nd|rd|th)?`];
  return `\\b(?:${m}\\W{1,2}${d}|${d}\\W(?:of )?${m})\\W{1,2}${year}`;
}

/** Where `plain` text gives a value, or -1. Punctuation may differ, and a date may be written out. */
export function whereSaid(value: string, text: string): number {
  const wanted = value.toLowerCase();
  const exact = text.indexOf(wanted);
  if (exact >= 0 || wanted.length > LONGEST_LOOSE_VALUE) return exact;
  const [, year, month, day] = ISO_DATE.exec(wanted) ?? [];
  if (year) return text.search(datePattern(year, Number(month), Number(day)));
  const characters = wanted.match(/[\p{L}\p{N}]/gu);
  // Compiling a pattern for each value is slow, and most texts can be ruled out without one.
  if (!characters || !text.replace(PUNCTUATION, "").includes(wanted.replace(PUNCTUATION, ""))) return -1;
  return text.search(characters.join("[\\W_]{0,3}"));
}
