/** Why a cell cannot be read. The caller knows the file, line and field. */
export class CellError extends Error {
  constructor(
    problem: string,
    readonly fix: string,
  ) {
    super(problem);
  }
}

/** Anything longer is no number or date, and is kept away from their patterns. */
export const LONGEST_VALUE = 60;

export const ENTER_AS_TEXT = "Format the column as text and enter it again.";

export const quoted = (text: string): string => JSON.stringify(text.slice(0, LONGEST_VALUE));

const TRUE = ["true", "t", "yes", "y", "1", "on", "x", "wahr", "vrai", "verdadero"];
const FALSE = ["false", "f", "no", "n", "0", "off", "falsch", "faux", "falso"];

export function readBoolean(text: string): boolean {
  const word = text.toLowerCase();
  if (TRUE.includes(word) || FALSE.includes(word)) return TRUE.includes(word);
  throw new CellError(`${quoted(text)} is not true or false`, "Write true or false, yes or no, or 1 or 0.");
}

/**
 * Reads cells in the convention that their column follows. `readings` gives a cell's value under each convention
 * that fits it; cells that fit only one settle the convention for those that fit several.
 */
export function byConvention<Value>(
  column: readonly string[],
  readings: (text: string) => Map<string, Value>,
  refuse: (text: string, values: Value[]) => CellError,
): (text: string) => Value {
  let followed: Set<string> | undefined;
  return (text) => {
    const possible = readings(text);
    const values = [...new Set(possible.values())];
    if (values.length === 1 && values[0] !== undefined) return values[0];
    followed ??= new Set(column.map(readings).flatMap((each) => (each.size === 1 ? [...each.keys()] : [])));
    const [convention = ""] = followed;
    const settled = followed.size === 1 ? possible.get(convention) : undefined;
    if (settled === undefined) throw refuse(text, values);
    return settled;
  };
}
