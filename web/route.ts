import { queryOf } from "../src/report/page/address.js";
import { shared } from "./shared.js";

/** Everything that says what the page shows. It lives after the `#`, so that a one-file report has links too. */
export type Route = Partial<
  Record<"run" | "episode" | "message" | "a" | "b" | "pages" | "sort" | "k" | FilterName, string>
> &
  Partial<Record<RunList, string[]>>;
export type FilterName =
  "search" | "task" | "family" | "trials" | "status" | "ending" | "failure" | "check" | "rule" | "label" | "flag";

/** The runs that are ticked in the list, and those that are set side by side. */
const RUN_LISTS = ["picked", "table"] as const;
type RunList = (typeof RUN_LISTS)[number];

/** Set when the page has one run only. */
export const ONLY_RUN = document.documentElement.dataset.run;

export const linkTo = (route: Route): string => `#${queryOf(route)}`;

function routeIn(link: string): Route {
  const fields = new URLSearchParams(link.slice(1));
  const lists = RUN_LISTS.filter((name) => fields.has(name)).map((name) => [name, fields.getAll(name)]);
  return { run: ONLY_RUN, ...Object.fromEntries([...fields, ...lists]) };
}

const current = shared(routeIn(location.hash));
addEventListener("hashchange", () => current.set(routeIn(location.hash)));

export const useRoute = current.use;

/** With `replace`, Back skips the step. The page does not wait for the address, or the next key would find the old one. */
export function go(route: Route, { replace = false } = {}): void {
  const link = linkTo(route);
  current.set(routeIn(link));
  history[replace ? "replaceState" : "pushState"](null, "", link);
}
