import { groupBy, highest } from "../../base/collections.js";
import { oneLine, plural } from "../../base/text.js";
import type { Standing } from "../../stats/best.js";
import { ABSENT, differenceText, dollars, failureRows, scoreText } from "../format.js";
import type { Figures, Table, TableRow } from "./table.js";

/** A table for people, in plain text. Its first row is its header. */
export interface Section {
  title: string;
  rows: string[][];
  note?: string;
}

const figure = (figures: Figures | undefined, k: number): string =>
  scoreText(figures?.passHatK[k], figures?.intervals.passHatK[k]);

const standingText = (standing: Standing): string =>
  standing.isBest ? "best" : `${differenceText(standing)}, ${standing.exceedsNoise ? "beyond" : "within"} noise`;

export const highestK = ({ rows }: Table): number => highest(rows.map(({ passHatK }) => Object.keys(passHatK).length));

const ofEachDomain = ({ rows }: Table) => groupBy(rows, ({ domain }) => domain);

function scores(table: Table): Section {
  const last = highestK(table);
  const ks = [...new Set([1, 2, 4, table.k, last])].filter((k) => k >= 1 && k <= last).sort((a, b) => a - b);
  const row = (run: TableRow) => [
    ...[run.name, run.domain, String(run.tasks)],
    ...ks.map((k) => figure(run, k)),
    run.graded > 0 ? dollars(run.costPerEpisode) : ABSENT,
    run.steps?.toFixed(1) ?? ABSENT,
  ];
  const header = ["Run", "Domain", "Tasks", ...ks.map((k) => `pass^${k}`), "Cost", "Steps"];
  const note = "Intervals are 95%. Cost and steps are those of an average episode.";
  return { title: "Scores", rows: [header, ...ofEachDomain(table).flat().map(row)], note };
}

function againstBest(table: Table): Section {
  const { k, overall, comparisons } = table;
  const compared = [...ofEachDomain(table).flat(), ...overall.map((row) => ({ ...row, domain: "all tasks" }))];
  const rows = compared.flatMap(({ name, domain, versusBest }) =>
    versusBest ? [[name, domain, String(versusBest.sharedTasks), standingText(versusBest)]] : [],
  );
  return {
    title: "Against the best",
    rows: [["Run", "Domain", "Shared tasks", `pass^${k} minus the best's`], ...rows],
    note: `Differences are paired by task. Their 95% intervals are corrected for ${plural(comparisons, "possible pair")}.`,
  };
}

function byDomain({ k, domains, rows, overall }: Table): Section {
  const names = domains.length > 1 ? groupBy(rows, ({ name }) => name) : [];
  const cells = names.map((own) => {
    const all = overall.find(({ name }) => name === own[0].name);
    const scores = domains.map((domain) => own.find((row) => row.domain === domain)?.passHatK[k]);
    return [
      own[0].name,
      ...[...scores, all?.meanOfDomains].map((score) => score?.toFixed(3) ?? ABSENT),
      figure(all, k),
    ];
  });
  return { title: `pass^${k} by domain`, rows: [["Run", ...domains, "Mean of domains", "All tasks"], ...cells] };
}

function byFamily(runs: [TableRow, ...TableRow[]], k: number): Section {
  const families = groupBy(
    runs.flatMap(({ families }) => families),
    ({ family }) => family,
  );
  const rows = families.map((seen) => {
    const [{ family }] = seen;
    const cells = runs
      .map(({ families }) => families.find((own) => own.family === family))
      .map((own) => figure(own, k));
    return [family ?? "(none)", String(highest(seen.map(({ tasks }) => tasks))), ...cells];
  });
  const header = ["Family", "Tasks", ...runs.map(({ name }) => name)];
  return { title: `pass^${k} by family: ${runs[0].domain}`, rows: [header, ...rows] };
}

function failures(runs: [TableRow, ...TableRow[]]): Section {
  const rows = failureRows(...runs.map((run) => run.failures)).map((row) => row.map(String));
  const header = ["Kind of failure", ...runs.map(({ name }) => name)];
  return { title: `Episodes that did not pass: ${runs[0].domain}`, rows: [header, ...rows] };
}

/** The sections that have something to show. */
export function sectionsOf(table: Table): Section[] {
  const details = ofEachDomain(table).flatMap((runs) => [byFamily(runs, table.k), failures(runs)]);
  return [scores(table), byDomain(table), againstBest(table), ...details]
    .filter(({ rows }) => rows.length > 1)
    .map(({ title, rows, note }) => ({ title: oneLine(title), rows: rows.map((row) => row.map(oneLine)), note }));
}
