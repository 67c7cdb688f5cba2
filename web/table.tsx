import { groupBy } from "../src/base/collections.js";
import { oneLine, plural } from "../src/base/text.js";
import { addressOf } from "../src/report/page/address.js";
import { highestK, type Section, sectionsOf } from "../src/report/table/sections.js";
import type { Table as RunTable, TableRow } from "../src/report/table/table.js";
import { useData } from "./data.js";
import { Await, Card, Table } from "./parts.js";
import { Costs } from "./plots/costs.js";
import { Curves } from "./plots/curves.js";
import { go, linkTo, type Route } from "./route.js";
import { useScrollMemory } from "./scroll.js";

const WARNINGS_IN_SIGHT = 3;

/** A section of `tausim table`. A row that is about one run leads to it. */
function SectionCard({ section: { title, rows, note }, runs }: { section: Section; runs: TableRow[] }) {
  const [head = [], ...body] = rows;
  const linked = body.map(([first, ...rest]) => {
    const run = runs.find(({ name, domain }) => oneLine(name) === first && oneLine(domain) === rest[0]);
    return [run ? <a href={linkTo({ run: run.run })}>{first}</a> : first, ...rest];
  });
  return (
    <Card title={title}>
      <div class="numbers">
        <Table head={head} rows={linked} />
      </div>
      {note && <p class="muted">{note}</p>}
    </Card>
  );
}

/** The plots of one domain. A name has the same colour and number in every domain. */
function Plots({ runs, names, k }: { runs: [TableRow, ...TableRow[]]; names: string[]; k: number }) {
  const [{ domain }] = runs;
  const seriesOf = ({ name }: TableRow) => ({ name, nth: names.indexOf(name) });
  const curves = runs
    .filter(({ graded }) => graded > 0)
    .map((run) => ({ ...seriesOf(run), values: run.passHatK, intervals: run.intervals.passHatK }));
  const points = runs.flatMap((run) => {
    const [cost, score, interval] = [run.costPerEpisode, run.passHatK[k], run.intervals.passHatK[k]];
    return cost === null || score === undefined || !interval ? [] : { ...seriesOf(run), cost, score, interval };
  });
  const unpriced = runs.filter(({ costPerEpisode }) => costPerEpisode === null).map(({ name }) => name);
  if (curves.length === 0) return null;
  return (
    <div class="columns">
      <Card title={`pass^k against k: ${domain}`} aside="with 95% intervals">
        <Curves curves={curves} numbered />
      </Card>
      <Card title={`pass^${k} against cost: ${domain}`} aside="US dollars an episode">
        {points.some(({ cost }) => cost > 0) ? (
          <Costs points={points} />
        ) : (
          <p class="muted">No run has both this score and a cost to plot it against.</p>
        )}
        {unpriced.length > 0 && <p class="muted">Left out, as the cost is unknown: {unpriced.join(", ")}.</p>}
      </Card>
    </div>
  );
}

function Sections({ table, route }: { table: RunTable; route: Route }) {
  const { k, rows, warnings } = table;
  const names = [...new Set(rows.map(({ name }) => name))];
  const [scores, ...others] = sectionsOf(table).map((section) => (
    <SectionCard key={section.title} section={section} runs={rows} />
  ));
  useScrollMemory(linkTo(route));
  return (
    <>
      <header class="title">
        <div>
          <h1>Table</h1>
          <p class="muted">
            {plural(rows.length, "run")} on {table.domains.join(", ")}
          </p>
        </div>
        {highestK(table) > 1 && (
          <select
            aria-label="Compare by"
            value={k}
            onChange={(event) => go({ ...route, k: event.currentTarget.value }, { replace: true })}
          >
            {Array.from({ length: highestK(table) }, (_, at) => (
              <option key={at} value={at + 1}>
                Compare by pass^{at + 1}
              </option>
            ))}
          </select>
        )}
      </header>
      {warnings.length > 0 && (
        <details class="notice warning" open={warnings.length <= WARNINGS_IN_SIGHT}>
          <summary>These runs may not compare ({plural(warnings.length, "warning")})</summary>
          {warnings.map(({ text }) => (
            <p key={text}>{text}</p>
          ))}
        </details>
      )}
      {scores}
      {groupBy(rows, ({ domain }) => domain).map((runs) => (
        <Plots key={runs[0].domain} {...{ runs, names, k }} />
      ))}
      {others}
    </>
  );
}

export function TablePage({ route }: { route: Route }) {
  const { table: runs = [], k = "1" } = route;
  const data = useData<RunTable>(addressOf("table", { run: runs, k }));
  return <Await data={data}>{(table) => <Sections {...{ table, route }} />}</Await>;
}
