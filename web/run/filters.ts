import type { LabelEntry } from "../../src/annotate/labels.js";
import type { TaskRow, Tile } from "../../src/report/page/run-view.js";
import type { Labels } from "../labels.js";
import type { FilterName, Route } from "../route.js";

export interface Facet {
  name: FilterName;
  title: string;
  valuesOf(tile: Tile, labels: Labels): string[];
}

const findsError = ({ label }: LabelEntry): boolean => (label.simulatorError ?? "none") !== "none";

export const FACETS: readonly Facet[] = [
  { name: "status", title: "Status", valuesOf: ({ status }) => [status] },
  { name: "ending", title: "Ending", valuesOf: ({ ending }) => [ending] },
  { name: "failure", title: "Failure", valuesOf: ({ failure }) => (failure ? [failure] : []) },
  { name: "check", title: "Failed check", valuesOf: ({ failed }) => failed },
  { name: "rule", title: "Finding", valuesOf: ({ rules }) => rules },
  {
    name: "label",
    title: "Your label",
    valuesOf: ({ id }, labels) => [labels.own(id)?.simulatorError ?? "unlabelled"],
  },
  {
    name: "flag",
    title: "Flagged",
    valuesOf: ({ id }, labels) => [
      ...new Set(
        labels
          .others(id)
          .filter(findsError)
          .map(({ source }) => `by_${source}`),
      ),
    ],
  },
];

export const isFiltered = (route: Route): boolean =>
  Boolean(route.search || route.task) || FACETS.some(({ name }) => route[name]);

/** Whether an episode passes the route's filters. */
export function matcherFor(route: Route, labels: Labels): (row: TaskRow, tile: Tile) => boolean {
  const search = route.search?.toLowerCase();
  return ({ taskId }, tile) =>
    (!route.task || route.task === taskId) &&
    (!search || `${taskId} ${tile.id} ${tile.cause}`.toLowerCase().includes(search)) &&
    FACETS.every(({ name, valuesOf }) => !route[name] || valuesOf(tile, labels).includes(route[name]));
}
