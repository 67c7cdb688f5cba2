import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { withRunFile } from "../src/store/run-file.js";
import type { Benchmark } from "./figure.js";
import { built, measure, medians, tausim } from "./process.js";
import { modelFlags, runArguments, TASKS, type Workload } from "./workload.js";

const EPISODES = 1000;
const TRIALS = EPISODES / TASKS;
const LATENCY_SECONDS = 2;

async function play(workload: Workload, baseUrl: string, trials: number, concurrency: number) {
  const run = workload.fresh("live.sqlite");
  const sizes = ["--num-trials", String(trials), "--max-concurrency", String(concurrency)];
  const used = await tausim(...runArguments(workload, run), ...modelFlags(baseUrl), ...sizes);
  const calls = await withRunFile(run, "read", (file) =>
    Array.from(file.outlines(), ({ spent }) => spent.agent.calls + spent.user.calls),
  );
  return { ...used, calls };
}

/** The requests of one trial of every task, overheard on their way to the server. */
async function overhear(workload: Workload, baseUrl: string): Promise<string[]> {
  const bodies: string[] = [];
  const relay = createServer(async (request, response) => {
    const body = await text(request);
    bodies.push(body);
    const reply = await fetch(`${baseUrl}/chat/completions`, { method: "POST", body });
    response.writeHead(reply.status).end(await reply.text());
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  await play(workload, `http://127.0.0.1:${(relay.address() as AddressInfo).port}`, 1, 8).finally(() => relay.close());
  return bodies;
}

export const live: Benchmark = (workload) =>
  workload.withModels(0, async (baseUrl) => {
    const requests = await overhear(workload, baseUrl);
    const requestsFile = workload.fresh("requests.json");
    writeFileSync(requestsFile, `[${requests.join()}]`);
    const msPerCall = (seconds: number) => (seconds * 1000) / (requests.length * TRIALS);
    const { ours, bare, ratio, seconds } = await medians(5, async () => {
      const { cpuSeconds: ours, seconds } = await play(workload, baseUrl, TRIALS, 8);
      const bare = Number((await measure(built("bare-client.js"), [baseUrl, requestsFile, `${TRIALS}`, "8"])).stdout);
      return { ours, bare, ratio: ours / bare, seconds };
    });
    return [
      { name: "Episodes a second, start-up included", value: EPISODES / seconds, unit: "/s" },
      { name: "CPU for each model call", value: msPerCall(ours), unit: "ms" },
      { name: "The same for a bare node:http client", value: msPerCall(bare), unit: "ms" },
      { name: "CPU against the bare client", value: ratio, unit: "times", atMost: 3 },
    ];
  });

export const wide: Benchmark = (workload) =>
  workload.withModels(LATENCY_SECONDS * 1000, async (baseUrl) => {
    const { seconds, peakMB, calls } = await play(workload, baseUrl, TRIALS, EPISODES);
    const waiting = Math.max(...calls) * LATENCY_SECONDS;
    return [
      {
        name: "Wall time against the longest conversation's waiting",
        value: seconds / waiting,
        unit: "times",
        atMost: 1.25,
      },
      { name: "Peak memory", value: peakMB, unit: "MB", atMost: 400 },
    ];
  });
