// Python reads 250.0 and 250 as two values, and keeps the order of keys such as "2" and "1". JavaScript does neither.
import { randomUUID } from "node:crypto";
import type { Json } from "./json.js";

/** The strings and numbers of JSON text. */
export const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const TOKEN_OR_SPACE = new RegExp(`(${JSON_TOKEN.source})|\\s+`, "g");

function isFragile(token: string): boolean {
  if (token.startsWith('"')) return false;
  return /[.e]/i.test(token) ? !(Number(token) % 1) : !Number.isSafeInteger(Number(token));
}

/** JSON text without its spacing, if parsing it would lose something. */
export function asWritten(json: string): string | undefined {
  const loses = /"\d+"\s*:/.test(json) || json.match(JSON_TOKEN)?.some(isFragile);
  return loses ? json.replace(TOKEN_OR_SPACE, "$1") : undefined;
}

let secret: string | undefined;
/** No text from outside can hold it. */
const mark = () => (secret ??= randomUUID());

/** Parses JSON with stand-ins for the numbers that would change. `stringifyKeeping` writes those as they were. */
export function parseKeeping(json: string): Json {
  return JSON.parse(json.replace(JSON_TOKEN, (token) => (isFragile(token) ? `"${mark()}${token}"` : token)));
}

export function stringifyKeeping(value: unknown): string {
  const json = JSON.stringify(value);
  return secret && json.includes(secret) ? json.replace(new RegExp(`"${secret}([^"]+)"`, "g"), "$1") : json;
}

/** The `written` field for arguments that came from `parseKeeping`. */
export function writtenField(kept: Json | undefined): { written?: string } {
  const written = asWritten(stringifyKeeping(kept ?? {}));
  return written ? { written } : {};
}
