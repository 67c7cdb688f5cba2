import { type CsvCell, csvRow } from "../export/csv-rows.js";
import { failureRows } from "../format.js";
import { highestK } from "./sections.js";
import type { Table, TableRow } from "./table.js";

type Column = [name: string, cell: (row: TableRow, at: number) => CsvCell];

const flag = (value: boolean | undefined) => value?.toString();

function columnsOf(table: Table): Column[] {
  const { rows, k } = table;
  const ks = Array.from({ length: highestK(table) }, (_, at) => at + 1);
  const families = new Set(rows.flatMap((row) => row.families.map(({ family }) => family)));
  const fields = ["run", "name", "domain", "agent", "user", "tasks", "planned", "graded"] as const;
  return [
    ...fields.map((field): Column => [field, (row) => row[field]]),
    ...ks.flatMap((each): Column[] => [
      [`pass^${each}`, ({ passHatK }) => passHatK[each]],
      [`pass^${each}_low`, ({ intervals }) => intervals.passHatK[each]?.[0]],
      [`pass^${each}_high`, ({ intervals }) => intervals.passHatK[each]?.[1]],
    ]),
    ["cost", (row) => row.cost],
    ["cost_per_episode", (row) => row.costPerEpisode],
    ["agent_cost_per_episode", (row) => row.agentCostPerEpisode],
    ["steps", (row) => row.steps],
    ["is_best", ({ versusBest }) => flag(versusBest?.isBest)],
    ["minus_best", ({ versusBest }) => versusBest?.difference],
    ["minus_best_low", ({ versusBest }) => versusBest?.interval[0]],
    ["minus_best_high", ({ versusBest }) => versusBest?.interval[1]],
    ["exceeds_noise", ({ versusBest }) => flag(versusBest?.exceedsNoise)],
    ...failureRows(...rows.map(({ failures }) => failures)).map(
      ([kind, ...counts]): Column => [`failures of ${kind}`, (_, at) => counts[at]],
    ),
    ...[...families].map(
      (family): Column => [
        `pass^${k} of ${family ?? "(none)"}`,
        (row) => row.families.find((own) => own.family === family)?.passHatK[k],
      ],
    ),
  ];
}

/** A line for each run, with nothing rounded. */
export function tableCsv(table: Table): string {
  const columns = columnsOf(table);
  const rows = table.rows.map((row, at) => columns.map(([, cell]) => cell(row, at)));
  return [columns.map(([name]) => name), ...rows].map(csvRow).join("").replace(/\n$/, "");
}
