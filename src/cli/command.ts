import type { InferredOptionTypes } from "yargs";
import type { Options } from "../settings/options.js";
import type { FlagTable } from "./flags/from-schema.js";

/** What a command has to say. `--json` picks which form is printed. */
export interface Result {
  json: unknown;
  text: string;
  /** A gate or audit failed, or the run is incomplete: exit status 1. */
  failed?: boolean;
}

export type FlagValues<O extends FlagTable> = InferredOptionTypes<O> & { json: boolean };

/**
 * A command file imports nothing heavy at its top, so that `--help` stays quick: `run` imports what it needs.
 * `flags` also describes the positionals that `usage` names.
 */
export interface Command<O extends FlagTable = FlagTable> {
  usage: string;
  describe: string;
  flags: O;
  examples?: readonly (readonly [command: string, description: string])[];
  /** `options` is what the flags say of a run. A command that prints for itself, such as a server, returns nothing. */
  run(flags: FlagValues<O>, options: Options): Promise<Result | undefined>;
}

/** A command with commands of its own, such as `annotate`. */
export interface CommandGroup {
  usage: string;
  describe: string;
  commands: readonly Command[];
}

export function defineCommand<const O extends FlagTable>(command: Command<O>): Command<O> {
  return command;
}

/** Puts flags under one heading in the help. */
export function grouped<const O extends FlagTable>(group: string, options: O): O {
  return Object.fromEntries(Object.entries(options).map(([name, option]) => [name, { ...option, group }])) as O;
}
