import { useState } from "preact/hooks";
import { plural } from "../src/base/text.js";
import { percent } from "../src/report/format.js";
import { addressOf } from "../src/report/page/address.js";
import type { Listing } from "../src/server/view/listing.js";
import { isOnTau2Data } from "../src/sim/rules.js";
import { useData } from "./data.js";
import { Await, Badge, Bar, Card, costText, count, dateText, Notice, Table } from "./parts.js";
import { go, linkTo } from "./route.js";

function Runs({ folder, runs }: Listing) {
  const [picked, setPicked] = useState<string[]>([]);
  const [search, setSearch] = useState("");
  const [a, b] = picked;
  const toggle = (name: string) =>
    setPicked(picked.includes(name) ? picked.filter((other) => other !== name) : [...picked, name].slice(-2));
  const unreadable = runs.filter((run) => "error" in run);
  const readable = runs
    .filter((run) => "summary" in run)
    .sort((x, y) => Date.parse(y.createdAt) - Date.parse(x.createdAt));
  const rows = readable
    .filter(({ name, summary: { domain, agent, user } }) =>
      [name, domain, agent, user].join(" ").toLowerCase().includes(search.toLowerCase()),
    )
    .map(({ name, createdAt, summary }) => {
      const { domain, agent, user, graded, planned, passHatK, answerKeyShown, usage } = summary;
      const [k, last] = Object.entries(passHatK).slice(1).at(-1) ?? [];
      return [
        <input
          key="pick"
          type="checkbox"
          aria-label={`Compare ${name}`}
          checked={picked.includes(name)}
          onChange={() => toggle(name)}
        />,
        <>
          <a href={linkTo({ run: name })}>{name}</a>
          <div class="muted">{dateText(createdAt)}</div>
        </>,
        <>
          {domain} {isOnTau2Data(summary) && <Badge>τ²</Badge>}
        </>,
        <>
          {agent} {answerKeyShown && <Badge tone="paused">answer key</Badge>}
          <div class="muted">{summary.mode === "solo" ? "solo" : `with ${user}`}</div>
        </>,
        graded < planned ? <Badge tone="paused">{`${count(graded)} of ${count(planned)}`}</Badge> : count(graded),
        <Bar key="first" share={passHatK[1] ?? 0}>
          {percent(passHatK[1] ?? null)}
        </Bar>,
        last !== undefined && `${percent(last)} at k = ${k}`,
        costText(Object.values(usage)),
      ];
    });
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
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <button type="button" class="primary" disabled={!b} onClick={() => go({ a, b })}>
          {b ? "Compare" : "Pick two to compare"}
        </button>
      </header>
      {readable.length === 0 ? (
        <Notice>
          No runs yet. Make one with <code>tausim run --domain retail</code>, and it appears here.
        </Notice>
      ) : (
        <div class="card">
          <Table head={["", "Run", "Domain", "Agent", "Graded", "pass^1", "pass^k", "Cost"]} rows={rows} />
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

export function RunsPage() {
  return <Await data={useData<Listing>(addressOf("runs"))}>{(listing) => <Runs {...listing} />}</Await>;
}
