import { sum } from "../../base/collections.js";
import { someOf } from "../../base/text.js";
import { isBeyondChance } from "../../stats/chance.js";
import { type Conversation, isError, type LabelledRun } from "./readings.js";

type Trait = [description: string, holds: (conversation: Conversation) => boolean];

/** What people go by when they choose conversations instead of drawing them. */
function traitsIn(runs: readonly LabelledRun[]): Trait[] {
  // One that labelled only the sample flags nothing outside it.
  const reviewers = [...(runs[0]?.missedBy.keys() ?? [])].filter((by) =>
    runs.every(({ missedBy }) => missedBy.get(by) === 0),
  );
  return [
    ...reviewers.flatMap((by): Trait[] => [
      [`have an error by the labels of ${by}`, ({ byReviewer }) => isError(byReviewer.get(by))],
      [`have a critical error by the labels of ${by}`, ({ byReviewer }) => byReviewer.get(by) === "critical"],
    ]),
    ["passed", ({ passed }) => passed],
    ["are from the first half of their run", ({ isEarly }) => isEarly],
  ];
}

/** A sign that what people read is no random sample of each stratum. Finding none does not prove that it is one. */
export function selectionIn(runs: readonly LabelledRun[]): string | undefined {
  const strata = runs
    .flatMap((run) => run.strata)
    .map((all) => ({ all, read: all.filter(({ byPeople }) => byPeople) }))
    .filter(({ all, read }) => read.length < all.length);
  const read = strata.flatMap((stratum) => stratum.read);
  for (const [description, holds] of traitsIn(runs)) {
    const observed = read.filter(holds).length;
    const expected = sum(strata.map(({ all, read }) => (read.length * all.filter(holds).length) / all.length));
    if (!isBeyondChance(observed, expected, read.length)) continue;
    return (
      `What people read of ${someOf(runs.map(({ run }) => run.run))} is no random sample: ` +
      `${observed} of ${read.length} conversations ${description}, where about ${Math.round(expected)} would.`
    );
  }
  return undefined;
}
