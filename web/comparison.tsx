import { plural } from "../src/base/text.js";
import type { ChangedTask, Comparison, Side } from "../src/report/compare/compare.js";
import { detectableText } from "../src/report/compare/text.js";
import { failureRows, percent, range } from "../src/report/format.js";
import { addressOf } from "../src/report/page/address.js";
import { useData } from "./data.js";
import { Await, Badge, Card, costText, count, Notice, Table, words } from "./parts.js";
import { type Curve, Curves } from "./plots/curves.js";
import { linkTo } from "./route.js";

interface Names {
  a: string;
  b: string;
}

const SIDES = ["a", "b"] as const;

function Flipped({ title, tasks, names }: { title: string; tasks: ChangedTask[]; names: Names }) {
  const rows = tasks.map((task) => [
    <span key="task" class="id">
      {task.taskId}
    </span>,
    ...SIDES.map((side) => (
      <a key={side} class="whole" href={linkTo({ run: names[side], task: task.taskId })}>
        {task[side].passed} of {task[side].graded}
      </a>
    )),
  ]);
  return (
    <Card title={title} aside={plural(tasks.length, "task")}>
      {rows.length > 0 ? (
        <Table head={["Task", "Passed in A", "Passed in B"]} rows={rows} />
      ) : (
        <p class="muted">None.</p>
      )}
    </Card>
  );
}

function SideBySide({ a, b }: Comparison) {
  const row = (name: string, read: (side: Side) => string) => [name, read(a), read(b)];
  const endedWith = (side: Side, reason: string) => count(new Map(Object.entries(side.stopReasons)).get(reason) ?? 0);
  const rows = [
    row("Agent", ({ agent }) => agent),
    row("User", ({ user }) => user),
    row("Passed", ({ passed, graded }) => `${count(passed)} of ${count(graded)}`),
    row("Tasks left out", ({ unsharedTasks }) => count(unsharedTasks)),
    row("Cost", ({ usage }) => costText(Object.values(usage))),
    ...Object.keys({ ...a.stopReasons, ...b.stopReasons }).map((reason) =>
      row(`Ending: ${words(reason)}`, (side) => endedWith(side, reason)),
    ),
    ...failureRows(a.failures, b.failures).map(([name, ...counts]) => [
      `Failure of the ${words(String(name))}`,
      ...counts,
    ]),
  ];
  return (
    <Card title="Side by side" aside="over the shared tasks">
      <Table head={["", "A", "B"]} rows={rows} />
    </Card>
  );
}

function Differences({ passHatK, sharedTasks }: Comparison) {
  const byK = Object.entries(passHatK);
  const curves = SIDES.map(
    (side, nth): Curve => ({
      name: side.toUpperCase(),
      nth,
      values: Object.fromEntries(byK.map(([k, figures]) => [k, figures[side]])),
    }),
  );
  const rows = byK.map(([k, { a, b, difference, interval, exceedsNoise }]) => [
    ...[k, percent(a), percent(b)],
    `${difference > 0 ? "+" : ""}${(difference * 100).toFixed(1)} (${range(interval)})`,
    exceedsNoise ? (
      <Badge tone={difference > 0 ? "passed" : "failed"}>exceeds noise</Badge>
    ) : (
      <Badge>within noise</Badge>
    ),
  ]);
  return (
    <Card title="pass^k" aside={plural(sharedTasks, "shared task")}>
      <Curves curves={curves} />
      <Table head={["k", "A", "B", "B minus A (95% interval)", ""]} rows={rows} />
    </Card>
  );
}

export function ComparisonPage(names: Names) {
  const { a, b } = names;
  return (
    <>
      <header class="title">
        <div>
          <h1>Comparison</h1>
          <p class="muted">
            A is <a href={linkTo({ run: a })}>{a}</a>, and B is <a href={linkTo({ run: b })}>{b}</a>.
          </p>
        </div>
        <a class="button" href={linkTo({ a: b, b: a })}>
          Swap
        </a>
      </header>
      <Await data={useData<Comparison>(addressOf("comparison", { a, b }))}>
        {(comparison) => (
          <>
            <Notice>
              {comparison.conclusion} {detectableText(comparison.power)}
            </Notice>
            {comparison.warnings.map(({ text }) => (
              <Notice key={text} tone="warning">
                {text}
              </Notice>
            ))}
            <div class="columns">
              <Differences {...comparison} />
              <SideBySide {...comparison} />
            </div>
            <div class="columns">
              <Flipped title="Better in B" tasks={comparison.flipped.fixed} names={names} />
              <Flipped title="Worse in B" tasks={comparison.flipped.broken} names={names} />
            </div>
          </>
        )}
      </Await>
    </>
  );
}
