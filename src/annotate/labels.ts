import { z } from "zod";
import { InputError } from "../base/errors.js";
import { canonicalJson } from "../base/json.js";
import { parseWith } from "../input/parse.js";
import type { RunFile } from "../store/run-file.js";
import { ANSWERS, CAUSES, ENDINGS, ERROR_KINDS, LABEL_SOURCES, SEVERITIES, wordsOf } from "./vocabulary.js";

const kind = z.enum(wordsOf(ERROR_KINDS));
const position = z.int().nonnegative();

/** What one annotator says of one episode. It counts as read once it has `simulatorError`. */
const labelSchema = z.strictObject({
  simulatorError: z.enum(wordsOf(SEVERITIES)).optional(),
  /** Of the worst error. */
  kind: kind.optional(),
  /** Its position in the episode's messages, from 0. */
  message: position.optional(),
  otherErrors: z.array(z.strictObject({ kind, message: position })).optional(),
  /** Who caused a failure. */
  cause: z.enum(wordsOf(CAUSES)).optional(),
  ending: z.enum(wordsOf(ENDINGS)).optional(),
  /** To the task's judge questions, by their text. */
  answers: z.array(z.strictObject({ question: z.string(), answer: z.enum(ANSWERS) })).optional(),
  note: z.string().optional(),
});

export const labelEntrySchema = z.strictObject({
  episode: z.string(),
  source: z.enum(LABEL_SOURCES),
  /** A person's name, a model's, or "rules". */
  annotator: z.string().trim().min(1).max(200),
  label: labelSchema,
});

export type Label = z.output<typeof labelSchema>;
export type LabelEntry = z.output<typeof labelEntrySchema>;
/** An episode has one label from each annotator of each source. */
export type LabelKey = Omit<LabelEntry, "label">;

/** Whose label it is when nobody is named. */
export const UNNAMED_ANNOTATOR = "unnamed";

export const annotatorsOf = (entries: readonly LabelEntry[]): string[] =>
  [...new Set(entries.map(({ annotator }) => annotator))].sort();

const ENTRY = "json_object('episode', episode, 'source', source, 'annotator', annotator, 'label', json(label))";
const BY_KEY = "episode = ? AND source = ? AND annotator = ?";

/** The labels of one episode, or of the whole run. */
export function readLabels(file: RunFile, episode?: string): LabelEntry[] {
  const only = episode === undefined ? [] : [episode];
  const sql = `SELECT ${ENTRY} FROM labels ${only.length > 0 ? "WHERE episode = ?" : ""} ORDER BY episode, source, annotator`;
  return [...file.each<LabelEntry>(sql, ...only)];
}

export interface Saved {
  added: number;
  changed: number;
  unchanged: number;
}

/** Stores all of the entries or none, each in place of its annotator's earlier label. Open the file to "label". */
export function saveLabels(file: RunFile, entries: readonly LabelEntry[]): Saved {
  const saved = { added: 0, changed: 0, unchanged: 0 };
  file.atomically(() => {
    for (const entry of entries) {
      const { episode, source, annotator, label } = parseWith(labelEntrySchema, entry, {});
      if (!file.statusOf(episode)) throw new InputError({ file: file.path, problem: `has no episode "${episode}"` });
      const text = canonicalJson(label);
      const earlier = file.one<Label>(`SELECT label FROM labels WHERE ${BY_KEY}`, episode, source, annotator);
      const outcome = !earlier ? "added" : canonicalJson(earlier) === text ? "unchanged" : "changed";
      saved[outcome]++;
      if (outcome !== "unchanged")
        file.execute("INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?)", episode, source, annotator, text);
    }
  });
  return saved;
}

export function removeLabel(file: RunFile, { episode, source, annotator }: LabelKey): void {
  file.execute(`DELETE FROM labels WHERE ${BY_KEY}`, episode, source, annotator);
}
