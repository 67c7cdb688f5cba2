import type { Benchmark } from "./figure.js";
import { built, measure, medians, tausim } from "./process.js";
import { modelFlags, runArguments } from "./workload.js";

export const startUp: Benchmark = (workload) =>
  workload.withModels(0, async (baseUrl) => {
    const { node, help, run } = await medians(9, async () => ({
      node: (await measure(built("usage-probe.js"), [])).seconds,
      help: (await tausim("--help")).seconds,
      run: (await tausim(...runArguments(workload, workload.fresh("one.sqlite"), 1), ...modelFlags(baseUrl))).seconds,
    }));
    return [
      { name: "Node alone", value: node, unit: "s" },
      { name: "--help", value: help, unit: "s", atMost: 0.25 },
      { name: "A run of one task, not the first on this data", value: run, unit: "s", atMost: 1 },
    ];
  });
