import { plural } from "../../src/base/text.js";
import { addressOf } from "../../src/report/page/address.js";
import type { EpisodeView } from "../../src/report/page/episode-view.js";
import { useData } from "../data.js";
import { useKeys, useScrollMemory } from "../hooks.js";
import { Await, Badge, Card, costText, words } from "../parts.js";
import { go, linkTo, type Route } from "../route.js";
import type { RunContext } from "../run/context.js";
import { matcherFor } from "../run/filters.js";
import { TileLink } from "../run/grid.js";
import { LabelBar } from "./label-bar.js";
import { OtherLabels } from "./other-labels.js";
import { Questions } from "./questions.js";
import { Transcript } from "./transcript.js";
import { Verdict } from "./verdict.js";

/** The nearest episodes that pass the filters. This one need not pass them: labelling it may have changed that. */
function neighbours({ view, route, labels }: RunContext, episode: string): (Route | undefined)[] {
  const matches = matcherFor(route, labels);
  const ids = view.rows.flatMap((row) =>
    row.tiles.filter((tile) => tile.id === episode || matches(row, tile)).map(({ id }) => id),
  );
  const at = ids.indexOf(episode);
  return [ids[at - 1], ids[at + 1]].map((id) => (id ? { ...route, episode: id, message: undefined } : undefined));
}

function Step({ to, name, shortcut }: { to?: Route; name: string; shortcut: string }) {
  useKeys({ [shortcut]: () => to && go(to) });
  return (
    <a class="button" href={to && linkTo(to)}>
      {name} <kbd>{shortcut}</kbd>
    </a>
  );
}

function TaskCard({ task, policy }: Pick<EpisodeView, "task"> & { policy: string }) {
  const solution = task.actions.map((action) => `${action.tool} ${JSON.stringify(action.arguments)}`).join("\n\n");
  const parts = {
    Persona: task.persona,
    Ticket: task.ticket,
    Description: task.description,
    "Reference solution": solution,
    Policy: policy,
  };
  return (
    <Card title="Task">
      <p class="prose scenario">{task.scenario}</p>
      <div class="folds">
        {Object.entries(parts).map(
          ([name, text]) =>
            text && (
              <details key={name}>
                <summary>{name}</summary>
                <p class="prose">{text}</p>
              </details>
            ),
        )}
      </div>
    </Card>
  );
}

function Episode({ shown, context }: { shown: EpisodeView; context: RunContext }) {
  const { view, route, labels, blind } = context;
  const { id, taskId, trial, status, spent, behaviour, forkedFrom, messages } = shown.record;
  const trials = view.rows.find((row) => row.taskId === taskId)?.tiles ?? [];
  const position = trials.findIndex((tile) => tile.id === id);
  const [previous, next] = neighbours(context, id);
  const choose = (by: number) => {
    const at = Math.max(0, Math.min(messages.length - 1, Number(route.message ?? -1) + by || 0));
    go({ ...route, message: String(at) }, { replace: true });
  };
  useKeys({ ",": () => choose(-1), ".": () => choose(1) });
  useScrollMemory(`${view.summary.run} ${id}`);
  const about = [
    `Trial ${trial}`,
    plural(spent.steps, "step"),
    spent.agent.calls + spent.user.calls > 0 && `cost ${costText([spent.agent, spent.user])}`,
    behaviour && `customer's habit: ${words(behaviour)}`,
    forkedFrom && `forked from ${forkedFrom.episode} at message ${forkedFrom.at}`,
  ];
  return (
    <>
      <header class="title">
        <div>
          <h1 title={taskId}>
            <span class="muted">Task</span> {taskId}
          </h1>
          <p class="muted">
            {!blind && <Badge tone={status}>{status}</Badge>} {about.filter(Boolean).join(" · ")}
          </p>
        </div>
        <span class="tiles">
          {trials.slice(Math.max(0, position - 8), position + 8).map((tile) => (
            <TileLink key={tile.id} {...{ tile, context }} dimmed={tile.id !== id} />
          ))}
        </span>
        <Step to={previous} name="Previous" shortcut="k" />
        <Step to={next} name="Next" shortcut="j" />
      </header>
      <div class="episode">
        <Transcript {...shown} {...context} />
        <aside class="stack">
          <TaskCard task={shown.task} policy={view.policy} />
          {!blind && <OtherLabels entries={labels.others(id)} route={route} />}
          {!blind && <Verdict record={shown.record} route={route} />}
          {labels.isLoaded && <Questions {...shown} {...context} />}
        </aside>
      </div>
      {labels.isLoaded && <LabelBar {...shown} {...context} />}
    </>
  );
}

export function EpisodePage({ episode, ...context }: RunContext & { episode: string }) {
  const data = useData<EpisodeView>(addressOf("episode", { run: context.view.summary.run, episode }));
  return <Await data={data}>{(shown) => <Episode {...{ shown, context }} />}</Await>;
}
