import { InputError, type Problem } from "../base/errors.js";
import { suggest } from "../base/suggest.js";

export const namesOf = (named: readonly { name: string }[]): string[] => named.map(({ name }) => name);

/** The problem with a name that is not among the known ones, if it is not. */
export function unknown(field: string, kind: string, name: string, known: readonly string[]): Problem[] {
  return known.includes(name) ? [] : [{ field, problem: `unknown ${kind} "${name}"`, fix: suggest(name, known) }];
}

/** Collects the problems of independent steps, so that the user sees them all at once. */
export class Problems {
  private readonly found: Problem[] = [];

  /** `file` is for problems that name none. */
  add(problems: Problem | readonly Problem[], file?: string): void {
    for (const problem of [problems].flat()) this.found.push({ ...problem, file: problem.file ?? file });
  }

  /** The step's result, or undefined when its input was bad. */
  async attempt<T>(step: () => T | Promise<T>, file?: string): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.add(error.problems, file);
      return undefined;
    }
  }

  get any(): boolean {
    return this.found.length > 0;
  }

  async toError(): Promise<InputError> {
    const located = (await import("../input/locate.js")).withLines(this.found);
    const files = [...new Set(located.map(({ file }) => file))];
    return new InputError(
      located.sort((a, b) => files.indexOf(a.file) - files.indexOf(b.file) || (a.line ?? 0) - (b.line ?? 0)),
    );
  }
}
