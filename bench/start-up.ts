import { writeFileSync } from "node:fs";
import type { Benchmark } from "./figure.js";
import { measure, medians, tausim } from "./process.js";

const DOMAINS = ["airline", "retail", "telecom"] as const;

export const startUp: Benchmark = async ({ fresh }) => {
  const empty = fresh("empty.mjs");
  writeFileSync(empty, "");
  const runOne = (domain: string) =>
    tausim("run", "--domain", domain, "--num-tasks", "1", "--save-to", fresh("one.sqlite"), "--json");
  for (const domain of DOMAINS) await runOne(domain);
  const seconds = await medians(15, async () => ({
    node: (await measure(empty, [])).seconds,
    help: (await tausim("--help")).seconds,
    airline: (await runOne("airline")).seconds,
    retail: (await runOne("retail")).seconds,
    telecom: (await runOne("telecom")).seconds,
  }));
  const { first } = await medians(5, async () => {
    fresh("cache");
    return { first: (await runOne("retail")).seconds / (await measure(empty, [])).seconds };
  });
  return [
    { name: "An empty Node process", value: seconds.node, unit: "s" },
    { name: "--help, against that", value: seconds.help / seconds.node, unit: "times", atMost: 3 },
    ...DOMAINS.map((domain) => ({
      name: `A run of one ${domain} task, against that`,
      value: seconds[domain] / seconds.node,
      unit: "times",
      atMost: 11,
    })),
    { name: "The first retail run after installing, against that", value: first, unit: "times" },
  ];
};
