import { canonicalJson } from "../../base/json.js";
import { clip, plural, someOf } from "../../base/text.js";
import type { ModelRole } from "../../settings/schema.js";
import { isIncomplete } from "../../summary/summary.js";
import type { ComparedRun } from "./compared-run.js";

/** A reason why a difference may not be the agents' doing. */
export interface ComparisonWarning {
  about: "user" | "dataset" | "tasks" | "grader" | "prompts" | "rules" | "answerKey" | "incomplete";
  text: string;
}

function argsOf({ header }: ComparedRun, role: ModelRole): string {
  const args = header.settings.models[role]?.args ?? {};
  return Object.keys(args).length > 0 ? ` ${canonicalJson(args)}` : "";
}

type Condition = [about: ComparisonWarning["about"], name: string, read: (run: ComparedRun) => unknown];

/** What should be the same in both runs. */
const CONDITIONS: readonly Condition[] = [
  ["user", "user model", (run) => run.summary.user + argsOf(run, "user")],
  ["user", "script's reader", ({ header }) => header.settings.models.reader?.model ?? "patterns"],
  ["user", "user's behaviours", ({ header }) => header.settings.behaviours.toSorted()],
  ["user", "user guard", ({ header }) => (header.settings.userGuard ? "on" : "off")],
  ["user", "number of scripted opening lines", ({ header }) => header.settings.openingLines],
  ["dataset", "dataset", ({ header }) => `${header.dataset.name} (${header.fingerprints.dataset})`],
  ["grader", "grader", ({ header }) => header.fingerprints.grader],
  ["grader", "judge", (run) => (run.header.settings.models.judge?.model ?? "none") + argsOf(run, "judge")],
  ["prompts", "prompts", ({ header }) => header.fingerprints.prompts],
  ["rules", "protocol", ({ header }) => header.dataset.protocol],
  ["rules", "mode", ({ header }) => header.settings.mode],
  ["rules", "--strict flag", ({ header }) => header.settings.strict],
  ["rules", "limits", ({ header }) => header.settings.limits],
  ["rules", "budgets", ({ header }) => header.settings.budgets],
  ["rules", "stop controller", ({ header }) => header.settings.stopController],
];

/** Earlier run files lack these, and then nothing can be said. */
const LATER_DIGESTS = [
  ["dataset", "domain's clock", "clock"],
  ["prompts", "tools and their descriptions", "tools"],
] as const;

const asText = (value: unknown): string => (typeof value === "string" ? value : canonicalJson(value ?? null));

export function ownWarnings(name: string, { summary }: ComparedRun): ComparisonWarning[] {
  const { answerKeyShown, graded, planned } = summary;
  const warnings: ComparisonWarning[] = [];
  if (answerKeyShown)
    warnings.push({ about: "answerKey", text: `${name}'s agent was shown the answer key, so it ranks no agent.` });
  if (isIncomplete(summary)) {
    const text = `${name} is incomplete: ${graded} of ${planned} episodes are graded, and the rest are left out.`;
    warnings.push({ about: "incomplete", text });
  }
  return warnings;
}

export function unlikeConditions(
  a: ComparedRun,
  b: ComparedRun,
  [nameA, nameB]: [string, string],
  shared: ReadonlySet<string>,
): ComparisonWarning[] {
  const warnings = CONDITIONS.flatMap(([about, name, read]): ComparisonWarning[] => {
    const [inA, inB] = [asText(read(a)), asText(read(b))];
    const text = `The runs differ in the ${name}: ${clip(inA, 100)} in ${nameA}, ${clip(inB, 100)} in ${nameB}.`;
    return inA === inB ? [] : [{ about, text }];
  });
  for (const [about, name, digest] of LATER_DIGESTS) {
    const [inA, inB] = [a, b].map(({ header }) => header.fingerprints[digest]);
    if (inA && inB && inA !== inB) warnings.push({ about, text: `${nameA} and ${nameB} differ in the ${name}.` });
  }
  const edited = [...shared].filter((id) => asText(a.tasks.get(id)) !== asText(b.tasks.get(id)));
  if (edited.length > 0) {
    const text = `${nameA} and ${nameB} define ${plural(edited.length, "shared task")} differently: ${someOf(edited)}.`;
    warnings.push({ about: "tasks", text });
  }
  return warnings;
}
