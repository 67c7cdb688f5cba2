import { InputError } from "../base/errors.js";

export const MAX_NESTING = 100;

export function tooDeep(file: string, line?: number): InputError {
  return new InputError({
    file,
    line,
    problem: `values are nested more than ${MAX_NESTING} levels deep`,
    fix: "Flatten the data.",
  });
}

export function isTooDeep(value: unknown, room = MAX_NESTING): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (room === 0) return true;
  for (const part of Array.isArray(value) ? value : Object.values(value)) if (isTooDeep(part, room - 1)) return true;
  return false;
}

/** Whatever is kept of a file is later written out again, which a bottomless value would crash. */
export function withinDepth<T>(value: T, file: string, line?: number): T {
  if (isTooDeep(value)) throw tooDeep(file, line);
  return value;
}
