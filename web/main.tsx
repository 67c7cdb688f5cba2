import { render } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { messageOf } from "../src/base/errors.js";
import { addressOf } from "../src/report/page/address.js";
import type { RunView } from "../src/report/page/run-view.js";
import { ComparisonPage } from "./comparison.js";
import { IS_INLINED, useData } from "./data.js";
import { EpisodePage } from "./episode/page.js";
import { keepKeysForPage, useKeys } from "./keys.js";
import { useLabels } from "./labelling/labels.js";
import { startDelivering } from "./labelling/outbox.js";
import { Unsaved } from "./labelling/unsaved.js";
import { Await, Notice, type Parent } from "./parts.js";
import { useRemembered } from "./remembered.js";
import { linkTo, ONLY_RUN, type Route, useRoute } from "./route.js";
import { RunPage } from "./run/page.js";
import { RunsPage } from "./runs.js";
import { TablePage } from "./table.js";
import "./styles/base.css";
import "./styles/run.css";
import "./styles/plot.css";
import "./styles/episode.css";
import "./styles/label.css";

/** Holds the run while its episodes are stepped through. */
function RunPages({ run, route, blind }: { run: string; route: Route; blind: boolean }) {
  const data = useData<RunView>(addressOf("run", { run }));
  const labels = useLabels(run, data.value?.origin);
  const { episode } = route;
  return (
    <Await data={data}>
      {(view) => (
        <>
          {view.summary.answerKeyShown && (
            <Notice tone="warning">
              The agent was given the answer key. This run checks the tasks; it does not rank an agent.
            </Notice>
          )}
          {episode ? (
            <EpisodePage key={episode} {...{ view, episode, route, labels, blind }} />
          ) : (
            <RunPage {...{ view, route, labels, blind }} />
          )}
        </>
      )}
    </Await>
  );
}

/** A run file from elsewhere can hold anything. */
function Guarded({ place, children }: Parent & { place: string }) {
  const [error, forget] = useErrorBoundary();
  useLayoutEffect(() => forget, [place]);
  if (!error) return <>{children}</>;
  return <Notice tone="error">This cannot be shown. The run file may be damaged ({messageOf(error)}).</Notice>;
}

/** The name of the page, if it is one of those about several runs. */
const overviewIn = ({ a, b, table }: Route) => (table ? "Table" : a && b ? "Comparison" : undefined);

function Page({ route, blind }: { route: Route; blind: boolean }) {
  const { run, a, b, table } = route;
  if (overviewIn(route) && blind)
    return <Notice>This page is made of verdicts, which are hidden. Press v to show them.</Notice>;
  if (table) return <TablePage route={route} />;
  if (a && b) return <ComparisonPage {...{ a, b }} />;
  return run ? <RunPages {...{ run, route, blind }} /> : <RunsPage {...{ route, blind }} />;
}

function App() {
  const route = useRoute();
  const { run, episode } = route;
  const overview = overviewIn(route);
  const [verdicts, setVerdicts] = useRemembered("verdicts");
  const blind = verdicts === "hidden" && !IS_INLINED;
  const toggleBlind = () => setVerdicts(blind ? "shown" : "hidden");
  const place = overview ?? episode ?? run ?? "Runs";
  // The way back to the list keeps its search, order and ticks.
  const list = useRef<Route>({});
  if (!run && !overview) list.current = route;
  useKeys(IS_INLINED ? {} : { v: toggleBlind });
  useLayoutEffect(() => {
    document.title = `${place} · tausim`;
  }, [place]);
  return (
    <>
      <nav class="top">
        <a class="brand" href={linkTo({})}>
          <span>τ</span>tausim
        </a>
        {!ONLY_RUN && <a href={linkTo(list.current)}>Runs</a>}
        {run && <a href={linkTo({ ...route, episode: undefined, message: undefined })}>{run}</a>}
        {(episode || overview) && <span>{place}</span>}
        {!IS_INLINED && (
          <label title="Label without seeing how episodes were graded">
            <input type="checkbox" checked={blind} onChange={toggleBlind} /> Hide verdicts <kbd>v</kbd>
          </label>
        )}
      </nav>
      <main>
        <div class="alarm">
          <Unsaved />
        </div>
        <Guarded key={run} place={place}>
          <Page {...{ route, blind }} />
        </Guarded>
      </main>
    </>
  );
}

history.scrollRestoration = "manual";
keepKeysForPage();
if (!IS_INLINED) startDelivering();
// In an element of its own: the body also holds a report's data.
render(<App />, document.body.appendChild(document.createElement("div")));
