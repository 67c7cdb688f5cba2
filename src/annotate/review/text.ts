import { plural, someOf } from "../../base/text.js";
import { columns, dollars, indent, lines, paragraphs, shellWord } from "../../report/format.js";
import { automaticText } from "../report/text.js";
import type { Review } from "./runs.js";

const SHOWN = 20;

function flaggedText({ flagged, runs }: Review): string | false {
  const isCritical = ({ label }: Review["flagged"][number]) => Number(label.simulatorError === "critical");
  const shown = flagged.toSorted((a, b) => isCritical(b) - isCritical(a)).slice(0, SHOWN);
  const rows = shown.map(({ run, episode, annotator, label: { simulatorError = "", kind = "", message } }) => [
    ...(runs.length > 1 ? [run] : []),
    ...[episode, annotator, simulatorError, kind, message === undefined ? "" : `message ${message}`],
  ]);
  const [first] = shown;
  if (!first) return false;
  return lines(
    flagged.length > SHOWN ? `Some of the ${flagged.length} flagged (--json lists all, with reasons)` : "Flagged",
    indent(columns(rows)),
    `Read one: tausim show ${shellWord(first.run)} ${shellWord(first.episode)}`,
  );
}

export function reviewText(review: Review): string {
  const { automatic, usage, runs } = review;
  if (automatic.length === 0) return `No simulated user speaks in ${someOf(runs)}, so there is nothing to review.`;
  return paragraphs(
    ...automatic.map(automaticText),
    flaggedText(review),
    lines(
      usage.calls > 0 && `The model took ${plural(usage.calls, "call")}. Cost: ${dollars(usage.cost)}`,
      `The labels are stored in ${someOf(runs, 3)}`,
    ),
  );
}
