// npm run bench [-- NAME…]. docs/performance.md gives the method and the figures.
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { suggest } from "../src/base/suggest.js";
import { besideTau2 } from "./beside-tau2.js";
import { type Benchmark, figureLine } from "./figure.js";
import { hard } from "./hard.js";
import { live, wide } from "./live.js";
import { reading } from "./reading.js";
import { regrading } from "./regrading.js";
import { rows } from "./rows.js";
import { scale } from "./scale.js";
import { startUp } from "./start-up.js";
import { steps } from "./steps.js";
import { training } from "./training.js";
import { viewer } from "./viewer.js";
import { prepareWorkload } from "./workload.js";

const BENCHMARKS: [name: string, title: string, Benchmark][] = [
  ["start", "Start-up", startUp],
  ["live", "1,000 episodes with no latency, saved and graded", live],
  ["wide", "1,000 episodes at once, each reply 2 s late", wide],
  ["regrade", "Regrading 10,000 episodes", regrading],
  ["reading", "Reading very long messages", reading],
  ["steps", "Long episodes, with a checkpoint at every step", steps],
  ["rows", "A bigger database", rows],
  ["hard", "Hard datasets", hard],
  ["scale", "More episodes", scale],
  ["training", "Training from Python", training],
  ["viewer", "The viewer on 10,000 episodes", viewer],
  ["tau2", "Beside τ²-bench", besideTau2],
];

const names = BENCHMARKS.map(([name]) => name);
const chosen = process.argv.slice(2);
for (const name of chosen.filter((asked) => !names.includes(asked))) {
  console.error(`There is no benchmark "${name}". ${suggest(name, names)}`);
  process.exit(2);
}

const scratch = mkdtempSync(join(tmpdir(), "tausim-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));

// So that no figure depends on what the user's cache holds.
process.env.TAUSIM_CACHE_DIR = join(scratch, "cache");
const workload = await prepareWorkload(scratch, process.env.TAUSIM_TEST_TAU2);
console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, ${workload.description}`);
for (const [name, title, benchmark] of BENCHMARKS) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  console.log(`\n${title} (${name})`);
  for (const figure of await benchmark(workload)) console.log(figureLine(figure));
}
