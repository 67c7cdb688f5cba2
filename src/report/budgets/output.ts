import { refuseExisting } from "../../base/refusals.js";
import { type BudgetClass, type Budgets, capsSchema } from "../../env/budget.js";
import { formatOf } from "../../input/text.js";
import { writeOutput } from "../export/output.js";
import { columns, indent, paragraphs } from "../format.js";

const CAPS = capsSchema.keyof().options;

function capText(budget: BudgetClass, cap: (typeof CAPS)[number]): string | number {
  const limit = cap === "maxCalls" ? budget.maxCalls?.["*"] : budget[cap];
  return limit ?? "none";
}

function evidence({ name, reason, reasons = {}, warnings = [] }: BudgetClass): string {
  const lines = [
    reason,
    ...Object.entries(reasons).map(([cap, why]) => `${cap}: ${why}`),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return `${name}\n${indent(lines.join("\n"))}`;
}

export function budgetsText({ classes }: Budgets): string {
  const caps = CAPS.filter((cap) => classes.some((budget) => budget[cap] !== undefined));
  const rows = classes.map((budget) => [budget.name, budget.passing ?? 0, ...caps.map((cap) => capText(budget, cap))]);
  const headings = caps.map((cap) => (cap === "maxCalls" ? 'maxCalls "*"' : cap));
  return paragraphs(columns([["Class", "Passes", ...headings], ...rows]), ...classes.map(evidence));
}

async function serialized(budgets: Budgets, format: string): Promise<string> {
  if (format === "yaml" || format === "yml") return (await import("yaml")).stringify(budgets);
  if (format === "toml") return (await import("smol-toml")).stringify(budgets);
  return `${JSON.stringify(budgets, null, 2)}\n`;
}

/** Writes a budget file in the format that its name calls for. An existing one may hold someone's reasons, so it stays. */
export async function writeBudgets(file: string, budgets: Budgets): Promise<void> {
  refuseExisting(file, "Give --out another path.");
  await writeOutput(file, [await serialized(budgets, formatOf(file))]);
}
