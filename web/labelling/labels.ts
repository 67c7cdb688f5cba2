import { useMemo } from "preact/hooks";
import type { Label, LabelEntry } from "../../src/annotate/labels.js";
import { groupBy } from "../../src/base/collections.js";
import { addressOf } from "../../src/report/page/address.js";
import { edited } from "../../src/report/page/label-edit.js";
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
}

export function useLabels(run: string, origin = ""): Labels {
  const { value: stored, askedAt = 0 } = useData<LabelEntry[]>(addressOf("labels", { run }));
  const annotator = useAnnotator();
  const waiting = outbox.use();
  const { byEpisode, people } = useMemo(
    () => ({
      byEpisode: new Map(groupBy(stored ?? [], ({ episode }) => episode).map((group) => [group[0].episode, group])),
      people: [...new Set(stored?.flatMap((entry) => (entry.source === "human" ? entry.annotator : [])))],
    }),
    [stored],
  );
  const placeOf = (episode: string) => ({ run, origin, episode, annotator: annotator.name });
  const isOwn = (entry: LabelEntry) => entry.source === "human" && entry.annotator === annotator.name;
  return {
    annotator,
    people,
    isLoaded: stored !== undefined && annotator.name !== "",
    own(episode) {
      const key = keyOf(placeOf(episode));
      // What was entered here outranks the page's copy of the file, until that copy is the newer one.
      const edits = [delivered.get(key)?.filter(({ at }) => at >= askedAt) ?? [], waiting.get(key) ?? []].flat();
      return edits.reduce(edited, byEpisode.get(episode)?.find(isOwn)?.label);
    },
    others: (episode) => byEpisode.get(episode)?.filter((entry) => !isOwn(entry)) ?? [],
    change: (episode, fields) => post(placeOf(episode), fields),
    delay(episode) {
      const key = keyOf(placeOf(episode));
      return failures.has(key) ? "failed" : waiting.has(key) ? "saving" : undefined;
    },
  };
}
