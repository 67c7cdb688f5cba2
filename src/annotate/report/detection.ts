import type { Severity } from "../vocabulary.js";
import { type Share, shareOf } from "./rates.js";
import { type EpisodeLabels, isError, severitiesIn } from "./readings.js";

/** The rate allows for a stratified sample, and the counts do not. */
export type CountedShare = Share & { count: number; of: number };

interface Accuracy {
  /** Of the conversations that the reviewer flagged, those that people did too. */
  precision: CountedShare;
  /** Of the conversations that people flagged, those that the reviewer did too. */
  recall: CountedShare;
}

export interface Detection {
  /** Critical ones included. */
  errors: Accuracy;
  critical: Accuracy;
}

/** How well a reviewer finds what people find, in the conversations that both labelled. */
export function detectionBy(reviewer: readonly EpisodeLabels[], people: readonly EpisodeLabels[]): Detection {
  const said = severitiesIn(reviewer);
  const both = people.filter(({ outline, severity }) => severity && said.get(outline));
  function accuracy(holds: (severity?: Severity) => boolean): Accuracy {
    const byPeople = ({ severity }: EpisodeLabels) => holds(severity);
    const byReviewer = ({ outline }: EpisodeLabels) => holds(said.get(outline));
    const share = (among: EpisodeLabels[], found: typeof byPeople) => ({
      count: among.filter(found).length,
      of: among.length,
      ...shareOf(among, found),
    });
    return { precision: share(both.filter(byReviewer), byPeople), recall: share(both.filter(byPeople), byReviewer) };
  }
  return { errors: accuracy(isError), critical: accuracy((severity) => severity === "critical") };
}
