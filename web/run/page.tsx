import { plural } from "../../src/base/text.js";
import type { RunView } from "../../src/report/page/run-view.js";
import { isOnTau2Data } from "../../src/sim/rules.js";
import { IS_INLINED } from "../data.js";
import { Badge, count, dateText, Notice } from "../parts.js";
import { useScrollMemory } from "../scroll.js";
import type { RunContext } from "./context.js";
import { isFiltered } from "./filters.js";
import { Grid, showGrid } from "./grid.js";
import { Results } from "./results.js";

/** Takes the place of the results while verdicts are hidden. */
function Labelled({ view, labels }: RunContext) {
  const tiles = view.rows.flatMap((row) => row.tiles);
  const read = tiles.filter(({ id }) => labels.own(id)?.simulatorError).length;
  return (
    <Notice>
      Verdicts are hidden. You have labelled {count(read)} of {plural(tiles.length, "episode")}.
    </Notice>
  );
}

function Unfinished({ summary: { planned, pending }, isLive }: RunView) {
  if (pending === 0) return null;
  if (isLive) return <progress aria-label="Episodes played" max={planned} value={planned - pending} />;
  return (
    <Notice tone="warning">
      {IS_INLINED ? "This report was made" : "The run has stopped"} with {plural(pending, "episode")} not played.{" "}
      {!IS_INLINED && (
        <>
          No process is working on it. <code>tausim resume</code> finishes it.
        </>
      )}
    </Notice>
  );
}

export function RunPage(context: RunContext) {
  const { summary, createdAt } = context.view;
  const { name, domain, mode, agent, user, tasks, replayed, changed, logs, planned } = summary;
  const { blind, route } = context;
  useScrollMemory(`${summary.run}\n${route.task}`, () => isFiltered(context) && showGrid());
  const about = [
    name && `Agent ${agent}`,
    ...(logs
      ? [`${plural(planned, "conversation")}, with no task and so no verdict`]
      : [mode === "solo" ? "Solo" : `User ${user}`, plural(tasks, "task")]),
    isOnTau2Data(summary) && "τ²-bench's data",
    replayed && !blind && `regraded, ${plural(changed ?? 0, "verdict")} changed`,
    dateText(createdAt),
  ];
  return (
    <>
      <header class="title">
        <div>
          <h1>
            {name ?? (logs ? "Imported logs" : agent)} <span class="muted">on</span> {domain}{" "}
            {context.view.isLive && <Badge tone="info">running</Badge>}
          </h1>
          <p class="muted">{about.filter(Boolean).join(" · ")}</p>
        </div>
      </header>
      <Unfinished {...context.view} />
      {blind ? <Labelled {...context} /> : <Results {...context.view} />}
      <Grid {...context} />
    </>
  );
}
