import { groupBy } from "../../base/collections.js";
import { plural } from "../../base/text.js";
import { type PoweredRate, poweredRate } from "../../stats/prediction-powered.js";
import type { Severity } from "../vocabulary.js";
import { selectionIn } from "./randomness.js";
import { isError, type LabelledRun } from "./readings.js";

/** A reviewer's labels of every conversation, corrected by people's labels of a sample. */
export type CombinedRates =
  { conversations: number; read: number; errorRate: PoweredRate; criticalRate: PoweredRate } | { whyNot: string };

function gapIn({ run: { run }, strata, missedBy }: LabelledRun, reviewer: string): string | undefined {
  const missed = missedBy.get(reviewer);
  if (missed === undefined) return `This reviewer has not labelled ${run}. Have it do so, or leave that run out.`;
  if (missed > 0)
    return `This reviewer left ${plural(missed, "conversation")} of ${run} unlabelled. Have it label them all.`;
  const unread = strata.filter((stratum) => !stratum.some(({ byPeople }) => byPeople));
  if (unread.length === strata.length) return `People have read none of ${run}. Label a random sample of it.`;
  if (unread.length === 0) return undefined;
  const count = plural(unread.flat().length, "conversation");
  return `${run} has ${count} in strata of which people read none. Label some of each stratum.`;
}

function combinedRates(runs: readonly LabelledRun[], reviewer: string): CombinedRates {
  const [gap] = runs.flatMap((run) => gapIn(run, reviewer) ?? []);
  if (gap) return { whyNot: gap };
  // A few chosen conversations from each run show only when the runs are taken together.
  const [selection] = [...runs.map((run) => [run]), runs].flatMap((some) => selectionIn(some) ?? []);
  if (selection) return { whyNot: `${selection} Label a sample that annotate export draws.` };

  const strata = runs.flatMap((run) => run.strata);
  const rateOf = (holds: (severity?: Severity) => boolean) =>
    poweredRate(
      strata.map((stratum) => {
        const cases = stratum.map(({ byPeople, byReviewer }) => ({ byPeople, said: holds(byReviewer.get(reviewer)) }));
        return {
          checked: cases.flatMap(({ byPeople, said }) =>
            byPeople ? { predicted: said, actual: holds(byPeople) } : [],
          ),
          unchecked: cases.flatMap(({ byPeople, said }) => (byPeople ? [] : said)),
        };
      }),
    );
  return {
    conversations: strata.flat().length,
    read: strata.flat().filter(({ byPeople }) => byPeople).length,
    errorRate: rateOf(isError),
    criticalRate: rateOf((severity) => severity === "critical"),
  };
}

/** For all the runs, and for each pair of domain and user model. */
export type Combined = CombinedRates & { groups: ({ domain: string; user: string } & CombinedRates)[] };

export function combine(all: readonly LabelledRun[], reviewer: string): Combined {
  const runs = all.filter(({ strata }) => strata.length > 0);
  const groups = groupBy(runs, ({ run }) => [run.domain, run.user]).map((own) => ({
    domain: own[0].run.domain,
    user: own[0].run.user,
    ...combinedRates(own, reviewer),
  }));
  return { ...(runs.length > 0 ? combinedRates(runs, reviewer) : { whyNot: "Nothing was said." }), groups };
}
