import type { Options as YargsOptions } from "yargs";
import { putAt } from "../../base/collections.js";
import type { SettingInfo } from "../../base/setting.js";
import type { Options } from "../../settings/options.js";

/** A flag. One that gives an option says where in the options its value goes. */
export interface Flag extends YargsOptions, Pick<SettingInfo, "read"> {
  option?: readonly string[];
  /** It means something else here than the option of its name does in a file. */
  ignoresConfig?: boolean;
}

export type FlagTable = Record<string, Flag>;

export const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** The options that the flags' values give, laid over `base`. They are checked when they become settings. */
export function optionsFrom(flags: FlagTable, values: Record<string, unknown>, base: Options = {}): Options {
  const options = structuredClone(base);
  for (const [name, { option, read }] of Object.entries(flags)) {
    const given = values[name];
    const value = read && given !== undefined ? read(given, `--${name}`) : given;
    if (option && value !== undefined) putAt(options, option, value);
  }
  return options;
}
