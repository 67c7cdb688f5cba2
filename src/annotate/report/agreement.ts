import { groupBy } from "../../base/collections.js";
import { cohensKappa, krippendorffsAlpha } from "../../stats/agreement.js";
import { type EpisodeLabels, settled, severitiesIn } from "./readings.js";

type Pair = readonly [string, string];

export interface Agreement {
  cases: number;
  agreed: number;
  kappa: number | null;
}

/** How another labeller's answers stand to people's. */
export interface Confusion extends Agreement {
  table: { people: string; other: string; count: number }[];
}

/** Between people, on `simulatorError`. */
export interface AnnotatorAgreement {
  /** Those that more than one person read. */
  episodes: number;
  alpha: number | null;
  pairs: ({ annotators: Pair } & Agreement)[];
}

function agreementOf(pairs: readonly Pair[]): Agreement {
  return { cases: pairs.length, agreed: pairs.filter(([a, b]) => a === b).length, kappa: cohensKappa(pairs) };
}

function confusionOf(answers: readonly (readonly [string | undefined, string | undefined])[]): Confusion {
  const pairs = answers.flatMap(([people, other]): Pair[] => (people && other ? [[people, other]] : []));
  const table = groupBy(pairs, (pair) => pair).map((same) => ({
    people: same[0][0],
    other: same[0][1],
    count: same.length,
  }));
  return { ...agreementOf(pairs), table };
}

export function betweenAnnotators(people: readonly EpisodeLabels[]): AnnotatorAgreement {
  const units = people
    .map(({ entries }) =>
      entries.flatMap(({ annotator, label }) =>
        label.simulatorError ? { annotator, said: label.simulatorError } : [],
      ),
    )
    .filter((unit) => unit.length > 1);
  // An episode's entries come sorted by annotator, so two people always pair in the same order.
  const meetings = units.flatMap((unit) =>
    unit.flatMap((a, at) =>
      unit
        .slice(at + 1)
        .map((b) => ({ annotators: [a.annotator, b.annotator] as const, said: [a.said, b.said] as const })),
    ),
  );
  return {
    episodes: units.length,
    alpha: krippendorffsAlpha(units.map((unit) => unit.map(({ said }) => said))),
    pairs: groupBy(meetings, ({ annotators }) => annotators).map((met) => ({
      annotators: met[0].annotators,
      ...agreementOf(met.map(({ said }) => said)),
    })),
  };
}

export function reviewerAgainst(people: readonly EpisodeLabels[], reviewer: readonly EpisodeLabels[]): Confusion {
  const byEpisode = severitiesIn(reviewer);
  return confusionOf(people.map(({ outline, severity }) => [severity, byEpisode.get(outline)]));
}

export function stopLabelsAgainst(people: readonly EpisodeLabels[]): Confusion {
  return confusionOf(people.map((reading) => [settled(reading, ({ ending }) => ending), reading.outline.stop.reason]));
}

export function judgeAgainst(people: readonly EpisodeLabels[]): Confusion {
  const answers = people.flatMap((reading) =>
    reading.questions.map(({ question, answer: passing }) => {
      const passed = reading.outline.checks.find(({ kind, name }) => kind === "question" && name === question)?.passed;
      const failing = passing === "yes" ? "no" : "yes";
      const judged = typeof passed === "boolean" ? (passed ? passing : failing) : undefined;
      const said = settled(reading, (label) => label.answers?.find((each) => each.question === question)?.answer);
      return [said, judged] as const;
    }),
  );
  return confusionOf(answers);
}
