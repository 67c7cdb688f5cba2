import { useLayoutEffect } from "preact/hooks";
import { plural } from "../../src/base/text.js";
import { addressOf } from "../../src/report/page/address.js";
import type { EpisodeView } from "../../src/report/page/episode-view.js";
import { useData } from "../data.js";
import { useKeys } from "../keys.js";
import { LabelBar } from "../labelling/label-bar.js";
import { OtherLabels } from "../labelling/other-labels.js";
import { Questions } from "../labelling/questions.js";
import { Await, Badge, costText, words } from "../parts.js";
import { go } from "../route.js";
import type { RunContext } from "../run/context.js";
import { lastOpened, TileLink } from "../run/grid.js";
import { useScrollMemory } from "../scroll.js";
import { Background } from "./background.js";
import { causesIn } from "./causes.js";
import { showMessage } from "./message-link.js";
import { Steps } from "./steps.js";
import { Transcript } from "./transcript.js";
import { Verdict } from "./verdict.js";

/** The customers in a log are real. */
const errorName = ({ view }: RunContext) => (view.summary.logs ? "Customer error" : "Simulator error");

function About({ record, blind }: Pick<EpisodeView, "record"> & { blind: boolean }) {
  const { trial, status, spent, behaviour, forkedFrom, log } = record;
  const about = [
    log ? `Line ${log.line} of its log` : `Trial ${trial}`,
    plural(spent.steps, "step"),
    !log && spent.agent.calls + spent.user.calls > 0 && `cost ${costText([spent.agent, spent.user])}`,
    behaviour && `customer's habit: ${words(behaviour)}`,
    forkedFrom && `forked from ${forkedFrom.episode} at message ${forkedFrom.at}`,
  ];
  return (
    <>
      {!blind && !log && <Badge tone={status}>{status}</Badge>} {about.filter(Boolean).join(" · ")}
    </>
  );
}

/** The message that the address names, or else the first wrong step. */
function chosenIn({ record }: EpisodeView, { route, blind }: RunContext): number | undefined {
  const named = record.messages.findIndex((_, at) => String(at) === route.message);
  if (named >= 0) return named;
  return blind ? undefined : (causesIn(record).find(({ message }) => message !== null)?.message ?? undefined);
}

function Episode({ shown, chosen, context }: { shown: EpisodeView; chosen?: number; context: RunContext }) {
  const { view, route, labels, blind } = context;
  const { id, messages } = shown.record;
  const choose = (by: number) => {
    const at = Math.max(0, Math.min(messages.length - 1, (chosen ?? -1) + by));
    go({ ...route, message: String(at) }, { replace: true });
  };
  useKeys({ ",": () => choose(-1), ".": () => choose(1) });
  useScrollMemory(`${view.summary.run} ${id}`, () => showMessage(chosen));
  useLayoutEffect(() => showMessage(route.message), [route.message]);
  return (
    <div class="episode">
      <Transcript {...shown} {...context} chosen={chosen} />
      <aside class="stack">
        <Background {...shown} policy={view.policy} />
        {!blind && <Verdict record={shown.record} route={route} />}
        {!blind && <OtherLabels entries={labels.others(id)} route={route} error={errorName(context)} />}
        {labels.isLoaded && <Questions {...shown} {...context} />}
      </aside>
    </div>
  );
}

/** The keys that label and move on do not wait for the conversation, so none is lost while it loads. */
export function EpisodePage({ episode, ...context }: RunContext & { episode: string }) {
  const { view, labels, blind } = context;
  const data = useData<EpisodeView>(addressOf("episode", { run: view.summary.run, episode }));
  // The address may name a task instead.
  const id = data.value?.record.id ?? episode;
  const row = view.rows.find(({ tiles }) => tiles.some((tile) => tile.id === id));
  const position = row?.tiles.findIndex((tile) => tile.id === id) ?? 0;
  const chosen = data.value && chosenIn(data.value, context);
  useLayoutEffect(() => void lastOpened.set(view.summary.run, id), [id]);
  return (
    <>
      {row && (
        <header class="title">
          <div>
            <h1 title={row.taskId}>
              <span class="muted">{view.summary.logs ? "Conversation" : "Task"}</span> {row.taskId}
            </h1>
            <p class="muted">{data.value ? <About record={data.value.record} blind={blind} /> : "\u00a0"}</p>
          </div>
          <span class="tiles">
            {row.tiles.slice(Math.max(0, position - 8), position + 8).map((tile) => (
              <TileLink key={tile.id} {...{ tile, context }} dimmed={tile.id !== id} />
            ))}
          </span>
          <Steps episode={id} context={context} />
        </header>
      )}
      <Await data={data}>{(shown) => <Episode {...{ shown, chosen, context }} />}</Await>
      {row && labels.isLoaded && <LabelBar episode={id} error={errorName(context)} {...{ chosen, labels }} />}
    </>
  );
}
