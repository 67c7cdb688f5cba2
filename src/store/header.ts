import { fingerprint, type Json } from "../base/json.js";
import { VERSION } from "../base/version.js";
import type { Budgets } from "../env/budget.js";
import type { Dataset, Protocol } from "../env/dataset.js";
import { toolSpec } from "../env/tool-spec.js";
import { GRADER_FINGERPRINT } from "../grade/grade.js";
import { type Settings, storableSettings } from "../settings/schema.js";
import { MODES } from "../sim/modes.js";
import { promptsFingerprint } from "../sim/prompts.js";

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
  settings: Settings;
  /** Where secrets were left out of the settings. They must be given again on resuming. */
  secretsRemoved: string[];
  dataset: { name: string; protocol: Protocol; policy: string; tools: string[]; budgets: Budgets };
  /** Its world was outside the process, so the results of its writes hold the rows that they changed. */
  outside?: true;
  /** What a digest covers never changes. A release that covers more adds one, which earlier files then lack. */
  fingerprints: { dataset: string; prompts: string; grader: string; clock?: string; tools?: string };
  /** Set by `regrade` and `import`. `info` holds the source's own description of its run. */
  imported?: { file: string; format: string; info?: Json };
}

/** The format of imported results whose calls cannot be run here. */
export const NOT_REPLAYABLE = "tau-bench";

/** The format of what `import` read: conversations with no task. */
export const CHAT_LOGS = "chat-logs";

export const holdsLogs = ({ imported }: RunHeader): boolean => imported?.format === CHAT_LOGS;

export const isReplayable = (header: RunHeader): boolean =>
  header.imported?.format !== NOT_REPLAYABLE && !holdsLogs(header);

export const digestsOf = ({ fingerprint: dataset, domain }: Dataset) => ({
  dataset,
  clock: fingerprint(domain.now ?? ""),
  tools: fingerprint(JSON.stringify(domain.tools.map(toolSpec))),
});

export function madeNow(): Pick<RunHeader, "createdAt" | "version"> {
  return { createdAt: new Date().toISOString(), version: VERSION };
}

export function headerFor(settings: Settings, dataset: Dataset, kind: RunHeader["kind"] = "planned"): RunHeader {
  const stored = storableSettings(settings);
  const { name, protocol, budgets } = dataset;
  const policy = dataset[MODES[settings.mode].policy];
  return {
    ...madeNow(),
    kind,
    settings: stored.settings,
    secretsRemoved: stored.removed,
    dataset: { name, protocol, policy, tools: dataset.domain.tools.map((tool) => tool.name), budgets },
    ...(dataset.world.sessions && { outside: true }),
    fingerprints: { ...digestsOf(dataset), prompts: promptsFingerprint(dataset), grader: GRADER_FINGERPRINT },
  };
}
