import type { ArgumentsCamelCase, InferredOptionTypes } from "yargs";
import { printable } from "../base/text.js";
import type { Options } from "../settings/options.js";
import type { FlagTable } from "./flags/flag.js";

/** What a command has to say. `--json` picks which form is printed. */
export interface Result {
  json: unknown;
  text: string;
  /** A gate or audit failed, or the run is incomplete: exit status 1. */
  failed?: boolean;
}

export type FlagValues<O extends FlagTable> = ArgumentsCamelCase<InferredOptionTypes<O>> & { json: boolean };

export interface Command<O extends FlagTable = FlagTable> {
  /** They also describe the positionals that its usage names. */
  flags: O;
  examples?: readonly (readonly [command: string, description: string])[];
  /** `options` is what the flags say of a run. A command that prints for itself, such as a server, returns nothing. */
  run(flags: FlagValues<O>, options: Options): Promise<Result | undefined>;
}

export function defineCommand<const O extends FlagTable>(command: Command<O>): Command<O> {
  return command;
}

/** Puts flags under one heading in the help. */
export function grouped<const O extends FlagTable>(group: string, options: O): O {
  return Object.fromEntries(Object.entries(options).map(([name, option]) => [name, { ...option, group }])) as O;
}

/** Prints a line on standard error. */
export function warn(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

export const printWarning = (message: string): void => warn(`Warning: ${message}`);
