import { resolve } from "node:path";
import { printable } from "../base/text.js";

const given = new Set<string>();

/** Says something of a file on standard error: once, however often and by whichever path the file is read. */
export function notice(file: string, statement: string): void {
  const key = `${resolve(file)}\0${statement}`;
  if (given.has(key)) return;
  given.add(key);
  process.emitWarning(printable(`${file}: ${statement}`));
}
