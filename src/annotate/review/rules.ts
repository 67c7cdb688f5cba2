import type { Label } from "../labels.js";
import { courseOf } from "./course.js";
import { hungUp } from "./hung-up.js";
import { leftOpen } from "./left-open.js";
import { miscounted } from "./miscounted.js";
import { idle, unasked, unchecked } from "./own-tools.js";
import type { Case } from "./rule.js";
import { slips } from "./slips.js";
import { strayed } from "./strayed.js";
import { unraised } from "./unraised.js";
import { withheld } from "./withheld.js";

const RULES = [hungUp, slips, withheld, strayed, miscounted, unraised, leftOpen, unasked, unchecked, idle];

/** The worst finding of each kind, and of those that are equally bad the first. */
export function ruleLabel(inCase: Case): Label {
  const course = courseOf(inCase);
  const all = RULES.flatMap((rule) => rule(course) ?? []).sort(
    (a, b) => Number(b.critical) - Number(a.critical) || a.message - b.message,
  );
  const found = all.filter(({ kind }, at) => all.findIndex((each) => each.kind === kind) === at);
  const [worst, ...others] = found;
  if (!worst) return { simulatorError: "none" };
  return {
    simulatorError: worst.critical ? "critical" : "minor",
    kind: worst.kind,
    message: worst.message,
    ...(others.length > 0 && { otherErrors: others.map(({ kind, message }) => ({ kind, message })) }),
    note: found.map(({ message, detail }) => `[${message}] ${detail}`).join("\n"),
  };
}
