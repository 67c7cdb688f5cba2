import { rmSync } from "node:fs";
import { join } from "node:path";
import { built, tausim, withServer } from "./process.js";

export const TASKS = 50;

/** Fifty recorded airline conversations, and a server that plays them back as both models. */
export interface Workload {
  description: string;
  tau2Data?: string;
  /** Flags that say where the data is, for `run` and `regrade` alike. */
  dataFlags: string[];
  /** The conversations, as a results file of τ²-bench. */
  recording: string;
  /** The same, as a run file. */
  recordedRun: string;
  withModels<T>(latencyMs: number, use: (baseUrl: string) => Promise<T>): Promise<T>;
  /** A path in the scratch folder, with nothing at it. */
  fresh(name: string): string;
}

export const runArguments = ({ dataFlags }: Pick<Workload, "dataFlags">, saveTo: string, tasks = TASKS): string[] => [
  ...["run", "--domain", "airline", ...dataFlags],
  ...["--num-tasks", String(tasks), "--save-to", saveTo, "--json"],
];

export const modelFlags = (baseUrl: string): string[] =>
  ["agent", "user"].flatMap((role) => [`--${role}-llm`, role, `--${role}-base-url`, baseUrl]);

/** `material` holds τ²-bench's data and recordings. Without it, the reference agent is recorded on the bundled data. */
export async function prepareWorkload(scratch: string, material: string | undefined): Promise<Workload> {
  const fresh = (name: string) => {
    rmSync(join(scratch, name), { recursive: true, force: true });
    return join(scratch, name);
  };
  const recordedRun = fresh("recorded.sqlite");
  const playedBy =
    (...server: string[]): Workload["withModels"] =>
    (latencyMs, use) =>
      withServer([...server, "--latency", String(latencyMs)], use);

  if (material === undefined) {
    const recording = fresh("recorded.json");
    await tausim(...runArguments({ dataFlags: [] }, recordedRun));
    await tausim("export", recordedRun, "--format", "tau2", "--out", recording);
    const withModels = playedBy(built("playback-server.js"), recordedRun);
    const description = "the reference agent's conversations on the bundled airline data";
    return { description, dataFlags: [], recording, recordedRun, withModels, fresh };
  }
  const tau2Data = join(material, "data");
  const dataFlags = ["--tau2-data", tau2Data];
  const recording = join(material, "recorded/airline-gpt-5.4-1.json.gz");
  await tausim("regrade", recording, ...dataFlags, "--save-to", recordedRun);
  const tasks = join(tau2Data, "tau2/domains/airline/tasks.json");
  const withModels = playedBy(join(material, "../tools/replay-server.mjs"), recording, "--tasks", tasks);
  const description = "gpt-5.4's recorded conversations on τ²-bench's airline data";
  return { description, tau2Data, dataFlags, recording, recordedRun, withModels, fresh };
}
