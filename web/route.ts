import { useEffect, useState } from "preact/hooks";

/** Everything that says what the page shows. It lives after the `#`, so that a one-file report has links too. */
export type Route = Partial<Record<"run" | "episode" | "message" | "a" | "b" | "pages" | FilterName, string>>;
export type FilterName = "search" | "task" | "status" | "ending" | "failure" | "check" | "rule" | "label" | "flag";

/** Set when the page has one run only. */
export const ONLY_RUN = document.documentElement.dataset.run;

export function linkTo(route: Route): string {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/** With `replace`, Back skips the step. */
export function go(route: Route, { replace = false } = {}): void {
  if (replace) location.replace(linkTo(route));
  else location.assign(linkTo(route));
}

const currentRoute = (): Route => ({
  run: ONLY_RUN,
  ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
});

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
