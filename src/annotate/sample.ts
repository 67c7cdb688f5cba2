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

export interface Sample {
  /** In an order that tells nothing. */
  episodes: string[];
  /** What it was drawn from: every episode in which something was said. */
  strata: string[][];
}

/** Each id has its own draw, so a larger sample with the same seed holds the smaller one. */
function shuffled(ids: readonly string[], ...seed: (string | number)[]): string[] {
  return ids
    .map((id) => ({ id, rank: seededRandom(...seed, id).next() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ id }) => id);
}

/** Takes the same number from each stratum, as far as its size allows. */
export function drawSample(
  file: RunFile,
  { sample = Number.POSITIVE_INFINITY, seed, stratify }: SampleOptions,
): Sample {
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
  if (sample < strata.length) {
    throw new InputError({
      field: "sample",
      problem: `${sample} cannot cover ${plural(strata.length, "stratum", "strata")}`,
      fix: `Sample at least ${strata.length}, or leave out --stratify.`,
    });
  }
  let wanted = sample;
  const drawn = strata.flatMap((ids, at) => {
    const taken = shuffled(ids, seed, "draw").slice(0, Math.floor(wanted / (strata.length - at)));
    wanted -= taken.length;
    return taken;
  });
  // Shuffled afresh: in the order of the draw, the last rows would all come from the small strata.
  return { episodes: shuffled(drawn, seed, "order"), strata };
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

/** Weighs each episode that was read by how many of its stratum it stands for. Several stratifications are crossed. */
export function weightsFor(file: RunFile, read: readonly string[]): Weights {
  const designs = Object.values(file.meta<StoredStrata>(STRATA_KEY) ?? {});
  if (designs.length === 0 || read.length === 0) return { of: new Map(), uncovered: 0 };
  const cellOf = new Map(read.map((id) => [id, ""]));
  for (const [design, strata] of designs.entries())
    for (const [stratum, ids] of strata.entries())
      for (const id of ids) cellOf.set(id, `${cellOf.get(id) ?? ""} ${design}.${stratum}`);
  const [sizes, readIn] = [new Tally(), new Tally()];
  for (const cell of cellOf.values()) sizes.add(cell);
  for (const id of read) readIn.add(cellOf.get(id) ?? "");
  const covered = Object.keys(readIn.all()).reduce((sum, cell) => sum + sizes.of(cell), 0);
  const weightOf = (cell = "") => (sizes.of(cell) * read.length) / (readIn.of(cell) * covered);
  return { of: new Map(read.map((id) => [id, weightOf(cellOf.get(id))])), uncovered: cellOf.size - covered };
}
