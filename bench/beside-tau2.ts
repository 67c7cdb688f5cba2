import { execFile } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { parseKeeping, stringifyKeeping } from "../src/base/as-written.js";
import { readText } from "../src/input/text.js";
import { listIn, objectIn } from "../src/llm/lenient.js";
import type { Benchmark, Figure } from "./figure.js";
import { built, tausim } from "./process.js";
import { modelFlags, runArguments, TASKS, type Workload } from "./workload.js";

/** Its judge would need a model. */
const JUDGED_TASK = "task_102";

interface Timed {
  seconds: number;
  passed: number;
}

async function ours(...args: string[]): Promise<Timed> {
  const { seconds, stdout } = await tausim(...args);
  return { seconds, passed: JSON.parse(stdout).passed };
}

function figures(what: string, episodes: number, here: Timed, there: Timed): Figure[] {
  if (here.passed !== there.passed) throw new Error(`${what}: ${here.passed} pass here, ${there.passed} in τ²-bench`);
  return [
    { name: `${what}, episodes a second`, value: episodes / here.seconds, unit: "/s" },
    { name: "The same in τ²-bench", value: episodes / there.seconds, unit: "/s" },
    { name: "Against τ²-bench", value: there.seconds / here.seconds, unit: "times", atLeast: 5 },
  ];
}

async function compare(workload: Workload, tau2Data: string, python: string): Promise<Figure[]> {
  // τ²-bench saves its results beside its data.
  const data = workload.fresh("tau2-data");
  mkdirSync(data);
  symlinkSync(resolve(tau2Data, "tau2"), join(data, "tau2"));
  async function theirs(args: string[], more: NodeJS.ProcessEnv = {}) {
    const env = { ...process.env, TAU2_DATA_DIR: data, LITELLM_LOCAL_MODEL_COST_MAP: "True", ...more };
    const started = performance.now();
    const { stdout } = await promisify(execFile)(python, args, { env, maxBuffer: 1e9 });
    return { seconds: (performance.now() - started) / 1000, stdout };
  }

  const live = await workload.withModels(0, async (baseUrl) => {
    const play = (...more: string[]) =>
      ours(...runArguments(workload, workload.fresh("live.sqlite")), ...modelFlags(baseUrl), ...more);
    const [own, hosted] = [await play(), await play("--tau2-python", python)];
    const { seconds } = await theirs(
      "-m tau2.cli run --domain airline --agent-llm openai/agent --user-llm openai/user --max-concurrency 8 --save-to live".split(
        " ",
      ),
      { OPENAI_API_KEY: "none", OPENAI_API_BASE: baseUrl, OPENAI_BASE_URL: baseUrl },
    );
    const { simulations } = JSON.parse(readText(join(data, "simulations/live/results.json")));
    const passed = listIn(simulations).filter((each) => objectIn(objectIn(each).reward_info).reward === 1).length;
    return [
      ...figures("Live airline", TASKS, own, { seconds, passed }),
      ...figures("The same with --tau2-python", TASKS, hosted, { seconds, passed }),
    ];
  });

  async function regrading(what: string, recording: string, ...more: string[]): Promise<Figure[]> {
    const results = objectIn(parseKeeping(readText(recording)));
    const simulations = listIn(results.simulations).filter((each) => objectIn(each).task_id !== JUDGED_TASK);
    const file = workload.fresh("results.json");
    writeFileSync(file, stringifyKeeping({ ...results, simulations }));
    const saveTo = ["--save-to", workload.fresh("regraded.sqlite"), "--json"];
    const here = await ours("regrade", file, ...workload.dataFlags, ...more, ...saveTo);
    const { seconds, stdout } = await theirs([built("../../bench/regrade_in_tau2.py"), file]);
    return figures(what, simulations.length, here, { seconds, passed: Number(stdout) });
  }

  const banking = join(tau2Data, "../generated/banking.json.gz");
  return [
    ...live,
    ...(await regrading("Regrading airline", workload.recording)),
    ...(await regrading("Regrading banking with --tau2-python", banking, "--tau2-python", python)),
  ];
}

/** Wall time with start-up, once each, since τ²-bench takes minutes. */
export const besideTau2: Benchmark = async (workload) => {
  const python = process.env.TAUSIM_TEST_TAU2_PYTHON;
  if (python && workload.tau2Data) return compare(workload, workload.tau2Data, python);
  console.log("  Skipped: it needs TAUSIM_TEST_TAU2 and TAUSIM_TEST_TAU2_PYTHON.");
  return [];
};
