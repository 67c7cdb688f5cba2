import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { materialPath } from "./tau2-material.js";

/** Plays a recording back as both models, until the current test ends. */
export async function startReplayServer(domain: string, recording: string, flags: string[] = []) {
  const tasks = materialPath("data/tau2/domains", domain, "tasks.json");
  const args = [materialPath("../tools/replay-server.mjs"), materialPath(recording), "--tasks", tasks, ...flags];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill());
  const [firstLine] = await once(createInterface(child.stdout), "line");
  const { baseUrl }: { baseUrl: string } = JSON.parse(firstLine);
  return {
    baseUrl,
    models: { agent: { model: "agent", baseUrl }, user: { model: "user", baseUrl } },
    stats: async () =>
      (await (await fetch(`${baseUrl}/stats`)).json()) as Record<
        "requests" | "answered" | "unmatched" | "faults",
        number
      >,
  };
}
