import type { Options } from "yargs";
import { runFlags } from "./run.js";

/** Leaves flags out of the help. They are still read, so that the command can say why it has no use for them. */
export function hiding<O extends Record<string, Options>>(names: RegExp, options: O): O {
  const entries = Object.entries(options).map(([name, one]) => [
    name,
    names.test(name) ? { ...one, hidden: true } : one,
  ]);
  return Object.fromEntries(entries);
}

/** The flags of `run`, as `gate` and `explore` take them. */
export const scenarioFlags = hiding(/^(mode|strict)$/, {
  ...runFlags,
  "task-split-name": { ...runFlags["task-split-name"], describe: "The split. The default is gate" },
});
