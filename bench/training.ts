import { execFile, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { seededRandom } from "../src/base/random.js";
import { ownMessages } from "../src/sim/episode.js";
import { MODES } from "../src/sim/modes.js";
import { openAiMessages } from "../src/sim/openai-shape.js";
import { withRunFile } from "../src/store/run-file.js";
import type { Benchmark, Figure } from "./figure.js";
import { built, tausim, withServer } from "./process.js";
import type { Workload } from "./workload.js";

const DOMAINS = ["airline", "retail", "telecom"];
const TASKS_EACH = 1000;
const WARM_UP = 900;
const BLOCKING = 150;
const GROUP_SIZE = 8;
const IN_TAU2 = 4;

const PYTHON = process.env.TAUSIM_BENCH_PYTHON ?? "python3";
const CLIENT = { ...process.env, PYTHONPATH: built("../../clients/python/src") };

interface Recorded {
  domain: string;
  taskId: string;
  status: string;
  actions: object[];
}

/** Runs the tasks once, and gives what the agent said and called. */
async function record({ fresh }: Workload, ...flags: string[]): Promise<Recorded[]> {
  const run = fresh("rollouts.sqlite");
  await tausim("run", ...flags, "--save-to", run, "--json");
  return withRunFile(run, "read", (file) => {
    const { dataset, settings } = file.header();
    return [...file.records()].map((episode) => {
      const said = ownMessages(episode).filter(({ role }) => role === "agent");
      const actions = openAiMessages("agent", MODES[settings.mode].written(said));
      return { domain: dataset.name, taskId: episode.taskId, status: episode.status, actions };
    });
  });
}

/** Each script fails unless every episode ends as it was recorded. */
async function stepsPerSecond(
  { fresh }: Workload,
  episodes: readonly Recorded[],
  [python, script, ...rest]: [string, string, ...string[]],
  env: NodeJS.ProcessEnv,
): Promise<number> {
  const file = fresh("rollouts.json");
  writeFileSync(file, JSON.stringify(episodes));
  const { stdout } = await promisify(execFile)(python, [built(`../../bench/${script}`), file, ...rest], { env });
  return Number(stdout);
}

type Play = (client: "blocking" | "async", episodes: readonly Recorded[]) => Promise<number>;

function served<T>(workload: Workload, flags: readonly string[], use: (play: Play) => Promise<T>): Promise<T> {
  const saveTo = `${workload.fresh("served")}/run.sqlite`;
  return withServer([built("../src/cli/bin.js"), "serve", "--port", "0", "--save-to", saveTo, ...flags], (url) =>
    use((client, episodes) =>
      stepsPerSecond(workload, episodes, [PYTHON, "training_in_tausim.py", url, client], CLIENT),
    ),
  );
}

const inGroups = (episodes: readonly Recorded[]) => episodes.flatMap((episode) => Array(GROUP_SIZE).fill(episode));

async function withCustomer(workload: Workload): Promise<Figure[]> {
  const folders: string[] = [];
  const recorded: Recorded[] = [];
  for (const domain of DOMAINS) {
    const folder = workload.fresh(`training-${domain}`);
    await tausim(
      "generate",
      "--domain",
      domain,
      "--seed",
      "7",
      "--count",
      `${TASKS_EACH}`,
      "--no-audit",
      "--out",
      folder,
    );
    folders.push(folder);
    recorded.push(...(await record(workload, "--domain", folder)));
  }
  // Taking them out keeps any from being played twice, which would find its calls and sentences cached.
  const left = seededRandom("training").shuffle(recorded);
  const [warmUp, few, grouped] = [left.splice(0, WARM_UP), left.splice(0, BLOCKING), left.splice(0, 256)];
  return served(workload, ["--domain", ...folders], async (play) => {
    await play("async", warmUp);
    const [many, one] = [await play("async", left), await play("blocking", few)];
    return [
      { name: "Steps a second, 256 episodes live, each on a new task", value: many, unit: "/s", atLeast: 3000 },
      { name: "The same with TausimEnv, one call at a time", value: one, unit: "/s" },
      { name: "Against TausimEnv", value: many / one, unit: "times", atLeast: 10 },
      { name: "256 live, in groups of 8 alike", value: await play("async", inGroups(grouped)), unit: "/s" },
    ];
  });
}

async function solo(workload: Workload, tau2Data: string, python: string): Promise<Figure[]> {
  const flags = ["--domain", "telecom", "--mode", "solo", "--tau2-data", tau2Data];
  const episodes = seededRandom("training").shuffle(await record(workload, ...flags, "--agent", "oracle"));
  const [one, many] = await served(
    workload,
    flags,
    async (play) => [await play("blocking", episodes), await play("async", inGroups(episodes))] as const,
  );
  const env = { ...process.env, TAU2_DATA_DIR: tau2Data, LITELLM_LOCAL_MODEL_COST_MAP: "True" };
  const theirs = await stepsPerSecond(workload, episodes.slice(0, IN_TAU2), [python, "training_in_tau2.py"], env);
  return [
    { name: "Solo on τ²-bench's telecom tasks, in its own environment", value: theirs, unit: "/s" },
    { name: "The same with TausimEnv", value: one, unit: "/s" },
    { name: "The same with 256 live, in groups of 8 alike", value: many, unit: "/s" },
  ];
}

/** Whole episodes from Python, with their resets, grading and saving. */
export const training: Benchmark = async (workload) => {
  if (spawnSync(PYTHON, ["-c", "import aiohttp, tausim"], { env: CLIENT }).status !== 0) {
    console.log("  Skipped: it needs `pip install ./clients/python`, in python3 or in TAUSIM_BENCH_PYTHON.");
    return [];
  }
  const figures = await withCustomer(workload);
  const python = process.env.TAUSIM_TEST_TAU2_PYTHON;
  if (python && workload.tau2Data) return [...figures, ...(await solo(workload, workload.tau2Data, python))];
  console.log("  Solo mode is skipped: it needs TAUSIM_TEST_TAU2, and TAUSIM_TEST_TAU2_PYTHON with gymnasium.");
  return figures;
};
