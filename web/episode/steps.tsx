import { useEffect, useState } from "preact/hooks";
import { useKeys } from "../keys.js";
import { go, linkTo, type Route } from "../route.js";
import type { RunContext } from "../run/context.js";
import { isFiltered, matcherFor } from "../run/filters.js";

const NOTICE_MS = 5000;

/** The nearest episodes that pass the filters. This one need not pass them: labelling it may have changed that. */
function neighbours(context: RunContext, episode: string): (Route | undefined)[] {
  const { view, route } = context;
  const matches = matcherFor(context);
  const ids = view.rows.flatMap((row) =>
    row.tiles.filter((tile) => tile.id === episode || matches(row, tile)).map(({ id }) => id),
  );
  const at = ids.indexOf(episode);
  return [ids[at - 1], ids[at + 1]].map((id) => (id ? { ...route, episode: id, message: undefined } : undefined));
}

/** The ways to the previous and the next episode. A key that can lead nowhere says so. */
export function Steps({ episode, context }: { episode: string; context: RunContext }) {
  const [previous, next] = neighbours(context, episode);
  const [reached, setReached] = useState<{ end: string }>();
  const step = (to: Route | undefined, end: string) => () => (to ? go(to) : setReached({ end }));
  useKeys({ k: step(previous, "first"), j: step(next, "last") });
  useEffect(() => {
    const timer = setTimeout(() => setReached(undefined), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [reached]);
  return (
    <>
      <a class="button" href={previous && linkTo(previous)}>
        Previous <kbd>k</kbd>
      </a>
      <a class="button" href={next && linkTo(next)}>
        Next <kbd>j</kbd>
      </a>
      {reached && (
        <p class="edge" role="alert">
          This is the {reached.end} episode{isFiltered(context) && " that passes the filters"}.
        </p>
      )}
    </>
  );
}
