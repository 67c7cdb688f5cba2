import { groupBy } from "../../base/collections.js";
import { plural } from "../../base/text.js";
import {
  columns,
  differenceText,
  dollars,
  failureRows,
  indent,
  lines,
  paragraphs,
  percent,
  shownKs,
} from "../format.js";
import type { ChangedTask, Comparison, Side } from "./compare.js";

const TASKS_SHOWN = 15;

function sideText(name: string, { run, domain, agent, user, unsharedTasks }: Side): string {
  const leftOut = unsharedTasks > 0 ? `; ${plural(unsharedTasks, "unshared task")} left out` : "";
  return `${name}: ${run} (${domain}: agent ${agent}, user ${user}${leftOut})`;
}

function scores({ passHatK }: Comparison): string {
  const rows = shownKs(Object.entries(passHatK)).map(([k, at]) => [
    k,
    at.a.toFixed(3),
    at.b.toFixed(3),
    differenceText(at),
  ]);
  return columns([["k", "pass^k of A", "pass^k of B", "B minus A (95% interval)"], ...rows]);
}

function flippedText(heading: string, tasks: readonly ChangedTask[]): string {
  const rows = tasks
    .slice(0, TASKS_SHOWN)
    .map(({ taskId, a, b }) => [taskId, `${a.passed}/${a.graded} → ${b.passed}/${b.graded}`]);
  return lines(
    `${heading}: ${plural(tasks.length, "task")}`,
    indent(columns(rows)),
    tasks.length > rows.length && `  and ${tasks.length - rows.length} more, which --json lists`,
  );
}

function sideBySide({ a, b }: Comparison): string {
  const row = (name: string, cell: (side: Side) => string | number) => [name, cell(a), cell(b)];
  const endings = [...new Set([a, b].flatMap(({ stopReasons }) => Object.keys(stopReasons)))].map((reason) =>
    row(reason, ({ stopReasons, episodes }) => {
      const count = new Map(Object.entries(stopReasons)).get(reason) ?? 0;
      return `${count} (${percent(count / episodes)})`;
    }),
  );
  const each = (cost: number | null, { episodes }: Side) => dollars(cost === null ? null : cost / episodes);
  return columns([
    ["On shared tasks", "A", "B"],
    row("Episodes", ({ episodes }) => episodes),
    ...endings,
    row("Cost", ({ cost }) => dollars(cost)),
    row("Cost an episode", (side) => each(side.cost, side)),
    row("Agent's cost an episode", (side) => each(side.usage.agent.cost, side)),
    ...failureRows(a.failures, b.failures),
  ]);
}

const points = (difference: number) => `${(difference * 100).toFixed(1)} points`;

export function detectableText({ chance, detectable }: Comparison["power"]): string {
  return detectable === null
    ? `These runs are too small to detect any difference in pass^1 ${chance * 100}% of the time.`
    : `Runs like these detect a true difference in pass^1 of ${points(detectable)} at least ${chance * 100}% of the time.`;
}

function powerText({ power }: Comparison): string {
  const byDifference = groupBy(power.needed, ({ difference }) => difference);
  const header = byDifference[0]?.map(({ trials }) => `Tasks at ${plural(trials, "trial")}`) ?? [];
  const rows = byDifference.map((sizes) => [points(sizes[0].difference), ...sizes.map(({ tasks }) => tasks)]);
  return lines(
    detectableText(power),
    rows.length > 0 && columns([["To detect", ...header], ...rows]),
    header.length === 1 && "With two trials of each task or more, this also says how much further trials would help.",
  );
}

export function comparisonText(comparison: Comparison): string {
  const { a, b, flipped, conclusion } = comparison;
  return paragraphs(
    lines(sideText("A", a), sideText("B", b)),
    scores(comparison),
    lines(
      flippedText("Flipped for the better in B", flipped.fixed),
      flippedText("Flipped for the worse in B", flipped.broken),
    ),
    sideBySide(comparison),
    powerText(comparison),
    conclusion,
  );
}
