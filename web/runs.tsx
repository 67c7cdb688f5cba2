import type { ComponentChildren } from "preact";
import { plural } from "../src/base/text.js";
import { addUsage } from "../src/base/usage.js";
import { addressOf } from "../src/report/page/address.js";
import type { Listing, ReadableRun } from "../src/server/view/listing.js";
import { isOnTau2Data } from "../src/sim/rules.js";
import { useData } from "./data.js";
import { Await, Badge, Card, costText, count, dateText, Notice, Score, Table } from "./parts.js";
import { go, linkTo, type Route } from "./route.js";
import { useScrollMemory } from "./scroll.js";

interface Props {
  route: Route;
  blind: boolean;
}

interface Column {
  title: string;
  /** What it sorts by. A run without it comes last either way. */
  valueOf(run: ReadableRun): string | number | null | undefined;
  cell(run: ReadableRun): ComponentChildren;
  /** The first click puts the highest on top. */
  falls?: true;
  isVerdict?: true;
}

const agentOf = ({ summary }: ReadableRun) => (summary.logs ? "imported logs" : summary.agent);
const company = ({ summary: { logs, planned, mode, user } }: ReadableRun) =>
  logs ? plural(planned, "conversation") : mode === "solo" ? "solo" : `with ${user}`;
const highestK = ({ summary }: ReadableRun) => Object.keys(summary.passHatK).slice(1).at(-1) ?? "";

function Graded({ summary: { graded, planned, pending, logs }, isLive }: ReadableRun) {
  if (logs) return null;
  return (
    <>
      <div class="graded whole">{graded < planned ? `${count(graded)} of ${count(planned)}` : count(graded)}</div>
      {isLive ? <Badge tone="info">running</Badge> : pending > 0 && <Badge tone="paused">stopped</Badge>}
    </>
  );
}

const COLUMNS: Column[] = [
  {
    title: "Run",
    valueOf: ({ name }) => name,
    cell: ({ name, summary }) => (
      <>
        <a href={linkTo({ run: name })}>{name}</a>
        <div class="muted">{summary.name}</div>
      </>
    ),
  },
  {
    title: "Domain",
    valueOf: ({ summary }) => summary.domain,
    cell: ({ summary }) => (
      <span class="whole">
        {summary.domain} {isOnTau2Data(summary) && <Badge>τ²</Badge>}
      </span>
    ),
  },
  {
    title: "Agent",
    valueOf: agentOf,
    cell: (run) => (
      <>
        {agentOf(run)} {run.summary.answerKeyShown && <Badge tone="paused">answer key</Badge>}
        <div class="muted">{company(run)}</div>
      </>
    ),
  },
  { title: "Graded", falls: true, valueOf: ({ summary }) => summary.graded, cell: (run) => <Graded {...run} /> },
  {
    title: "pass^1",
    falls: true,
    isVerdict: true,
    valueOf: ({ summary }) => summary.passHatK[1],
    cell: ({ summary }) => !summary.logs && <Score of={summary} k="1" />,
  },
  {
    title: "pass^k",
    falls: true,
    isVerdict: true,
    valueOf: (run) => run.summary.passHatK[highestK(run)],
    cell: (run) => highestK(run) && <Score of={run.summary} k={highestK(run)} />,
  },
  {
    title: "Cost",
    valueOf: ({ summary }) => Object.values(summary.usage).reduce(addUsage).cost,
    cell: ({ summary }) => !summary.logs && <span class="whole">{costText(Object.values(summary.usage))}</span>,
  },
  {
    title: "Started",
    falls: true,
    valueOf: ({ createdAt }) => Date.parse(createdAt),
    cell: ({ createdAt }) => <span class="whole muted">{dateText(createdAt)}</span>,
  },
];

/** A column's title, after a minus if the highest is on top. */
const NEWEST_FIRST = "-Started";
const collator = new Intl.Collator(undefined, { numeric: true });

function sorted(runs: ReadableRun[], { valueOf: read }: Column, falls: boolean): ReadableRun[] {
  return runs.toSorted((x, y) => {
    const [a, b] = [read(x) ?? null, read(y) ?? null];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order = typeof a === "number" && typeof b === "number" ? a - b : collator.compare(String(a), String(b));
    return falls ? -order : order;
  });
}

function Runs({ folder, runs, route, blind }: Listing & Props) {
  useScrollMemory("");
  const change = (fields: Route) => go({ ...route, ...fields }, { replace: true });
  const unreadable = runs.filter((run) => "error" in run);
  const readable = runs.filter((run) => "summary" in run);
  const picked = route.picked?.filter((name) => readable.some((run) => run.name === name)) ?? [];
  const [a, b] = picked;
  const search = route.search?.trim().toLowerCase() ?? "";
  const found = readable.filter((run) =>
    [run.name, run.summary.name ?? "", run.summary.domain, agentOf(run), company(run)].some((text) =>
      text.toLowerCase().includes(search),
    ),
  );
  const columns = COLUMNS.filter(({ isVerdict }) => !(isVerdict && blind));
  const columnOf = (sort?: string) => columns.find(({ title }) => title === sort?.replace(/^-/, ""));
  const sort = (columnOf(route.sort) && route.sort) || NEWEST_FIRST;
  const [by, isFalling] = [columnOf(sort), sort.startsWith("-")];
  const shown = by ? sorted(found, by, isFalling) : found;

  const tabled = picked.length > 0 ? picked : shown.flatMap(({ name, summary }) => (summary.logs ? [] : name));

  const tick = (name: string, names: string[]) => {
    const isTicked = names.length > 0 && names.every((one) => picked.includes(one));
    const toggled = isTicked ? picked.filter((one) => !names.includes(one)) : [...new Set([...picked, ...names])];
    return <input type="checkbox" aria-label={name} checked={isTicked} onChange={() => change({ picked: toggled })} />;
  };
  const heading = (column: Column) => {
    const willFall = column === by ? !isFalling : column.falls;
    return (
      <button type="button" class="sorts" onClick={() => change({ sort: `${willFall ? "-" : ""}${column.title}` })}>
        {column.title} {column === by && (isFalling ? "↓" : "↑")}
      </button>
    );
  };
  const head = [
    tick(
      "Tick all",
      shown.map(({ name }) => name),
    ),
    ...columns.map(heading),
  ];
  const rows = shown.map((run) => [tick(`Compare ${run.name}`, [run.name]), ...columns.map(({ cell }) => cell(run))]);
  return (
    <>
      <header class="title">
        <div>
          <h1>Runs</h1>
          <p class="muted">
            {plural(readable.length, "run")} in {folder}
          </p>
        </div>
        <input
          type="search"
          placeholder="Find a run"
          aria-label="Find a run"
          value={route.search ?? ""}
          onInput={(event) => change({ search: event.currentTarget.value })}
        />
        <button type="button" disabled={tabled.length < 2} onClick={() => go({ table: tabled })}>
          {picked.length > 0 ? "Table of the ticked" : "Table of all"}
        </button>
        <button type="button" class="primary" disabled={picked.length !== 2} onClick={() => go({ a, b })}>
          {picked.length === 2 ? "Compare" : "Tick two to compare"}
        </button>
      </header>
      {readable.length === 0 ? (
        <Notice>
          No runs yet. Make one with <code>tausim run --domain retail</code>, and it appears here.
        </Notice>
      ) : (
        <div class="card runs">
          <Table head={head} rows={rows} />
          {shown.length === 0 && <p class="muted">No run matches.</p>}
        </div>
      )}
      {unreadable.length > 0 && (
        <Card title="Files that cannot be read">
          <Table
            head={["File", "Why"]}
            rows={unreadable.map(({ name, error }) => [
              name,
              <span key="why" class="prose muted">
                {error}
              </span>,
            ])}
          />
        </Card>
      )}
    </>
  );
}

export function RunsPage(props: Props) {
  return <Await data={useData<Listing>(addressOf("runs"))}>{(listing) => <Runs {...listing} {...props} />}</Await>;
}
