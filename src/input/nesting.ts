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
  return room === 0 || Object.values(value).some((part) => isTooDeep(part, room - 1));
}
