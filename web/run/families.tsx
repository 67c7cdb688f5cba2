import { groupBy } from "../../src/base/collections.js";
import { plural } from "../../src/base/text.js";
import type { RunView } from "../../src/report/page/run-view.js";
import { Card, count, Score, Table, words } from "../parts.js";
import { NO_FAMILY } from "./filters.js";
import { FilterLink } from "./grid.js";

/** The weakest families come first. */
export function Families({ summary: { run }, families, rows }: RunView) {
  if (families.length === 0) return null;
  const weakestFirst = families.toSorted((a, b) => (a.passHatK[1] ?? 0) - (b.passHatK[1] ?? 0));
  const cells = weakestFirst.map((figures) => {
    const family = figures.family ?? NO_FAMILY;
    const failures = rows
      .filter((row) => (row.family ?? NO_FAMILY) === family)
      .flatMap(({ tiles }) => tiles.flatMap(({ failure }) => failure ?? []));
    const kinds = groupBy(failures, (kind) => kind).sort((a, b) => b.length - a.length);
    return [
      <FilterLink key="family" to={{ run, family }}>
        {family}
      </FilterLink>,
      count(figures.tasks),
      <Score key="score" of={figures} k="1" />,
      kinds.map(({ 0: failure, length }) => (
        <span key={failure} class="tally">
          <FilterLink to={{ run, family, failure }}>{words(failure)}</FilterLink> {count(length)}
        </span>
      )),
    ];
  });
  return (
    <Card title="Families" aside={`${plural(families.length, "family", "families")}, the weakest first`}>
      <div class="families">
        <Table head={["Family", "Tasks", "pass^1 (95% interval)", "Did not pass"]} rows={cells} />
      </div>
    </Card>
  );
}
