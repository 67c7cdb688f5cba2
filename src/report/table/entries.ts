import { basename } from "node:path";
import { isOnTau2Data } from "../../sim/rules.js";
import type { ComparedRun } from "../compare/compared-run.js";

/** A run under the name and the domain that a table gives it. No two entries share both. */
export interface Entry extends ComparedRun {
  name: string;
  domain: string;
}

/** Runs that would be called alike are told apart by their files. */
export function entriesOf(runs: readonly ComparedRun[]): Entry[] {
  const entries = runs.map((run) => {
    const { name, agent, domain, protocol } = run.summary;
    const hasNamesake = runs.some(({ summary }) => summary.domain === domain && summary.protocol !== protocol);
    return {
      ...run,
      name: name ?? agent,
      domain: hasNamesake && isOnTau2Data(run.summary) ? `${domain} (τ²-bench)` : domain,
    };
  });
  return entries.map((entry) => {
    const stem = ({ summary }: Entry) => basename(summary.run, ".sqlite");
    const alike = entries.filter(
      (other) => other !== entry && other.name === entry.name && other.domain === entry.domain,
    );
    if (alike.length === 0) return entry;
    const file = alike.some((other) => stem(other) === stem(entry)) ? entry.summary.run : stem(entry);
    return { ...entry, name: `${entry.name} (${file})` };
  });
}
