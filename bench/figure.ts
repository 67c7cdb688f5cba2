import type { Workload } from "./workload.js";

export interface Figure {
  name: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
}

export type Benchmark = (workload: Workload) => Promise<Figure[]>;

function target({ value, atMost, atLeast }: Figure): string {
  if (atLeast !== undefined) return `at least ${atLeast}: ${value >= atLeast ? "met" : "MISSED"}`;
  return atMost === undefined ? "" : `at most ${atMost}: ${value <= atMost ? "met" : "MISSED"}`;
}

export function figureLine(figure: Figure): string {
  const value = figure.value.toLocaleString("en", { maximumSignificantDigits: 3 });
  return `  ${figure.name.padEnd(58)}${value.padStart(8)} ${figure.unit.padEnd(6)}${target(figure)}`.trimEnd();
}
