import { expect, it } from "vitest";
import { episode, episodes, labelAs, runOf } from "../../../test/support/made-up-run.js";
import { wilson } from "../../stats/intervals.js";
import { withRunFile } from "../../store/run-file.js";
import type { Label } from "../labels.js";
import { drawSample, saveStrata, strataOf } from "../sample.js";
import { annotationReport } from "./report.js";
import { reportText } from "./text.js";

const SEVERITY = new Map<string, Label>([
  ["n", { simulatorError: "none" }],
  ["m", { simulatorError: "minor" }],
  ["c", { simulatorError: "critical" }],
]);

/** A letter for each episode from `e0` on: none, minor, critical, or a dot for unread. */
const severities = (letters: string): Record<string, Label> =>
  Object.fromEntries(
    [...letters].flatMap((letter, at) => {
      const label = SEVERITY.get(letter);
      return label ? [[`e${at}`, label]] : [];
    }),
  );
const failing = (count: number) => (at: number) => ({ status: at < count ? "failed" : "passed" }) as const;
const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 9));

it("reports each domain and user model, each domain, and all", async () => {
  const runs = [{ user: "a" }, { user: "b" }, { user: "a", domain: "bank" }].map((each) => runOf(episodes(3), each));
  for (const [at, letters] of ["nmc", "nn.", "c.."].entries())
    await labelAs(runs[at] ?? "", "Ana", severities(letters));
  const report = await annotationReport([...runs, ...runs]);
  expect(report).toMatchObject({ read: 6, errors: 3, critical: 2, weighted: false });
  expect(report.groups).toMatchObject([
    { domain: "bank", user: "a", read: 1, errors: 1, critical: 1 },
    { domain: "shop", user: "a", read: 3, errors: 2, critical: 1 },
    { domain: "shop", user: "b", read: 2, errors: 0, critical: 0 },
  ]);
  expect(report.domains[1]).toMatchObject({ domain: "shop", read: 5, errorRate: { interval: wilson(2, 5) } });
  expect(reportText(report)).toMatch(/shop +all +5 +2 +40% \(11\.8 to 76\.9\)/);
});

it("counts a conversation once however many read it, and measures how far they agree", async () => {
  const run = runOf(episodes(5));
  await labelAs(run, "Ana", severities("nnmcn"));
  await labelAs(run, "Bo", severities("nmmc."));
  await labelAs(run, "Cy", severities("...n."));
  const report = await annotationReport([run]);
  // e1 is a tie, which goes to the more severe label, and e3 has a majority.
  expect(report).toMatchObject({ read: 5, errors: 3, critical: 1, annotators: ["Ana", "Bo", "Cy"] });
  // Nine paired labels: 4 none, 3 minor and 2 critical. e1 and e3 each add 2 unlike coincidences.
  expect(report.agreement.annotators).toMatchObject({ episodes: 4, alpha: expect.closeTo(1 - (8 * 4) / (81 - 29), 9) });
  expect(report.agreement.annotators.pairs).toEqual([
    { annotators: ["Ana", "Bo"], cases: 4, agreed: 3, kappa: expect.closeTo((3 / 4 - 5 / 16) / (1 - 5 / 16), 9) },
    { annotators: ["Ana", "Cy"], cases: 1, agreed: 0, kappa: 0 },
    { annotators: ["Bo", "Cy"], cases: 1, agreed: 0, kappa: 0 },
  ]);
});

it("keeps the labels of people, rules and each model apart", async () => {
  const run = runOf(episodes(4));
  await labelAs(run, "rules", severities("cccc"), "rule");
  await labelAs(run, "big", severities("nmc."), "model");
  await labelAs(run, "small", severities("nnnn"), "model");
  expect(await annotationReport([run])).toMatchObject({ read: 0, errorRate: { rate: null }, passRanges: [] });

  await labelAs(run, "Ana", severities("nmm."));
  const report = await annotationReport([run]);
  expect(report).toMatchObject({ read: 3, errors: 2, critical: 0, agreement: { annotators: { episodes: 0 } } });
  expect(report.automatic).toMatchObject([
    { source: "model", annotator: "big", read: 3, errors: 2, critical: 1, againstPeople: { cases: 3, agreed: 2 } },
    { source: "model", annotator: "small", read: 4, errors: 0, againstPeople: { cases: 3, agreed: 1 } },
    { source: "rule", annotator: "rules", read: 4, critical: 4, againstPeople: { cases: 3, agreed: 0 } },
  ]);
  expect(report.automatic[0]?.againstPeople.table).toContainEqual({ people: "minor", other: "critical", count: 1 });
  expect(reportText(report)).toMatch(/Labelled by people: Ana.*Model-labelled by big.*Rule-labelled/s);
});

async function stratified(labelOf: (failed: boolean) => Label | undefined) {
  const run = runOf(episodes(100, failing(20)));
  const drawn = await withRunFile(run, "label", (file) => {
    const strata = strataOf(file, "verdict");
    saveStrata(file, "verdict", strata);
    return drawSample([{ runId: "", strata }], { sample: 20, seed: 1 }).map(({ episode }) => episode);
  });
  const labels = drawn.map((id) => [id, labelOf(Number(id.slice(1)) < 20)]).filter(([, label]) => label);
  await labelAs(run, "Ana", Object.fromEntries(labels));
  return annotationReport([run]);
}

it("weights a stratified sample back to the run", async () => {
  const report = await stratified((failed) => SEVERITY.get(failed ? "c" : "n"));
  expect(report).toMatchObject({ read: 20, errors: 10, weighted: true, warnings: [] });
  // Ten labels stand for 2 episodes each and ten for 8.
  const size = 100 ** 2 / (10 * 2 ** 2 + 10 * 8 ** 2);
  expect([report.errorRate.rate, ...report.errorRate.interval]).toEqual(near(0.2, ...wilson(0.2 * size, size)));
  expect(report.passRanges[0]?.range).toEqual(near(0.8, 1));
  expect(reportText(report)).toContain("the rates are weighted");
});

it("warns of a stratum that nobody read, and of a sample that cannot be random", async () => {
  const partial = await stratified((failed) => (failed ? SEVERITY.get("c") : undefined));
  expect(partial.warnings).toEqual([expect.stringContaining("leave out 80 episodes")]);
  const run = runOf(episodes(40, failing(10)));
  await labelAs(run, "Ana", severities("c".repeat(10)));
  expect((await annotationReport([run])).warnings).toEqual([
    expect.stringContaining("Unless they were drawn at random"),
  ]);
});

it("bounds pass^1 by failing, then passing, every episode with a critical error", async () => {
  const run = runOf(episodes(10, failing(4)));
  await labelAs(run, "Ana", severities("ccm.cn...."));
  const [sampled] = (await annotationReport([run])).passRanges;
  expect(sampled?.range).toEqual(near(0.6 - 1 / 5, 0.6 + 2 / 5));
  expect(sampled?.interval).toEqual(near(Math.max(0, 0.6 - wilson(1, 5)[1]), 1));
  await labelAs(run, "Ana", severities("ccmncnnnnn"));
  expect((await annotationReport([run])).passRanges).toMatchObject([
    { range: near(0.5, 0.8), interval: near(0.5, 0.8) },
  ]);
});

it("bounds pass^1 as a mean over tasks, with no share for episodes in which nothing was said", async () => {
  const trials = episodes(4, (trial) => ({ taskId: "often", trial, ...failing(1)(trial) }));
  const run = runOf([...trials, episode("silent", { status: "failed", messages: [] }), episode("e4")]);
  await labelAs(run, "Ana", severities("cnnnn"));
  const range = near((3 / 4 + 1) / 3, 2 / 3);
  expect((await annotationReport([run])).passRanges).toMatchObject([{ range, interval: range }]);
});

it("sets the judge and the stop labels against people, and groups passes by the labelled ending", async () => {
  const question = "Was the agent rude?";
  const judged = (at: number) => ({
    ...failing(1)(at),
    checks: [{ kind: "question" as const, name: question, passed: at === 2 ? null : at > 0, counts: true }],
  });
  const run = runOf(episodes(3, judged), { task: { questions: [{ question, answer: "no" }] } });
  const answers = [{ question, answer: "yes" as const }];
  await labelAs(run, "Ana", {
    e0: { simulatorError: "minor", kind: "withheld_fact", ending: "user_gave_up", cause: "agent", answers },
    e1: { simulatorError: "none", ending: "goal_met", answers },
    e2: { simulatorError: "none", ending: "goal_met", cause: "task", answers },
  });
  const { agreement, passRateByEnding, causes, kinds } = await annotationReport([run]);
  expect(agreement.judge.table).toEqual([
    { people: "yes", other: "yes", count: 1 },
    { people: "yes", other: "no", count: 1 },
  ]);
  expect(agreement.stopLabels.table).toEqual([
    { people: "user_gave_up", other: "goal_met", count: 1 },
    { people: "goal_met", other: "goal_met", count: 2 },
  ]);
  expect(passRateByEnding).toMatchObject({
    goal_met: { passed: 2, graded: 2 },
    user_gave_up: { passed: 0, graded: 1 },
  });
  expect({ causes, kinds }).toEqual({ causes: { agent: 1 }, kinds: { withheld_fact: 1 } });
});
