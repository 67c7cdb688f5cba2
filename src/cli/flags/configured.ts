import { putAt, valueAt } from "../../base/collections.js";
import { anchored, configSchema, readOptionFile, unseated } from "../../settings/config.js";
import type { Options } from "../../settings/options.js";
import { type FlagTable, optionsFrom } from "./flag.js";

/** The flags' options over a file's. One file serves several commands, so each takes only what it has flags for. */
export async function configured(file: string, flags: FlagTable, values: Record<string, unknown>): Promise<Options> {
  const inFile = unseated(anchored(await readOptionFile(file, configSchema), file), optionsFrom(flags, values));
  const taken: Options = flags.agent && inFile.agentFolder ? { agentFolder: inFile.agentFolder } : {};
  for (const { option, ignoresConfig } of Object.values(flags)) {
    const value = option && !ignoresConfig ? valueAt(inFile, option) : undefined;
    if (option && value !== undefined) putAt(taken, option, value);
  }
  return optionsFrom(flags, values, taken);
}
