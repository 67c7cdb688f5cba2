import type { EpisodeRecord, FailureCause, Verdict } from "../../src/grade/verdict.js";
import { checkTitle } from "../../src/grade/wording.js";

export interface Cause extends Omit<FailureCause, "kind"> {
  kind: string;
  /** It is the episode's failure. */
  isFirst?: true;
}

const violations = ({ findings }: Verdict): Cause[] =>
  findings.filter(({ unsure }) => !unsure).map(({ rule, message, detail }) => ({ kind: rule, message, detail }));

/** An earlier release stored no causes, so its failed checks stand for them. */
function failedChecks(verdict: Verdict): Cause[] {
  return verdict.checks
    .filter(({ counts, passed }) => counts && passed === false)
    .flatMap((check): Cause[] => {
      const { kind, messages = [] } = check;
      if (kind === "conduct") return violations(verdict);
      const detail = [`${checkTitle(check)}.`, check.detail].join(" ").trim();
      return (messages.length > 0 ? messages : [null]).map((message) => ({ kind, message, detail }));
    })
    .sort((a, b) => (a.message ?? Infinity) - (b.message ?? Infinity) || 0);
}

/** Every reason why an episode did not pass, led by its failure. A log has only the rules that it broke. */
export function causesIn(verdict: Verdict & Pick<EpisodeRecord, "log">): Cause[] {
  const { failure, log } = verdict;
  if (log) return violations(verdict);
  const found = verdict.causes ?? failedChecks(verdict);
  if (!failure) return found;
  const { kind, message, detail } = failure;
  // Grading may have given the cause another kind, or a message where it had none.
  const same = found.find((cause) => cause.detail.includes(detail) && (cause.message ?? message) === message);
  return [{ ...same, kind, message, detail, isFirst: true }, ...found.filter((cause) => cause !== same)];
}
