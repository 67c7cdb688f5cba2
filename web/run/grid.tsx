import { clip, plural } from "../../src/base/text.js";
import type { Status } from "../../src/grade/verdict.js";
import type { TaskRow, Tile } from "../../src/report/page/run-view.js";
import { IS_INLINED } from "../data.js";
import { Badge, Card, count, type Parent, words } from "../parts.js";
import { go, linkTo, type Route } from "../route.js";
import type { RunContext } from "./context.js";
import { type Facet, facetsFor, isFiltered, matcherFor, NO_FAMILY } from "./filters.js";

/** Drawing no more than this at a time keeps the page quick, however large the run. */
const [ROWS_A_PAGE, TILES_A_PAGE] = [200, 1000];

/** So that colour is not the only sign. */
const MARKS: Record<Status, string> = { passed: "✓", failed: "✕", paused: "‖", ungraded: "?", lost: "!" };

/** The episode of each run that was read last, which the grid marks. */
export const lastOpened = new Map<string, string>();

export function TileLink({ tile, context, dimmed }: { tile: Tile; context: RunContext; dimmed: boolean }) {
  const { view, route, labels, blind } = context;
  const { id, trial, status, cause } = tile;
  const [tone, mark, outcome] = view.summary.logs
    ? [cause && "warning", cause ? "!" : "·", cause || "nothing found"]
    : [status, MARKS[status], `${status}${cause && `, ${cause}`}`];
  const title = blind ? id : `${id}: ${outcome}`;
  const looks = ["tile", !blind && tone, dimmed && "dimmed", labels.own(id)?.simulatorError && "labelled"];
  const href = linkTo({ ...route, episode: id, message: undefined });
  return (
    <a
      class={looks.filter(Boolean).join(" ")}
      href={href}
      title={title}
      aria-label={title}
      aria-current={!route.episode && lastOpened.get(view.summary.run) === id}
    >
      {blind ? trial : mark}
    </a>
  );
}

export const showGrid = (): void => document.querySelector(".filters")?.parentElement?.scrollIntoView();

/** Leads from a total to the episodes behind it. */
export function FilterLink({ to, children }: Parent & { to: Route }) {
  return (
    <a href={linkTo(to)} onClick={showGrid}>
      {children}
    </a>
  );
}

function FacetFilter({ facet, context: { view, route, labels } }: { facet: Facet; context: RunContext }) {
  const chosen = route[facet.name] ?? "";
  const counts = new Map(chosen ? [[chosen, 0]] : []);
  for (const row of view.rows)
    for (const tile of row.tiles)
      for (const value of facet.valuesOf(tile, row, labels)) counts.set(value, (counts.get(value) ?? 0) + 1);
  if (counts.size === 0 || (!chosen && counts.size === 1 && counts.has(NO_FAMILY))) return null;
  return (
    <select
      aria-label={facet.title}
      value={chosen}
      onChange={(event) => go({ ...route, [facet.name]: event.currentTarget.value }, { replace: true })}
    >
      <option value="">{facet.title}: any</option>
      {[...counts].map(([value, times]) => (
        <option key={value} value={value}>
          {words(value)} ({count(times)})
        </option>
      ))}
    </select>
  );
}

function Filters(context: RunContext) {
  const { route, blind } = context;
  const offered = facetsFor(context).filter(({ name }) => name !== "label" || !IS_INLINED);
  return (
    <div class="filters">
      <input
        type="search"
        placeholder={blind ? "Task" : "Task or cause"}
        aria-label="Find episodes"
        value={route.search ?? ""}
        onInput={(event) => go({ ...route, search: event.currentTarget.value }, { replace: true })}
      />
      {offered.map((facet) => (
        <FacetFilter key={facet.name} {...{ facet, context }} />
      ))}
      {route.task && <Badge tone="info">task {clip(route.task, 40)}</Badge>}
      {isFiltered(context) && <a href={linkTo({ run: route.run })}>Clear filters</a>}
    </div>
  );
}

function Row({ row, matching, context }: { row: TaskRow; matching: ReadonlySet<Tile>; context: RunContext }) {
  const { taskId, tiles } = row;
  const pending = context.view.plannedTrials - tiles.length;
  const cause = context.blind ? undefined : [...matching].find((tile) => tile.cause)?.cause;
  return (
    <li>
      <span class="id">{taskId}</span>
      <span class="tiles">
        {tiles.map((tile) => (
          <TileLink key={tile.id} {...{ tile, context }} dimmed={!matching.has(tile)} />
        ))}
        {pending > 0 && (
          <span class="muted">
            &nbsp;{count(pending)} {context.view.isLive ? "to play" : "not played"}
          </span>
        )}
      </span>
      <span class="cause muted" title={cause}>
        {cause}
      </span>
    </li>
  );
}

export function Grid(context: RunContext) {
  const { view, route } = context;
  const pages = Math.max(1, Number(route.pages) || 1);
  const matches = matcherFor(context);
  const found = view.rows
    .map((row) => ({ row, matching: new Set(row.tiles.filter((tile) => matches(row, tile))) }))
    .filter(({ matching }) => matching.size > 0 || !isFiltered(context));
  const episodes = found.reduce((sum, { matching }) => sum + matching.size, 0);
  const widest = found.reduce((most, { row }) => Math.max(most, row.tiles.length), 1);
  const isNarrow = widest <= 8 && found.length > 8 && view.rows.every(({ taskId }) => taskId.length <= 32);
  const shown = found.slice(0, pages * Math.min(ROWS_A_PAGE, Math.ceil(TILES_A_PAGE / widest)));
  return (
    <Card
      title="Episodes"
      aside={
        view.summary.logs
          ? plural(episodes, "conversation")
          : `${plural(episodes, "episode")} of ${plural(found.length, "task")}`
      }
    >
      <Filters {...context} />
      <ol class={["grid", isNarrow && "paired", route.search && "searched"].filter(Boolean).join(" ")}>
        {shown.map(({ row, matching }) => (
          <Row key={row.taskId} {...{ row, matching, context }} />
        ))}
      </ol>
      {found.length === 0 && <p class="muted">No episode matches.</p>}
      {shown.length < found.length && (
        <button type="button" onClick={() => go({ ...route, pages: String(pages + 1) }, { replace: true })}>
          Show more ({plural(found.length - shown.length, "task")} left)
        </button>
      )}
    </Card>
  );
}
