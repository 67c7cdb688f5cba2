import { convertBinary } from "@borgar/xlsx-convert";
import { ZipArchive } from "@borgar/zip";
import { format, getFormatDateInfo } from "numfmt";
import { InputError, messageOf, type Problem } from "../base/errors.js";
import { recently } from "../base/once.js";
import { ENTER_AS_TEXT, quoted } from "./cells.js";
import type { GridRow, Sheet } from "./grid.js";
import { readBytes } from "./text.js";

type Workbook = Awaited<ReturnType<typeof convertBinary>>;
type Cell = NonNullable<Workbook["sheets"][number]["cells"]>[string];

interface Reading {
  text: string;
  number?: number;
  fault?: Problem;
}

const DAY = 86_400_000;
/** The day that each of Excel's two date systems counts from. */
const DAY_ZERO = { 1900: Date.UTC(1899, 11, 30), 1904: Date.UTC(1904, 0, 1) };
/** Formats such as `00000` and `000-00-0000`, which show the zeros that an id starts with. */
const PADS_WITH_ZEROS = /^(?:"[^"]*"|\\.|[-0 ()/+])+$/;

const dateKindOf = recently(1000, (pattern) => {
  const { year, month, day, hours, minutes, seconds } = getFormatDateInfo(pattern);
  const hasTime = hours || minutes || seconds;
  return year || month || day ? (hasTime ? "moment" : "day") : hasTime ? "time" : "none";
});

/** A cell's text is its whole value, not the rounded one that is shown. Dates are ISO 8601. */
function read({ v: value, t: type, f: formula }: Cell, pattern: string, dayZero: number): Reading {
  // #N/A is how a look-up says that there is no value.
  if (type === "e" && value === "#N/A") return { text: "" };
  if (type === "e") return lost(`the cell holds the error ${value}`, "Correct its formula, or type the value.");
  if (value === undefined && formula !== undefined) {
    const fix = "Open the workbook in a spreadsheet, and save it again.";
    return lost(`the formula ${quoted(`=${formula}`)} was saved without its value`, fix);
  }
  if (typeof value === "boolean") return { text: value ? "TRUE" : "FALSE" };
  if (typeof value !== "number") return { text: (value ?? "").replace(/\r\n?/g, "\n").trim() };
  const kind = dateKindOf(pattern);
  if (kind === "time") return { text: format(pattern, value) };
  const moment = kind !== "none" && new Date(dayZero + Math.round(value * DAY)).toJSON()?.replace(/(\.000)?Z$/, "");
  return moment ? { text: kind === "day" ? moment.replace("T00:00:00", "") : moment } : readNumber(value, pattern);
}

const lost = (problem: string, fix: string): Reading => ({ text: "#", fault: { problem, fix } });

function readNumber(number: number, pattern: string): Reading {
  if (!Number.isInteger(number)) return { text: String(Number(number.toPrecision(15))), number };
  // Excel keeps 15 digits and fills up with zeros. With few digits it may be a quantity, which only its column can tell.
  if (Math.abs(number) >= 1e15 && (number % 10 === 0 || !Number.isSafeInteger(number))) {
    const text = number.toExponential().toUpperCase();
    return /\d{12}/.test(text)
      ? lost(`${quoted(text)} is a long id that a spreadsheet rounded`, ENTER_AS_TEXT)
      : { text };
  }
  const isPadded = pattern.includes("00") && PADS_WITH_ZEROS.test(pattern);
  return { text: isPadded ? format(pattern, number) : String(number), number };
}

function rowsOf(cells: Record<string, Cell>, { styles, calculationProperties }: Workbook): GridRow[] {
  const dayZero = DAY_ZERO[calculationProperties?.epoch ?? 1900];
  const rows: Required<GridRow>[] = [];
  for (const [address, cell] of Object.entries(cells)) {
    const { text, number, fault } = read(cell, styles?.[cell.s ?? 0]?.numberFormat ?? "General", dayZero);
    if (text === "") continue;
    const line = Number(address.replace(/\D/g, ""));
    const at = [...address.replace(/\d/g, "")].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
    rows[line] ??= { line, values: [], numbers: [], faults: [] };
    const { values, numbers, faults } = rows[line];
    values[at] = text;
    numbers[at] = number;
    faults[at] = fault;
  }
  const width = rows.reduce((most, { values }) => Math.max(most, values.length), 0);
  return rows.flatMap((row) => ({ ...row, values: Array.from({ length: width }, (_, at) => row.values[at] ?? "") }));
}

const ISO_CELL = /(\bt="d"[^>]*>(?:<[^>]*f\b[^>]*>[^<]*){0,2}<(?:\w+:)?v>[\d-]{10})(T[\d:.]+)?Z?(?=<)/g;

/** Strict workbooks store dates as ISO text, which the library moves by this machine's zone unless it has a bare time. */
async function withLocalDates(bytes: Buffer): Promise<ArrayBuffer> {
  const whole = new Uint8Array(bytes).buffer;
  if (bytes.toString("latin1", 0, 2) !== "PK") return whole;
  const zip = new ZipArchive(whole);
  for (const path of zip.files.filter((name) => name.endsWith(".xml"))) {
    const xml = (await zip.readText(path)) ?? "";
    const local = xml.replace(ISO_CELL, (_, day, time = "T00:00:00") => day + time);
    if (local !== xml) await zip.write(path, local, "store");
  }
  return zip.toArrayBuffer();
}

/** The worksheets of an .xlsx file that hold anything. A formula gives the value that was saved with it. */
export async function readSheets(file: string): Promise<Sheet[]> {
  const bytes = readBytes(file);
  try {
    const workbook = await convertBinary(await withLocalDates(bytes), "workbook.xlsx", {
      cellFormulas: true,
      reportUnsupported: false,
    });
    return workbook.sheets
      .map(({ name, cells = {} }) => ({ name, rows: rowsOf(cells, workbook) }))
      .filter(({ rows }) => rows.length > 0);
  } catch (error) {
    const fix = "Open it in a spreadsheet, and save it as .xlsx with no password, or as CSV.";
    throw new InputError({ file, problem: `cannot be read as a workbook: ${messageOf(error)}`, fix });
  }
}
