import { seededRandom } from "../src/base/random.js";
import { documentsIn } from "../src/env/domain.js";
import { perform } from "../src/env/world.js";
import { BUNDLED } from "../src/load/bundled.js";
import { loadDataset } from "../src/load/dataset.js";
import type { Benchmark, Figure } from "./figure.js";
import { tausim } from "./process.js";

const SEARCHES = 1000;

/** The queries are articles' titles, which match much of the help centre. */
async function searchMs(domain: string): Promise<number> {
  const { world } = await loadDataset({ domain });
  const random = seededRandom(domain);
  const queries = Array.from({ length: SEARCHES }, () => random.pick(documentsIn(world.domain)).title);
  const start = performance.now();
  for (const query of queries) await perform(world, world.seed, { tool: "search_documents", arguments: { query } });
  return (performance.now() - start) / SEARCHES;
}

export const hard: Benchmark = async ({ fresh }) => {
  const figures: Figure[] = [];
  for (const domain of Object.keys(BUNDLED).filter((name) => BUNDLED[name]?.isHard)) {
    const sizes = ["--seed", "1", "--count", "1000", "--no-audit"];
    const { seconds } = await tausim("generate", "--domain", domain, ...sizes, "--out", fresh("generated"));
    figures.push(
      { name: `Generating 1,000 tasks of ${domain}`, value: seconds, unit: "s", atMost: 60 },
      { name: "A search of its help centre", value: await searchMs(domain), unit: "ms", atMost: 2 },
    );
  }
  return figures;
};
