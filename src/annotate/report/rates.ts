import { groupBy, sum } from "../../base/collections.js";
import { type Interval, wilson } from "../../stats/intervals.js";
import { isGraded } from "../../summary/summary.js";
import { Tally } from "../../summary/tally.js";
import { type EpisodeLabels, settled } from "./readings.js";

export interface Share {
  /** Null when nothing was read. */
  rate: number | null;
  interval: Interval;
}

export interface ErrorRates {
  read: number;
  /** Conversations with an error, critical ones included. */
  errors: number;
  critical: number;
  errorRate: Share;
  criticalRate: Share;
  /** The rates allow for a stratified sample, so they are not the plain ratios of the counts. */
  weighted: boolean;
  /** Conversations with each kind of error. */
  kinds: Record<string, number>;
}

/** Where a run's pass^1 could lie, since an episode with a critical error says nothing of the agent. */
interface PassRange {
  run: string;
  passHat1: number;
  /** If the agent would have failed all such episodes, and if it would have passed all. */
  range: [number, number];
  /** The range, widened for having read only a sample. */
  interval: Interval;
}

/** All that one source's labels show. */
export interface Measurement extends ErrorRates {
  domains: ({ domain: string } & ErrorRates)[];
  /** By domain and user model. */
  groups: ({ domain: string; user: string } & ErrorRates)[];
  passRanges: PassRange[];
}

const weightOf = (readings: readonly EpisodeLabels[], power = 1) =>
  sum(readings.map(({ weight = 1 }) => weight ** power));

/** Wilson's interval on Kish's effective sample size, which is the count when the weights are equal. */
export function shareOf(readings: readonly EpisodeLabels[], holds: (reading: EpisodeLabels) => boolean): Share {
  if (readings.length === 0) return { rate: null, interval: wilson(0, 0) };
  const rate = weightOf(readings.filter(holds)) / weightOf(readings);
  const size = weightOf(readings) ** 2 / weightOf(readings, 2);
  return { rate, interval: wilson(rate * size, size) };
}

const hasError = ({ severity }: EpisodeLabels) => severity !== "none";
const isCritical = ({ severity }: EpisodeLabels) => severity === "critical";
export const hasPassed = ({ outline }: EpisodeLabels): boolean => outline.status === "passed";
const wasGraded = ({ outline }: EpisodeLabels): boolean => isGraded(outline.status);
export const isConversation = ({ run, outline }: EpisodeLabels): boolean => run.conversations.has(outline);

function errorRates(read: readonly EpisodeLabels[]): ErrorRates {
  const errors = read.filter(hasError);
  const kinds = new Tally();
  for (const { entries } of errors)
    kinds.add(
      ...entries.flatMap(({ label }) => [label, ...(label.otherErrors ?? [])].flatMap(({ kind }) => kind ?? [])),
    );
  return {
    read: read.length,
    errors: errors.length,
    critical: read.filter(isCritical).length,
    errorRate: shareOf(read, hasError),
    criticalRate: shareOf(read, isCritical),
    weighted: read.some(({ weight = 1 }) => weight !== 1),
    kinds: kinds.all(),
  };
}

function passRange(read: readonly [EpisodeLabels, ...EpisodeLabels[]]): PassRange {
  const { run } = read[0];
  const passHat1 = run.passHatK[1] ?? 0;
  // An episode in which nothing was said holds no error of the user's, so the sample does not stand for it.
  const atStake = sum([...run.conversations.values()]);
  const inPassHat1 = read.map((reading) => ({
    ...reading,
    weight: (reading.weight ?? 1) * (run.conversations.get(reading.outline) ?? 0),
  }));
  const spoiled = (passed: boolean): Share =>
    shareOf(inPassHat1, (reading) => isCritical(reading) && hasPassed(reading) === passed);
  const around = (extent: (share: Share) => number): [number, number] => [
    Math.max(0, passHat1 - atStake * extent(spoiled(true))),
    Math.min(1, passHat1 + atStake * extent(spoiled(false))),
  ];
  const range = around(({ rate }) => rate ?? 0);
  const interval = read.length === run.conversations.size ? range : around((share) => share.interval[1]);
  return { run: run.run, passHat1, range, interval };
}

export function measure(readings: readonly EpisodeLabels[]): Measurement {
  const read = readings
    .filter(({ severity }) => severity)
    .sort(({ run: a }, { run: b }) => a.domain.localeCompare(b.domain, "en") || a.user.localeCompare(b.user, "en"));
  return {
    ...errorRates(read),
    domains: groupBy(read, ({ run }) => run.domain).map((own) => ({ domain: own[0].run.domain, ...errorRates(own) })),
    groups: groupBy(read, ({ run }) => [run.domain, run.user]).map((own) => ({
      domain: own[0].run.domain,
      user: own[0].run.user,
      ...errorRates(own),
    })),
    passRanges: groupBy(read.filter(isConversation), ({ run }) => run.run).map(passRange),
  };
}

export type PassRate = Share & { passed: number; graded: number };

export function passRateByEnding(readings: readonly EpisodeLabels[]): Record<string, PassRate> {
  const endingOf = (reading: EpisodeLabels) => settled(reading, ({ ending }) => ending);
  const groups = groupBy(readings.filter(wasGraded).filter(endingOf), endingOf).sort((a, b) => b.length - a.length);
  return Object.fromEntries(
    groups.map((group) => [
      endingOf(group[0]),
      { passed: group.filter(hasPassed).length, graded: group.length, ...shareOf(group, hasPassed) },
    ]),
  );
}

/** Who caused the episodes that did not pass. */
export function failureCauses(readings: readonly EpisodeLabels[]): Record<string, number> {
  const causes = new Tally();
  for (const reading of readings) {
    const cause = settled(reading, (label) => label.cause);
    if (cause && !hasPassed(reading)) causes.add(cause);
  }
  return causes.all();
}
