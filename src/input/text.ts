import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { basename } from "node:path";
import { gunzipSync } from "node:zlib";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { codeOf, InputError, messageOf } from "../base/errors.js";
import { someOf } from "../base/text.js";
import { notice } from "./notice.js";

const REPLACEMENT = "\ufffd";
const MEGABYTE = 2 ** 20;
const DEFAULT_MAX_BYTES = 100 * MEGABYTE;
/** Node cannot hold a much longer string. */
export const LARGEST_MAX_BYTES = 500 * MEGABYTE;

export interface ReadOptions {
  /** The largest size accepted, after unzipping. The default is 100 MB. */
  maxBytes?: number;
  /** An empty file is otherwise taken for a failed export. */
  mayBeEmpty?: boolean;
}

/** A file's text with `\n` line ends, however it was encoded or zipped. */
export function readText(file: string, { maxBytes, mayBeEmpty }: ReadOptions = {}): string {
  return textOf(readBytes(file, maxBytes), file, mayBeEmpty);
}

/** Without what editors add or strip at the ends of lines, which must change neither a prompt nor a fingerprint. */
export const trimmedLines = (text: string): string =>
  text
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();

/** A JSON file as UTF-8. One that already is, and opens an object, is never held as one long string. */
export function readJsonBytes(file: string, { maxBytes }: ReadOptions = {}): Buffer {
  const bytes = readBytes(file, maxBytes);
  return startsWith(bytes, 0x7b) && !bytes.includes(0) && isUtf8(bytes) ? bytes : Buffer.from(textOf(bytes, file));
}

function textOf(bytes: Buffer, file: string, mayBeEmpty = false): string {
  const encoding = encodingOf(bytes);
  // Node 20's own decoder reads Windows-1252 as Latin-1.
  const decoded = new TextDecoder(encoding).decode(bytes);
  if (decoded.includes("\0") || startsWith(bytes, 0x50, 0x4b, 3, 4)) {
    const fix = "Save it as UTF-8 text. From a spreadsheet, save as CSV.";
    throw new InputError({ file, problem: "this is a binary file, not text", fix });
  }
  if (!mayBeEmpty && !/\S/.test(decoded)) {
    throw new InputError({ file, problem: "the file is empty", fix: "Check that it was saved in full." });
  }
  const text = decoded.includes("\r") ? decoded.replace(/\r+\n|\r/g, "\n") : decoded;
  if (encoding === "windows-1252") {
    notice(file, "this is not UTF-8, so it was read as Windows-1252. If its letters look wrong, save it as UTF-8.");
  } else if (encoding === "utf-8" && !isUtf8(bytes)) {
    const lines = text.split("\n").flatMap((line, at) => (line.includes(REPLACEMENT) ? `${at + 1}` : []));
    const place = `${lines.length > 1 ? "lines" : "line"} ${someOf(lines)}`;
    notice(file, `read as UTF-8, with ${REPLACEMENT} for the invalid bytes on ${place}. Retype those characters.`);
  }
  return text;
}

/** The lower-case extension that tells a file's format, such as `json` for `Results.JSON.gz`. */
export function formatOf(file: string): string {
  return /\.([a-z0-9]+)$/.exec(file.toLowerCase().replace(/\.gz$/, ""))?.[1] ?? "";
}

export const isJsonFile = (file: string): boolean => ["json", "jsonl", "ndjson"].includes(formatOf(file));

/** The name of a file without its folder and its format, such as `orders` for `seed/orders.csv.gz`. */
export const stemOf = (file: string): string => basename(file).replace(/\.\w+(\.gz)?$/i, "");

const startsWith = (bytes: Buffer, ...prefix: number[]) => prefix.every((byte, at) => bytes[at] === byte);

export function readBytes(file: string, maxBytes = DEFAULT_MAX_BYTES): Buffer {
  const tooLarge = () =>
    new InputError({
      file,
      problem: `the file is over the limit of ${Number((maxBytes / MEGABYTE).toPrecision(3))} MB`,
      fix: "Split it into smaller files.",
    });
  try {
    if (statSync(file).size > maxBytes) throw tooLarge();
    const bytes = readFileSync(file);
    return startsWith(bytes, 0x1f, 0x8b) ? gunzipSync(bytes, { maxOutputLength: maxBytes }) : bytes;
  } catch (error) {
    if (error instanceof InputError) throw error;
    const code = codeOf(error);
    if (code === "ERR_BUFFER_TOO_LARGE") throw tooLarge();
    throw new InputError({ file, ...explainFailure(code, error) });
  }
}

function explainFailure(code: string | undefined, error: unknown): { problem: string; fix: string } {
  if (code === "ENOENT" || code === "ENOTDIR") return { problem: "no such file", fix: "Check the path." };
  if (code === "EISDIR") return { problem: "this is a folder, not a file", fix: "Name a file inside it." };
  if (code?.startsWith("Z_")) return { problem: "the gzip data is damaged or cut short", fix: "Copy the file again." };
  return { problem: `cannot be read: ${messageOf(error)}`, fix: "Check the path and its permissions." };
}

/** Detector libraries guess by statistics, and misread or refuse some valid files. */
function encodingOf(bytes: Buffer): string {
  const marked = getBOMEncoding(bytes);
  if (marked) return marked;
  // Without a mark, UTF-16 shows as a zero beside each of the first two characters.
  if (bytes[1] === 0 && bytes[3] === 0) return "utf-16le";
  if (bytes[0] === 0 && bytes[2] === 0) return "utf-16be";
  if (isUtf8(bytes)) return "utf-8";
  // Other encodings seldom form a UTF-8 character by chance, so a file with as many of those as faults is damaged UTF-8.
  const accents = bytes.toString().replace(/\p{ASCII}+/gu, "");
  return accents.replaceAll(REPLACEMENT, "").length >= accents.length / 2 ? "utf-8" : "windows-1252";
}
