import { Parser } from "yargs/helpers";
import { valueAt } from "../../base/collections.js";
import type { Options } from "../../settings/options.js";
import type { FlagValues } from "../command.js";
import { type FlagTable, optionsFrom } from "./flag.js";

type Values = Record<string, unknown>;

/** The flags that take one value and are given more than once, under any of their spellings. */
export function repeatedFlags(flags: FlagTable, args: readonly string[]): string[] {
  const given = args.map((arg) => arg.replace(/=.*/s, ""));
  const isRepeated = (name: string, alias: unknown) =>
    given.filter((arg) => [`--${name}`, `--no-${name}`, `--${alias}`, `-${alias}`].includes(arg)).length > 1;
  return Object.entries(flags).flatMap(([name, { array, alias = name }]) =>
    !array && isRepeated(name, alias) ? name : [],
  );
}

/** A flag that is given twice takes its last value, so `npm start -- --domain airline` works. */
function lastValues(flags: FlagTable, values: Values): Values {
  const single = Object.entries(values).map(([name, given]) => {
    const value = Array.isArray(given) && !flags[name]?.array ? given.at(-1) : given;
    return [name, flags[name]?.type === "number" && value !== undefined ? Number(value) : value];
  });
  return Object.fromEntries(single);
}

/** The flags that would give these options. Those that are typed otherwise than their option are left out. */
function asValues(flags: FlagTable, options: Options): Values {
  const values = Object.entries(flags).flatMap(([name, { option, read, array }]) => {
    const value = option && !read ? valueAt(options, option) : undefined;
    return value === undefined ? [] : [[name, array ? [value].flat() : value]];
  });
  return Object.fromEntries(values);
}

/** What a command is run with, once `--config` has filled in what its flags leave open. */
export async function invocationOf(
  table: FlagTable,
  parsed: Values,
): Promise<{ flags: FlagValues<FlagTable>; options: Options }> {
  const given = lastValues(table, parsed);
  const options =
    typeof given.config === "string"
      ? await (await import("./configured.js")).configured(given.config, table, given)
      : optionsFrom(table, given);
  // Each is also named as the library names it, which yargs would do only by accepting that spelling.
  const named = Object.entries({ ...given, ...asValues(table, options) }).flatMap(([name, value]) =>
    [name, Parser.camelCase(name)].map((key) => [key, value]),
  );
  return { flags: Object.fromEntries(named), options };
}
