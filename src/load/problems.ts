import { InputError, type Problem } from "../base/errors.js";

/** Collects the problems of independent steps, so that the user sees them all at once. */
export class Problems {
  private readonly found: Problem[] = [];

  add(problems: Problem | readonly Problem[]): void {
    for (const problem of [problems].flat()) this.found.push(problem);
  }

  /** The step's result, or undefined when its input was bad. */
  async attempt<T>(step: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.add(error.problems);
      return undefined;
    }
  }

  get any(): boolean {
    return this.found.length > 0;
  }

  toError(): InputError {
    return new InputError(this.found);
  }
}
