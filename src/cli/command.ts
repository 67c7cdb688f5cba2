import type { InferredOptionTypes, Options } from "yargs";

/** What a command has to say. `--json` picks which form is printed. */
export interface Result {
  json: unknown;
  text: string;
  /** A gate or audit failed, or the run is incomplete: exit status 1. */
  failed?: boolean;
}

export type Flags<O extends Record<string, Options>> = InferredOptionTypes<O> & { json: boolean };

/**
 * A command file imports nothing heavy at its top, so that `--help` stays quick: `run` imports what it needs.
 * `options` also describes the positionals that `usage` names.
 */
export interface Command<O extends Record<string, Options> = Record<string, Options>> {
  usage: string;
  describe: string;
  options: O;
  examples?: readonly (readonly [command: string, description: string])[];
  /** A command that prints for itself, such as a server, returns nothing. */
  run(flags: Flags<O>): Promise<Result | undefined>;
}

/** A command with commands of its own, such as `annotate`. */
export interface CommandGroup {
  usage: string;
  describe: string;
  commands: readonly Command[];
}

export function defineCommand<const O extends Record<string, Options>>(command: Command<O>): Command<O> {
  return command;
}

/** Puts flags under one heading in the help. */
export function grouped<const O extends Record<string, Options>>(group: string, options: O): O {
  return Object.fromEntries(Object.entries(options).map(([name, option]) => [name, { ...option, group }])) as O;
}
