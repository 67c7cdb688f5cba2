import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { quote } from "shlex";
import { type RunOptions, run } from "../../src/index.js";
import { fileWith, folderWith } from "./folders.js";
import { CLOSING, parcelDesk } from "./parcel-desk.js";
import { recordsIn } from "./run-records.js";

export const RECALL = { tool_calls: [{ function: { name: "recall", arguments: '{"id":"P1"}' } }] };
export const DONE = { content: CLOSING };

/** Plays the parcel desk's task with this agent. */
export async function playedBy(agent: RunOptions["agent"], options: Partial<RunOptions> = {}) {
  const warnings: string[] = [];
  const saveTo = join(folderWith(), "run.sqlite");
  const onWarning = (message: string) => warnings.push(message);
  const summary = await run({ domain: parcelDesk, agent, saveTo, ...options }, { onWarning });
  return { summary, warnings, records: await recordsIn(saveTo) };
}

/** A command agent that runs `body` on each `request`. It has `say(reply)`, and `solve()`, which gives the right reply. */
export function commandAgent(body: string): string {
  const script = fileWith(
    "agent.cjs",
    `const say = (reply) => console.log(JSON.stringify(reply));
    require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
      const request = JSON.parse(line);
      const solve = () => say(request.messages.at(-1).role === "tool" ? ${JSON.stringify(DONE)} : ${JSON.stringify(RECALL)});
      ${body}
    });`,
  );
  return `cmd:${quote(process.execPath)} ${quote(script)}`;
}

/** Those of the processes that still run. One that is dead and not yet collected does not count. */
export function stillRunning(pids: readonly number[]): number[] {
  const table = execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" });
  return pids.filter((pid) => new RegExp(`^\\s*${pid} +[^Z ]`, "m").test(table));
}
