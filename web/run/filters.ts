import type { LabelEntry } from "../../src/annotate/labels.js";
import { oncePer } from "../../src/base/once.js";
import type { TaskRow, Tile } from "../../src/report/page/run-view.js";
import type { Labels } from "../labelling/labels.js";
import { words } from "../parts.js";
import type { FilterName } from "../route.js";
import type { RunContext } from "./context.js";

export interface Facet {
  name: FilterName;
  title: string;
  /** It gives no verdict away. */
  isNeutral?: true;
  valuesOf(tile: Tile, row: TaskRow, labels: Labels): string[];
}

const findsError = ({ label }: LabelEntry): boolean => (label.simulatorError ?? "none") !== "none";

export const NO_FAMILY = "(none)";

const steadinessOf = oncePer(({ tiles }: TaskRow): string[] => {
  const passed = tiles.filter(({ status }) => status === "passed").length;
  const failed = tiles.filter(({ status }) => status === "failed" || status === "paused").length;
  if (passed + failed < 2) return [];
  return [failed === 0 ? "always_passes" : passed === 0 ? "never_passes" : "flaky"];
});

const FACETS: readonly Facet[] = [
  { name: "family", title: "Family", isNeutral: true, valuesOf: (_, { family = NO_FAMILY }) => [family] },
  { name: "status", title: "Status", valuesOf: ({ status }) => [status] },
  { name: "trials", title: "Trials", valuesOf: (_, row) => steadinessOf(row) },
  { name: "ending", title: "Ending", valuesOf: ({ ending }) => [ending] },
  { name: "failure", title: "Failure", valuesOf: ({ failure }) => (failure ? [failure] : []) },
  { name: "check", title: "Failed check", valuesOf: ({ failed }) => failed },
  { name: "rule", title: "Finding", valuesOf: ({ rules }) => rules },
  {
    name: "label",
    title: "Your label",
    isNeutral: true,
    valuesOf: ({ id }, _, labels) => [labels.own(id)?.simulatorError ?? "unlabelled"],
  },
  {
    name: "flag",
    title: "Flagged",
    valuesOf: ({ id }, _, labels) => [
      ...new Set(
        labels
          .others(id)
          .filter(findsError)
          .map(({ source }) => `by_${source}`),
      ),
    ],
  },
];

/** While verdicts are hidden, a filter on them does nothing, even one that the address holds. */
export const facetsFor = ({ blind }: RunContext): Facet[] => FACETS.filter(({ isNeutral }) => isNeutral || !blind);

export function isFiltered(context: RunContext): boolean {
  const { route } = context;
  return Boolean(route.search || route.task) || facetsFor(context).some(({ name }) => route[name]);
}

/** Whether an episode passes the route's filters. A search looks at what the grid shows, and takes a whole episode id. */
export function matcherFor(context: RunContext): (row: TaskRow, tile: Tile) => boolean {
  const { route, labels, blind } = context;
  const search = route.search?.trim().toLowerCase();
  const facets = facetsFor(context).filter(({ name }) => route[name]);
  const isFound = ({ taskId }: TaskRow, { id, cause }: Tile) =>
    !search ||
    id.toLowerCase() === search ||
    [taskId, blind ? "" : cause].some((text) => words(text.toLowerCase()).includes(words(search)));
  return (row, tile) =>
    (!route.task || route.task === row.taskId) &&
    isFound(row, tile) &&
    facets.every(({ name, valuesOf }) => valuesOf(tile, row, labels).includes(route[name] ?? ""));
}
