import type { Options as YargsOptions } from "yargs";
import type { SettingInfo } from "../../base/setting.js";
import type { Options } from "../../settings/options.js";

/** A flag. One that gives an option says where in the options its value goes. */
export interface Flag extends YargsOptions, Pick<SettingInfo, "read"> {
  option?: readonly string[];
}

export type FlagTable = Record<string, Flag>;

export const kebab = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** The options that the flags' values give. They are checked when they become settings. */
export function optionsFrom(flags: FlagTable, values: Record<string, unknown>): Options {
  const options = {};
  for (const [name, { option = [], read }] of Object.entries(flags)) {
    const [field, given] = [option.at(-1), values[name]];
    const value = read && given !== undefined ? read(given, `--${name}`, values) : given;
    if (field === undefined || value === undefined) continue;
    let holder: Record<string, unknown> = options;
    for (const key of option.slice(0, -1)) {
      holder[key] ??= {};
      holder = Object(holder[key]);
    }
    holder[field] = value;
  }
  return options;
}
