import { groupBy, mean } from "../../base/collections.js";
import { type Scores, type Standing, standings } from "../../stats/best.js";
import { type Reliability, reliability, type TaskTally } from "../../stats/metrics.js";
import { passHatK } from "../../stats/pass-rates.js";
import { familiesOf } from "../../summary/families.js";
import { costOfAll } from "../../summary/role-usage.js";
import type { Summary } from "../../summary/summary.js";
import type { ComparedRun } from "../compare/compared-run.js";
import type { ComparisonWarning } from "../compare/warnings.js";
import { type Entry, entriesOf } from "./entries.js";
import { tableWarnings } from "./warnings.js";

export interface Figures extends Omit<Reliability, "bounds"> {
  tasks: number;
}

/** One run. Its figures are those of its summary. */
export interface TableRow extends Figures, Pick<Summary, "run" | "agent" | "user" | "planned" | "graded" | "failures"> {
  name: string;
  domain: string;
  /** US dollars for all roles, or null when a price is unknown. */
  cost: number | null;
  costPerEpisode: number | null;
  agentCostPerEpisode: number | null;
  /** The mean of its graded episodes. */
  steps: number | null;
  /** Empty when no task names a family. */
  families: (Figures & { family: string | null })[];
  /** Among the runs of its domain. Null when there is nothing to compare it with. */
  versusBest: Standing | null;
}

/** The runs of one name, one in each domain, with all their tasks pooled. */
export interface OverallRow extends Figures {
  name: string;
  /** pass^k with each domain weighing the same, however many tasks it has. */
  meanOfDomains: number;
  versusBest: Standing | null;
}

export interface Table {
  /** The k of the pass^k by which runs are compared. */
  k: number;
  domains: string[];
  rows: TableRow[];
  /** With several domains, for each name that has pass^k in all of them. */
  overall: OverallRow[];
  /** The number of pairs that the intervals in `versusBest` are corrected for. */
  comparisons: number;
  warnings: ComparisonWarning[];
}

const figuresOf = (tallies: readonly TaskTally[]): Figures => ({
  tasks: tallies.length,
  ...reliability(tallies, Number.POSITIVE_INFINITY),
});

function scoresOf(entries: readonly Entry[], k: number): Scores {
  const scored = entries.filter(({ summary }) => summary.passHatK[k] !== undefined);
  return new Map(
    scored.flatMap(({ domain, tallies }) =>
      [...tallies].map(([id, { graded, passed }]) => [`${domain}\0${id}`, passHatK(graded, passed, k)] as const),
    ),
  );
}

function rowOf({ name, domain, summary, tallies, steps, ...entry }: Entry, versusBest: Standing | null): TableRow {
  const { run, agent, user, tasks, planned, graded, pending, passHatK, passAtK, intervals, failures, usage } = summary;
  const cost = costOfAll(usage);
  const each = (total: number | null) => (total === null || planned === pending ? null : total / (planned - pending));
  const families = familiesOf(entry.tasks.values(), tallies);
  return {
    ...{ run, name, domain, agent, user, tasks, planned, graded, passHatK, passAtK, intervals, failures, cost },
    costPerEpisode: each(cost),
    agentCostPerEpisode: each(usage.agent.cost),
    steps: graded === 0 ? null : steps / graded,
    families: families.some(({ family }) => family !== null)
      ? families.map(({ family, tallies }) => ({ family, ...figuresOf(tallies) }))
      : [],
    versusBest,
  };
}

/** Sets runs side by side, in the order given. The result is a JSON value. */
export function tableOf(runs: readonly ComparedRun[], k = 1): Table {
  const entries = entriesOf(runs);
  const scored = entries.map((entry) => ({ entry, scores: scoresOf([entry], k) }));
  const domains = groupBy(scored, ({ entry }) => entry.domain);
  const pooled = groupBy(entries, ({ name }) => name)
    .map((own) => ({
      own,
      ofDomains: own.flatMap(({ summary }) => summary.passHatK[k] ?? []),
      scores: scoresOf(own, k),
    }))
    .filter(({ ofDomains }) => domains.length > 1 && ofDomains.length === domains.length);
  const { of, comparisons } = standings([...domains, pooled].map((group) => group.map(({ scores }) => scores)));
  return {
    k,
    domains: domains.map(([{ entry }]) => entry.domain),
    rows: scored.map(({ entry, scores }) => rowOf(entry, of.get(scores) ?? null)),
    overall: pooled.map(({ own, ofDomains, scores }) => ({
      name: own[0].name,
      ...figuresOf(own.flatMap(({ tallies }) => [...tallies.values()])),
      meanOfDomains: mean(ofDomains),
      versusBest: of.get(scores) ?? null,
    })),
    comparisons,
    warnings: tableWarnings(entries, k),
  };
}
