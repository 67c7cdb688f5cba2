import { readFileSync } from "node:fs";
import type { Json } from "../../base/json.js";
import type { Budgets } from "../../env/budget.js";
import type { Dataset, Protocol } from "../../env/dataset.js";
import { GRADER_FINGERPRINT } from "../../grade/grade.js";
import { packagePath } from "../../load/bundled.js";
import { promptsFingerprint } from "../../sim/prompts.js";
import { type RunSettings, storableSettings } from "../settings.js";

/** What a run file says about its run as a whole. */
export interface RunHeader {
  createdAt: string;
  /** The version of tausim that made it. */
  version: string;
  /**
   * `planned`: every task is to be played `settings.numTrials` times. `collected`: the episodes are whatever was
   * imported or served, and there is nothing to resume.
   */
  kind: "planned" | "collected";
  settings: RunSettings;
  /** Where secrets were left out of the settings. They must be given again on resuming. */
  secretsRemoved: string[];
  dataset: { name: string; protocol: Protocol; policy: string; tools: string[]; budgets: Budgets };
  fingerprints: { dataset: string; prompts: string; grader: string };
  /** Set by `regrade`. `info` holds the source's own description of its run. */
  imported?: { file: string; format: string; info?: Json };
}

export function madeNow(): Pick<RunHeader, "createdAt" | "version"> {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  return { createdAt: new Date().toISOString(), version };
}

export function headerFor(settings: RunSettings, dataset: Dataset, kind: RunHeader["kind"] = "planned"): RunHeader {
  const stored = storableSettings(settings);
  const { name, protocol, fingerprint, budgets } = dataset;
  const policy = settings.mode === "solo" ? dataset.soloPolicy : dataset.policy;
  return {
    ...madeNow(),
    kind,
    settings: stored.settings,
    secretsRemoved: stored.removed,
    dataset: { name, protocol, policy, tools: dataset.domain.tools.map((tool) => tool.name), budgets },
    fingerprints: { dataset: fingerprint, prompts: promptsFingerprint(dataset), grader: GRADER_FINGERPRINT },
  };
}
