import { clip, oneLine } from "../base/text.js";
import type { CheckRate, Compliance } from "../summary/compliance.js";
import { columns, percent, rateText } from "./format.js";

export function requirementText({ required, met }: CheckRate): string {
  return required === null ? "reported only" : `${percent(required)} required${met ? "" : ", not met"}`;
}

/** A row for each check that is `shown`, or nothing if none is. */
export function complianceText(
  tasks: readonly Pick<Compliance, "task" | "checks">[],
  shown: (check: CheckRate) => boolean = () => true,
): string | undefined {
  const rows = tasks.flatMap(({ task, checks }) =>
    checks.filter(shown).map((check) => {
      const name = clip(oneLine(`${check.kind}: ${check.name}`), 60);
      return [task, name, rateText(check), requirementText(check)];
    }),
  );
  return rows.length > 0 ? columns([["Task", "Check", "Held (95% interval)"], ...rows]) : undefined;
}
