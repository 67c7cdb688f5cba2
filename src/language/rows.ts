/** Columns that explain, columns that say how things stand, and columns that say how they are to be. */
const WHY = /^(?:why|reason|purpose|notes?|because|effect|expected|what (?:it|this|to expect|you should see))\b/i;
const STATE = /^(?:status|results?|outcome|state|now|current|before|after|was|found|finding|reading|value)\b/i;
const TARGET =
  /\b(?:should|must|need(?:s|ed)?|to$|target|new|desired|required|correct|recommended|action|fix|change|set|do)\b/i;

const RULE = /^[|: -]+$/;
const INDEX = /^(?:step )?\d*\W*$/i;
const POSITION = /^(?:on|off|enabled|disabled)\W*$/i;
const OUTCOME = /^\W*(?:done|fine|ok|okay|good|passed|completed?|fixed|sent|working)\W*$|^[✅✔✓]/iu;
/** A line that asks for the values below it to be brought about. */
const ASKS_FOR_CHANGES =
  /(?:\bplease|\bkindly|\b(?:can|could|would) you|\byou(?: to)?|^|let's) ?(?:\w+ )?\b(?:set|change|switch|adjust|apply|update|make|ensure|do)\b.*:$/i;
const LABELLED = /^([-•+]|\d{1,2}[.)]) ([^:→–—]{1,40})(?::| ?→| [-–—]>?) ?([^:→–—]{1,40})$/;

const cellsOf = (row: string) =>
  row
    .replace(/^\||\|$/g, "")
    .split("|")
    .map((cell) => cell.replace(/^\W{0,3}\p{Extended_Pictographic}\W{0,3}(?=o(?:n|ff)\b)/iu, "").trim());
const setting = (thing: string, value: string) =>
  POSITION.test(value) ? `turn ${thing} ${value}` : `set ${thing} to ${value}`;

function rowInWords(cells: readonly string[], header: readonly string[], asks: boolean): string {
  const kept = cells
    .map((text, at) => ({ text, column: header[at] ?? "" }))
    .filter(({ text, column }) => !INDEX.test(text) && !WHY.test(column));
  const isState = (column: string) => STATE.test(column) && !TARGET.test(column) && !(asks && kept.length === 2);
  const last = kept.at(-1);
  // A row that ends in how things stand is a report, whatever verbs it holds.
  if (!last || (kept.length > 1 && (isState(last.column) || OUTCOME.test(last.text)))) return "";
  const said = kept.filter(({ column }) => !isState(column)).flatMap(({ text }) => text.split(/ ?→ ?(?=o(?:n|ff)$)/i));
  const [thing = "", value = ""] = said.slice(-2);
  const isValue = POSITION.test(value) || (/\bto$|should/i.test(last.column) && /^\S+(?: \S+)?$/.test(value));
  return `| ${said.length > 1 && isValue && (asks || TARGET.test(last.column)) ? setting(thing, value) : said.join(" | ")}`;
}

/**
 * Lines of text, with tables and labelled lists put as what they ask for. A heading gives a bare value its verb, so
 * "Airplane mode | Off" is a step under "Change to", and nothing under "Status".
 */
export function rowsInWords(lines: readonly string[]): string[] {
  let header: string[] = [];
  let asks = false;
  return lines.map((line, at) => {
    if (line.startsWith("|")) {
      if (RULE.test(line)) return "";
      if (!RULE.test(lines[at + 1] ?? "")) return rowInWords(cellsOf(line), header, asks);
      header = cellsOf(line);
      return "";
    }
    header = [];
    const [, marker, thing = "", value = ""] = LABELLED.exec(line) ?? [];
    if (marker && OUTCOME.test(value)) return "";
    if (marker && asks && POSITION.test(value)) return `${marker} ${setting(thing, value)}`;
    if (line && !/^(?:[-•+]|\d{1,2}[.)]) /.test(line))
      asks = ASKS_FOR_CHANGES.test(line.slice(-100).replace(/^.*[.!?] /, ""));
    return line;
  });
}
