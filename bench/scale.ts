import type { Benchmark } from "./figure.js";
import { tausim } from "./process.js";
import { runArguments, TASKS } from "./workload.js";

/** The reference agent on the bundled data, so that the harness is all there is to measure. */
export const scale: Benchmark = async ({ fresh }) => {
  const commandsOn = async (episodes: number) => {
    const file = fresh("scale.sqlite");
    return {
      run: await tausim(...runArguments({ dataFlags: [] }, file), "--num-trials", String(episodes / TASKS)),
      report: await tausim("report", file, "--json"),
      export: await tausim("export", file, "--format", "jsonl", "--out", fresh("scale.jsonl")),
    };
  };
  const [small, large] = [await commandsOn(10_000), await commandsOn(100_000)];
  return (["run", "report", "export"] as const).flatMap((command) => {
    const growth = (figure: "seconds" | "peakMB") => large[command][figure] / small[command][figure];
    return [
      { name: `${command}: time for 100,000 episodes`, value: large[command].seconds, unit: "s" },
      { name: `${command}: that time against 10,000 episodes`, value: growth("seconds"), unit: "times", atMost: 11 },
      { name: `${command}: peak memory`, value: large[command].peakMB, unit: "MB" },
      { name: `${command}: that memory against 10,000 episodes`, value: growth("peakMB"), unit: "times", atMost: 1.25 },
    ];
  });
};
