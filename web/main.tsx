import { render } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { messageOf } from "../src/base/errors.js";
import { addressOf } from "../src/report/page/address.js";
import type { RunView } from "../src/report/page/run-view.js";
import { ComparisonPage } from "./comparison.js";
import { IS_INLINED, useData } from "./data.js";
import { EpisodePage } from "./episode/page.js";
import { useKeys, useRemembered } from "./hooks.js";
import { useLabels } from "./labels.js";
import { Await, Notice, type Parent } from "./parts.js";
import { linkTo, ONLY_RUN, type Route, useRoute } from "./route.js";
import { RunPage } from "./run/page.js";
import { RunsPage } from "./runs.js";
import "./styles/base.css";
import "./styles/run.css";
import "./styles/episode.css";
import "./styles/label.css";

/** Holds the run while its episodes are stepped through. */
function RunPages({ run, route, blind }: { run: string; route: Route; blind: boolean }) {
  const data = useData<RunView>(addressOf("run", { run }));
  const labels = useLabels(run);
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
          {labels.failure && (
            <div class="alarm">
              <Notice tone="error">
                A label is not saved. {labels.failure}{" "}
                <button type="button" onClick={labels.retry}>
                  Try again
                </button>
              </Notice>
            </div>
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

function App() {
  const route = useRoute();
  const { run, episode, a, b } = route;
  const [verdicts, setVerdicts] = useRemembered("verdicts");
  const blind = verdicts === "hidden" && !IS_INLINED;
  const toggleBlind = () => setVerdicts(blind ? "shown" : "hidden");
  const place = a && b ? "Comparison" : (episode ?? run ?? "Runs");
  const canLabel = run && !IS_INLINED;
  useKeys(canLabel ? { v: toggleBlind } : {});
  useLayoutEffect(() => {
    document.title = `${place} · tausim`;
  }, [place]);
  return (
    <>
      <nav class="top">
        <a class="brand" href={linkTo({})}>
          <span>τ</span>tausim
        </a>
        {!ONLY_RUN && <a href={linkTo({})}>Runs</a>}
        {run && <a href={linkTo({ ...route, episode: undefined, message: undefined })}>{run}</a>}
        {(episode || (a && b)) && <span>{place}</span>}
        {canLabel && (
          <label title="Label without seeing how episodes were graded">
            <input type="checkbox" checked={blind} onChange={toggleBlind} /> Hide verdicts <kbd>v</kbd>
          </label>
        )}
      </nav>
      <main>
        <Guarded key={run} place={place}>
          {a && b ? <ComparisonPage {...{ a, b }} /> : run ? <RunPages {...{ run, route, blind }} /> : <RunsPage />}
        </Guarded>
      </main>
    </>
  );
}

history.scrollRestoration = "manual";
// In an element of its own: the body also holds a report's data.
render(<App />, document.body.appendChild(document.createElement("div")));
