import { useMemo } from "preact/hooks";
import { edited } from "../../src/annotate/label-edit.js";
import type { Label, LabelEntry } from "../../src/annotate/labels.js";
import { definedFields, groupBy } from "../../src/base/collections.js";
import { addressOf } from "../../src/report/page/address.js";
import { useData } from "../data.js";
import { type Annotator, useAnnotator } from "./annotator.js";
import { delivered, failures, keyOf, outbox, post } from "./outbox.js";

/** A run's labels, as one annotator works on them. */
export interface Labels {
  annotator: Annotator;
  /** Everyone who has labelled the run. */
  people: string[];
  isLoaded: boolean;
  own(episode: string): Label | undefined;
  others(episode: string): LabelEntry[];
  /** Sets or clears fields of the annotator's own label, which is removed once it has none. */
  change(episode: string, fields: Label): void;
  /** Why the annotator's own label is not in the file yet. */
  delay(episode: string): "saving" | "failed" | undefined;
  /** The episodes that the annotator labelled before giving a name, and has no label on since. */
  unsigned(): string[];
  /** Moves those labels to the name. */
  sign(): void;
}

export function useLabels(run: string, origin = ""): Labels {
  const { value: stored, askedAt = 0 } = useData<LabelEntry[]>(addressOf("labels", { run }));
  const annotator = useAnnotator();
  const { name, standIn } = annotator;
  const waiting = outbox.use();
  const { byEpisode, people } = useMemo(
    () => ({
      byEpisode: new Map(groupBy(stored ?? [], ({ episode }) => episode).map((group) => [group[0].episode, group])),
      people: [...new Set(stored?.flatMap((entry) => (entry.source === "human" ? entry.annotator : [])))],
    }),
    [stored],
  );
  const placeOf = (episode: string, by = name) => ({ run, origin, episode, annotator: by });
  const isBy = (by: string) => (entry: LabelEntry) => entry.source === "human" && entry.annotator === by;
  const labelOf = (episode: string, by = name) => {
    const key = keyOf(placeOf(episode, by));
    // What was entered here outranks the page's copy of the file, until that copy is the newer one.
    const edits = [delivered.get(key)?.filter(({ at }) => at >= askedAt) ?? [], waiting.get(key) ?? []].flat();
    const label = definedFields(edits.reduce(edited, byEpisode.get(episode)?.find(isBy(by))?.label));
    return Object.keys(label).length > 0 ? label : undefined;
  };
  const unsigned = () =>
    (stored ?? [])
      .filter(isBy(standIn))
      .flatMap(({ episode }) => (labelOf(episode, standIn) && !labelOf(episode) ? episode : []));
  return {
    annotator,
    people,
    isLoaded: stored !== undefined && name !== "",
    own: (episode) => labelOf(episode),
    others: (episode) => byEpisode.get(episode)?.filter((entry) => !isBy(name)(entry)) ?? [],
    change: (episode, fields) => post(placeOf(episode), fields),
    delay(episode) {
      const key = keyOf(placeOf(episode));
      return failures.has(key) ? "failed" : waiting.has(key) ? "saving" : undefined;
    },
    unsigned,
    sign() {
      for (const episode of unsigned()) {
        const label = labelOf(episode, standIn) ?? {};
        post(placeOf(episode), label);
        post(placeOf(episode, standIn), Object.fromEntries(Object.keys(label).map((field) => [field, undefined])));
      }
    },
  };
}
