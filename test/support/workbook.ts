import { crc32 } from "node:zlib";

type Value = string | number | boolean | null;
/** A value, or one with a number format, or a formula with the value or error that was saved for it, or a date as `iso` text. */
export type Cell = Value | { value?: Value; format?: string; formula?: string; error?: string; iso?: string };

const xmlText = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);

/** An archive with nothing compressed. */
function zip(files: Record<string, string>): Buffer {
  let [entries, index] = [Buffer.alloc(0), Buffer.alloc(0)];
  for (const [path, text] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(text)];
    const header = Buffer.concat([
      Buffer.from([20, 0]),
      words(0, 0, crc32(data), data.length, data.length, name.length),
    ]);
    index = Buffer.concat([
      index,
      words(0x02014b50),
      Buffer.alloc(2),
      header,
      Buffer.alloc(10),
      words(entries.length),
      name,
    ]);
    entries = Buffer.concat([entries, words(0x04034b50), header, name, data]);
  }
  const count = Object.keys(files).length;
  return Buffer.concat([
    entries,
    index,
    words(0x06054b50, 0, count * 0x10001, index.length, entries.length),
    Buffer.alloc(2),
  ]);
}

const RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const relations = (links: string[][]) =>
  `<Relationships>${links.map(([type, to], at) => `<Relationship Id="r${at}" Type="${RELATIONS}/${type}" Target="${to}"/>`).join("")}</Relationships>`;

/** The bytes of an .xlsx file with these worksheets. */
export function workbook(sheets: Record<string, Cell[][]>, { date1904 = false } = {}): Buffer {
  const formats: string[] = [];
  const cellXml = (cell: Cell, address: string) => {
    const { value, format, formula, error, iso }: Exclude<Cell, Value> =
      cell && typeof cell === "object" ? cell : { value: cell };
    const type = error ? "e" : iso ? "d" : typeof value === "string" ? "str" : typeof value === "boolean" ? "b" : "n";
    const saved = error ?? iso ?? (typeof value === "boolean" ? Number(value) : (value ?? ""));
    const content = `${formula ? `<f>${xmlText(formula)}</f>` : ""}<v>${xmlText(String(saved))}</v>`;
    return `<c r="${address}" t="${type}" s="${format ? formats.push(format) : 0}">${content}</c>`;
  };
  const rowXml = (row: Cell[], line: number) =>
    `<row r="${line}">${row.map((cell, at) => cellXml(cell, `${String.fromCharCode(65 + at)}${line}`)).join("")}</row>`;
  const parts = Object.values(sheets).map((rows, at) => [
    `xl/${at}.xml`,
    `<worksheet><sheetData>${rows.map((row, above) => rowXml(row, above + 1)).join("")}</sheetData></worksheet>`,
  ]);
  const listed = Object.keys(sheets).map(
    (name, at) => `<sheet name="${xmlText(name)}" sheetId="${at + 1}" r:id="r${at}"/>`,
  );
  const codes = formats.map((code, at) => `<numFmt numFmtId="${200 + at}" formatCode="${xmlText(code)}"/>`);
  const styles = formats.map((_, at) => `<xf numFmtId="${200 + at}"/>`);
  return zip({
    "_rels/.rels": relations([["officeDocument", "xl/workbook.xml"]]),
    "xl/_rels/workbook.xml.rels": relations([
      ...parts.map((_, at) => ["worksheet", `${at}.xml`]),
      ["styles", "styles.xml"],
    ]),
    "xl/workbook.xml": `<workbook xmlns:r="${RELATIONS}"><workbookPr date1904="${Number(date1904)}"/><sheets>${listed.join("")}</sheets></workbook>`,
    "xl/styles.xml": `<styleSheet><numFmts>${codes.join("")}</numFmts><cellXfs><xf numFmtId="0"/>${styles.join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(parts),
  });
}
