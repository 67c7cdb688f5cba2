import { Fragment } from "preact";
import { plural } from "../../src/base/text.js";
import { addUsage, NO_USAGE } from "../../src/base/usage.js";
import { dollars, percent, range, rateText, tokensText } from "../../src/report/format.js";
import type { RunView } from "../../src/report/page/run-view.js";
import type { Interval } from "../../src/stats/intervals.js";
import type { Summary } from "../../src/summary/summary.js";
import { Bar, Card, costText, count, Figure, Notice, Table, words } from "../parts.js";
import { Curves } from "../plots/curves.js";
import type { FilterName } from "../route.js";
import { Families } from "./families.js";
import { FilterLink } from "./grid.js";

const withInterval = (value?: number, interval?: Interval) =>
  value === undefined || !interval ? "n/a" : `${percent(value)} (${range(interval)})`;

const filterLink = ({ run }: Summary, filter: FilterName, value: string) => (
  <FilterLink to={{ run, [filter]: value }}>{words(value)}</FilterLink>
);

function Headlines(summary: Summary) {
  const { passHatK, intervals, falseSatisfaction, graded, planned, ungraded, lost, pending, usage } = summary;
  const ks = new Set(["1", Object.keys(passHatK).at(-1) ?? "1"]);
  const used = Object.values(usage).reduce(addUsage, NO_USAGE);
  const tokens = used.inputTokens + used.outputTokens;
  return (
    <div class="figures">
      {[...ks].map((k) => (
        <Figure key={k} name={`pass^${k}`} value={percent(passHatK[k] ?? null)}>
          {intervals.passHatK[k] && `95% interval ${range(intervals.passHatK[k])}`}
        </Figure>
      ))}
      <Figure name="Graded" value={count(graded)}>
        {count(planned)} planned, {count(ungraded)} ungraded, {count(lost)} lost
        {pending > 0 && `, ${count(pending)} not played`}
      </Figure>
      <Figure name="False satisfaction" value={percent(falseSatisfaction.rate)}>
        {count(falseSatisfaction.count)} failed, of {count(falseSatisfaction.of)} whose customer left satisfied
        {falseSatisfaction.of > 0 && ` (${range(falseSatisfaction.interval)})`}
      </Figure>
      <Figure name="Cost" value={costText(Object.values(usage))}>
        {tokens > 0 && tokensText(used, tokens, (some) => plural(some, "token"))}
      </Figure>
    </div>
  );
}

function Reliability({ passHatK, passAtK, intervals, bounds }: Summary) {
  const rows = Object.keys(bounds ?? passHatK).map((k) => [
    k,
    withInterval(passHatK[k], intervals.passHatK[k]),
    withInterval(passAtK[k], intervals.passAtK[k]),
    bounds?.[k] && range(bounds[k]),
  ]);
  const table = <Table head={["k", "pass^k", "pass@k", bounds && "Bounds"]} rows={rows} />;
  if (rows.length < 2)
    return (
      <Card title="Reliability" aside="with 95% intervals">
        {table}
        <p class="muted">
          The curves need two or more graded trials of every task (<code>--num-trials</code>).
        </p>
      </Card>
    );
  return (
    <Card title="Reliability" aside="with 95% intervals">
      <Curves
        curves={[
          { name: "pass^k: all k trials pass", nth: 0, values: passHatK, intervals: intervals.passHatK },
          { name: "pass@k: at least one does", nth: 1, values: passAtK, intervals: intervals.passAtK },
        ]}
        bounds={bounds}
      />
      <details>
        <summary>Figures</summary>
        {table}
      </details>
    </Card>
  );
}

function Endings(summary: Summary) {
  const passing = new Map(Object.entries(summary.passRateByStopReason));
  const rows = Object.entries(summary.stopReasons).map(([reason, times]) => {
    const rate = passing.get(reason);
    return [
      filterLink(summary, "ending", reason),
      <Bar key={reason} share={times / (summary.planned - summary.pending)}>
        {count(times)}
      </Bar>,
      !summary.logs && (rate ? rateText(rate) : "none graded"),
    ];
  });
  return (
    <Card title="Endings">
      <Table head={["Stop reason", "Episodes", !summary.logs && "Passed (95% interval)"]} rows={rows} />
    </Card>
  );
}

function Faults(summary: Summary) {
  const { failed, paused, passedWithViolation, notUnderstood, replayed, userFailures, rejectedDrafts } = summary;
  const listed = (counts: Record<string, number>, filter: FilterName) =>
    Object.entries(counts).map(([name, times]) => (
      <span key={name} class="tally">
        {filterLink(summary, filter, name)} {count(times)}
      </span>
    ));
  const findings = listed(summary.findings, "rule");
  const notPassed = summary.planned - summary.pending - summary.passed;
  const kinds = Object.entries(summary.failures)
    .flatMap(([party, counts]) => Object.entries(counts).map(([kind, times]) => ({ party, kind, times })))
    .sort((a, b) => b.times - a.times)
    .map(({ party, kind, times }) => [
      filterLink(summary, "failure", kind),
      party,
      <Bar key={kind} share={times / notPassed}>
        {count(times)}
      </Bar>,
    ]);
  const facts = [
    [
      "pass^1 without the user's failures",
      userFailures.count > 0
        ? [`up to ${percent(userFailures.passHat1Ceiling)}, without ${count(userFailures.count)}`]
        : [],
    ],
    ["Drafts that the guard rejected", rejectedDrafts > 0 ? [count(rejectedDrafts)] : []],
    ["Failed checks", listed(summary.failedChecks, "check")],
    ["Conduct findings", findings.length > 0 ? findings : [replayed === false ? "not checked" : "none"]],
    ["Unsure findings", listed(summary.unsureFindings, "rule")],
    ["Passed with a violation", passedWithViolation > 0 ? [count(passedWithViolation)] : []],
    ["Script did not understand", notUnderstood > 0 ? [count(notUnderstood)] : []],
  ] as const;
  return (
    <Card title="What went wrong" aside={!summary.logs && `${count(failed)} failed, ${count(paused)} paused`}>
      {kinds.length > 0 && <Table head={["Kind of failure", "Put down to", "Episodes"]} rows={kinds} />}
      <dl>
        {facts
          .filter(([, values]) => values.length > 0)
          .map(([name, values]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{values}</dd>
            </Fragment>
          ))}
      </dl>
    </Card>
  );
}

function Spending({ usage }: Summary) {
  const rows = Object.entries(usage)
    .filter(([, { calls }]) => calls > 0)
    .map(([role, used]) => [
      role,
      count(used.calls),
      ...[used.inputTokens, used.outputTokens].map((tokens) => tokensText(used, tokens, count)),
      dollars(used.cost),
    ]);
  if (rows.length === 0) return null;
  return (
    <Card title="Cost">
      <Table head={["Role", "Calls", "Tokens in", "Tokens out", "Cost"]} rows={rows} />
    </Card>
  );
}

export function Results(view: RunView) {
  const { summary } = view;
  const { bounds, replayed, logs } = summary;
  if (logs)
    return (
      <div class="columns">
        <Endings {...summary} />
        <Faults {...summary} />
      </div>
    );
  return (
    <>
      {replayed === false && <Notice>Not replayed: the verdicts are the recorded rewards.</Notice>}
      {bounds && (
        <Notice tone="warning">
          The run is incomplete, and what is missing is left out. The bounds are pass^k if all of it failed, and if all
          passed{bounds[1] && `: ${range(bounds[1])}% for k = 1`}.
        </Notice>
      )}
      <Headlines {...summary} />
      <div class="columns">
        <div class="stack">
          <Reliability {...summary} />
          <Spending {...summary} />
        </div>
        <div class="stack">
          <Endings {...summary} />
          <Faults {...summary} />
        </div>
      </div>
      <Families {...view} />
    </>
  );
}
