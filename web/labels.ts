import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Label, LabelEntry, UNNAMED_ANNOTATOR } from "../src/annotate/labels.js";
import { groupBy } from "../src/base/collections.js";
import { messageOf } from "../src/base/errors.js";
import { addressOf } from "../src/report/page/address.js";
import { request, useData } from "./data.js";
import { useRemembered } from "./hooks.js";

/** Only its type can be imported here, as its module needs Node. */
export const UNNAMED: typeof UNNAMED_ANNOTATOR = "unnamed";

/** A run's labels, as one annotator works on them. */
export interface Labels {
  /** As typed, so it may be empty. */
  name: string;
  setName(name: string): void;
  isLoaded: boolean;
  own(episode: string): Label | undefined;
  others(episode: string): LabelEntry[];
  /** Sets or clears fields of the annotator's own label, which is removed once it has none. */
  change(episode: string, fields: Label): void;
  isSaving: boolean;
  /** Why some labels are not in the file. They stay in the page until `retry` stores them. */
  failure?: string;
  retry(): void;
}

interface Edit extends Omit<LabelEntry, "source"> {
  savedAt?: number;
  failure?: string;
}

export function useLabels(run: string): Labels {
  const address = addressOf("labels", { run });
  const { value: stored, askedAt = 0 } = useData<LabelEntry[]>(address);
  const [name, setName] = useRemembered("annotator");
  const annotator = name.trim() || UNNAMED;
  const [edits, setEdits] = useState<ReadonlyMap<string, Edit>>(new Map());
  const queue = useRef(Promise.resolve());
  const latest = useRef(new Map<string, Edit>()).current;
  const keyOf = (episode: string, by: string) => JSON.stringify([episode, by]);

  const byEpisode = useMemo(
    () => new Map(groupBy(stored ?? [], ({ episode }) => episode).map((group) => [group[0].episode, group])),
    [stored],
  );
  const isOwn = (entry: LabelEntry) => entry.source === "human" && entry.annotator === annotator;

  const own = (episode: string) => {
    const edit = edits.get(keyOf(episode, annotator));
    // What was entered here outranks the page's copy of the file, until that copy is the newer one.
    const isCurrent = edit && (edit.savedAt ?? Number.POSITIVE_INFINITY) >= askedAt;
    return (isCurrent ? edit : byEpisode.get(episode)?.find(isOwn))?.label;
  };

  const send = ({ episode, annotator: by, label }: Edit) => {
    const [key, edit] = [keyOf(episode, by), { episode, annotator: by, label }];
    const settle = (outcome: Partial<Edit>) =>
      setEdits((all) => (all.get(key) === edit ? new Map(all).set(key, { ...edit, ...outcome }) : all));
    setEdits((all) => new Map(all).set(key, edit));
    latest.set(key, edit);
    // One after another, so that quick keys reach the file in order. An edit that a later one replaced is skipped.
    queue.current = queue.current
      .then(() =>
        latest.get(key) === edit ? request(address, { method: "PUT", body: JSON.stringify(edit) }) : undefined,
      )
      .then(
        () => settle({ savedAt: performance.now() }),
        (error: unknown) => settle({ failure: messageOf(error) }),
      );
  };
  const unsaved = [...edits.values()].filter(({ savedAt }) => savedAt === undefined);
  const isSaving = unsaved.length > 0;
  useEffect(() => {
    const askFirst = (event: Event) => isSaving && event.preventDefault();
    addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, [isSaving]);
  return {
    name,
    setName,
    own,
    isSaving,
    isLoaded: stored !== undefined,
    others: (episode) => byEpisode.get(episode)?.filter((entry) => !isOwn(entry)) ?? [],
    change: (episode, fields) => send({ episode, annotator, label: { ...own(episode), ...fields } }),
    failure: unsaved.find(({ failure }) => failure)?.failure,
    retry: () => unsaved.forEach(send),
  };
}
