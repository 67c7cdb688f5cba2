import type { FailureCause, Verdict } from "../../src/grade/verdict.js";
import { checkTitle } from "../../src/grade/wording.js";

export interface Cause extends Omit<FailureCause, "kind"> {
  kind: string;
  /** It is the episode's failure. */
  isFirst?: true;
}

/** An earlier release stored no causes, so its failed checks stand for them. */
function failedChecks({ checks, findings }: Verdict): Cause[] {
  return checks
    .filter(({ counts, passed }) => counts && passed === false)
    .flatMap((check): Cause[] => {
      const { kind, messages = [] } = check;
      if (kind === "conduct")
        return findings.filter(({ unsure }) => !unsure).map(({ rule, ...finding }) => ({ ...finding, kind: rule }));
      const detail = [`${checkTitle(check)}.`, check.detail].join(" ").trim();
      return (messages.length > 0 ? messages : [null]).map((message) => ({ kind, message, detail }));
    })
    .sort((a, b) => (a.message ?? Infinity) - (b.message ?? Infinity) || 0);
}

/** Every reason why an episode did not pass, led by its failure. */
export function causesIn(verdict: Verdict): Cause[] {
  const { failure } = verdict;
  const found = verdict.causes ?? failedChecks(verdict);
  if (!failure) return found;
  const { kind, message, detail } = failure;
  // Grading may have given the cause another kind, or a message where it had none.
  const same = found.find((cause) => cause.detail.includes(detail) && (cause.message ?? message) === message);
  return [{ ...same, kind, message, detail, isFirst: true }, ...found.filter((cause) => cause !== same)];
}
