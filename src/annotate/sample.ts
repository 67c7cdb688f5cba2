import { sum } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { seededRandom } from "../base/random.js";
import { plural } from "../base/text.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import { ownMessages } from "../sim/episode.js";
import type { RunFile } from "../store/run-file.js";
import { isGraded } from "../summary/summary.js";
import { Tally } from "../summary/tally.js";

const STRATUM_OF = {
  verdict: ({ status }) => (status === "passed" ? "passed" : isGraded(status) ? "failed" : "not graded"),
  ending: ({ stop }) => stop.reason,
  task: ({ taskId }) => taskId,
} satisfies Record<string, (record: EpisodeRecord) => string>;

export type Stratification = keyof typeof STRATUM_OF;

/** For each way in which a run was sampled, the episodes of each stratum as they were at the draw. */
type StoredStrata = Partial<Record<Stratification, string[][]>>;
const STRATA_KEY = "strata";

export interface SampleOptions {
  /** The default is every episode. */
  sample?: number;
  seed: number;
  stratify?: Stratification;
}

/** Each item has its own draw, so a larger sample with the same seed holds the smaller one. */
function shuffled<T>(items: readonly T[], seedOf: (item: T) => (string | number)[]): T[] {
  return items
    .map((item) => ({ item, rank: seededRandom(...seedOf(item)).next() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}

/** The episodes in which something was said, with the smallest stratum first. */
export function strataOf(file: RunFile, stratify?: Stratification): string[][] {
  const byName = new Map<string, string[]>();
  for (const record of file.records()) {
    if (ownMessages(record).length === 0) continue;
    const name = stratify ? STRATUM_OF[stratify](record) : "";
    const stratum = byName.get(name) ?? [];
    stratum.push(record.id);
    byName.set(name, stratum);
  }
  const strata = [...byName.values()].sort((a, b) => a.length - b.length);
  if (strata.length === 0)
    throw new InputError({ file: file.path, problem: "has no conversation to label", fix: "Finish the run first." });
  return strata;
}

/** A run to draw from. */
export interface Frame {
  runId: string;
  strata: string[][];
}

/** Gives each stratum one place, and each further place to the run that is furthest below its share (Sainte-Laguë). */
function apportioned<Run extends Frame>(runs: readonly Run[], sample: number) {
  const quotas = runs.map((run) => ({ run, size: run.strata.flat().length, places: run.strata.length }));
  const least = sum(quotas.map(({ places }) => places));
  if (sample < least) {
    const isStratified = least > runs.length;
    throw new InputError({
      field: "sample",
      problem: `${sample} cannot cover ${isStratified ? plural(least, "stratum", "strata") : plural(least, "run")}`,
      fix: `Sample at least ${least}${isStratified ? ", or leave out --stratify" : ""}.`,
    });
  }
  const claim = ({ size, places }: (typeof quotas)[number]) => (places < size ? size / (places + 0.5) : 0);
  const total = Math.min(sample, sum(quotas.map(({ size }) => size)));
  for (let given = least; given < total; given++)
    quotas.reduce((best, next) => (claim(next) > claim(best) ? next : best)).places++;
  return quotas;
}

/**
 * Takes from each run in proportion to its size, and the same number from each of its strata as far as their sizes
 * allow. The order of the result tells nothing.
 */
export function drawSample<Run extends Frame>(
  runs: readonly Run[],
  { sample = Number.POSITIVE_INFINITY, seed }: SampleOptions,
): { run: Run; episode: string }[] {
  // Runs share the ids of their episodes, and would all give the same tasks.
  const seedFor = ({ runId }: Run, id: string) => (runs.length > 1 ? [runId, id] : [id]);
  const drawn = apportioned(runs, sample).flatMap(({ run, places }) => {
    let wanted = places;
    return run.strata.flatMap((ids, at) => {
      const order = shuffled(ids, (id) => [seed, "draw", ...seedFor(run, id)]);
      const taken = order.slice(0, Math.floor(wanted / (run.strata.length - at)));
      wanted -= taken.length;
      return taken.map((episode) => ({ run, episode }));
    });
  });
  // Shuffled afresh: in the order of the draw, the last rows would all come from the small strata.
  return shuffled(drawn, ({ run, episode }) => [seed, "order", ...seedFor(run, episode)]);
}

export function saveStrata(file: RunFile, by: Stratification, strata: string[][]): void {
  file.atomically(() => file.setMeta(STRATA_KEY, { ...file.meta<StoredStrata>(STRATA_KEY), [by]: strata }));
}

export interface Weights {
  /** By episode. They average 1. Empty unless a stratified sample was drawn. */
  of: ReadonlyMap<string, number>;
  /** Episodes in strata of which none was read. */
  uncovered: number;
}

/** The stratum of each episode, if a stratified sample was drawn. Several stratifications are crossed. */
export function storedStrata(file: RunFile): Map<string, string> {
  const cellOf = new Map<string, string>();
  for (const [design, strata] of Object.values(file.meta<StoredStrata>(STRATA_KEY) ?? {}).entries())
    for (const [stratum, ids] of strata.entries())
      for (const id of ids) cellOf.set(id, `${cellOf.get(id) ?? ""} ${design}.${stratum}`);
  return cellOf;
}

/** Weighs each episode that was read by how many of its stratum it stands for. */
export function weightsFor(strata: ReadonlyMap<string, string>, read: readonly string[]): Weights {
  if (strata.size === 0 || read.length === 0) return { of: new Map(), uncovered: 0 };
  const cellOf = new Map([...read.map((id) => [id, ""] as const), ...strata]);
  const [sizes, readIn] = [new Tally(), new Tally()];
  for (const cell of cellOf.values()) sizes.add(cell);
  for (const id of read) readIn.add(cellOf.get(id) ?? "");
  const covered = sum(Object.keys(readIn.all()).map((cell) => sizes.of(cell)));
  const weightOf = (cell = "") => (sizes.of(cell) * read.length) / (readIn.of(cell) * covered);
  return { of: new Map(read.map((id) => [id, weightOf(cellOf.get(id))])), uncovered: cellOf.size - covered };
}
