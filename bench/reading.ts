import assert from "node:assert";
import { FRAGMENTS, loadReaders, type Reader, stuckOn } from "../test/support/readers.js";
import type { Benchmark, Figure } from "./figure.js";
import { cpuSecondsOf } from "./recorded.js";

/** As long as "set the " 1,250 times, and ten times that. */
const [SHORT, LONG] = [10_000, 100_000];

/** No two texts are the same, so that no reader is spared by what another has read. */
let texts = 0;
const secondsFor = ({ read }: Reader, fragment: string, length: number) =>
  cpuSecondsOf(() => read(`Please ${stuckOn(fragment, length)}${texts++}`));

/** The readers take the fragments in turn, since every pair would take six times as long. */
export const reading: Benchmark = async () => {
  const readers = await loadReaders();
  for (const reader of readers) await secondsFor(reader, FRAGMENTS.join(""), SHORT);
  const rounds = [];
  for (const [at, fragment] of FRAGMENTS.entries()) {
    const reader = readers[at % readers.length];
    if (!reader) continue;
    const [short, long] = [await secondsFor(reader, fragment, SHORT), await secondsFor(reader, fragment, LONG)];
    rounds.push({ name: JSON.stringify(fragment), long, growth: long / short });
  }
  const stuck: Figure[] = [];
  for (const reader of readers.filter(({ name }) => name === "the agent's words in telecom")) {
    const value = await secondsFor(reader, "set the ", LONG);
    stuck.push({ name: 'An episode with "set the " 12,500 times in three replies', value, unit: "s" });
  }
  const [slowest] = rounds.toSorted((a, b) => b.long - a.long);
  const byGrowth = rounds.toSorted((a, b) => b.growth - a.growth);
  const [worst, median] = [byGrowth[0], byGrowth[byGrowth.length >> 1]];
  assert(slowest && worst && median);
  return [
    ...stuck,
    { name: `The slowest at that length: ${slowest.name}`, value: slowest.long, unit: "s" },
    { name: "Ten times the length, the median fragment", value: median.growth, unit: "times" },
    { name: `The worst: ${worst.name}`, value: worst.growth, unit: "times", atMost: 20 },
  ];
};
