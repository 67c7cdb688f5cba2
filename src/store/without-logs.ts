import { InputError } from "../base/errors.js";
import { holdsLogs } from "./header.js";
import { withRunFile } from "./run-file.js";

/**
 * The run files that do not hold imported logs, for work that needs what logs lack. `lack` says what that is, as in
 * "no scores". The others are left out with a warning, unless nothing else was given.
 */
export async function withoutLogs(
  runs: readonly string[],
  lack: string,
  warn: (message: string) => void,
): Promise<string[]> {
  const logs: string[] = [];
  for (const run of runs) if (await withRunFile(run, "read", (file) => holdsLogs(file.header()))) logs.push(run);
  const problem = `holds imported logs, which have ${lack}`;
  const fix = "Name a run that was played. `tausim report` gives the endings and findings of logs.";
  if (logs.length > 0 && logs.length === runs.length)
    throw new InputError(logs.map((file) => ({ file, problem, fix })));
  for (const file of logs) warn(`${file} is left out. It ${problem}.`);
  return runs.filter((run) => !logs.includes(run));
}
