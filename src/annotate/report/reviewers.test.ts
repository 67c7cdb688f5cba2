import { expect, it } from "vitest";
import { dialogue, episode, episodes, labelAs, runOf } from "../../../test/support/made-up-run.js";
import { wilson } from "../../stats/intervals.js";
import { withRunFile } from "../../store/run-file.js";
import { drawSample, saveStrata, strataOf } from "../sample.js";
import type { Severity } from "../vocabulary.js";
import { annotationReport } from "./report.js";
import { reportText } from "./text.js";

const upTo = (count: number) => Array.from({ length: count }, (_, at) => at);
const labels = (places: number[], severityAt: (at: number) => Severity) =>
  Object.fromEntries(places.map((at) => [`e${at}`, { simulatorError: severityAt(at) }]));
/** A fifth have an error, and half of those are critical. */
const truth = (at: number): Severity => (at % 10 === 0 ? "critical" : at % 5 === 0 ? "minor" : "none");
const everyThird = upTo(300).filter((at) => at % 3 === 0);

async function reviewed(byPeople = everyThird, byModel = upTo(300), user = "a") {
  const run = runOf(episodes(300), { user });
  await labelAs(run, "Ana", labels(byPeople, truth));
  await labelAs(run, "big", labels(byModel, truth), "model");
  return run;
}
const combinedIn = async (...runs: string[]) => (await annotationReport(runs)).automatic[0]?.combined;

it("gives precision and recall over what both labelled, for any error and for critical ones", async () => {
  const run = runOf(episodes(8));
  const inTurn = (...said: Severity[]) => labels(upTo(said.length), (at) => said[at] ?? "none");
  await labelAs(run, "Ana", inTurn("critical", "critical", "minor", "minor", "none", "none", "critical"));
  await labelAs(run, "rules", inTurn("minor", "minor", "minor", "none", "minor", "minor"), "rule");
  const report = await annotationReport([run]);
  expect(report.automatic[0]?.againstPeople).toMatchObject({
    errors: {
      precision: { count: 3, of: 5, rate: 0.6, interval: wilson(3, 5) },
      recall: { count: 3, of: 4, rate: 0.75, interval: wilson(3, 4) },
    },
    critical: { precision: { of: 0, rate: null }, recall: { count: 0, of: 2, rate: 0 } },
  });
  expect(reportText(report)).toMatch(/Any error +3 of 5, 60% \(.*\) +3 of 4, 75% .*\nCritical +0 of 0 +0 of 2, 0%/);
});

it("narrows people's interval with a good reviewer, and leaves it with one that flags everything", async () => {
  const run = await reviewed();
  await labelAs(
    run,
    "rules",
    labels(upTo(300), () => "critical"),
    "rule",
  );
  const report = await annotationReport([run]);
  const [good, bad] = report.automatic.map(({ combined }) => combined);
  expect(good).toMatchObject({
    conversations: 300,
    read: 100,
    errorRate: { rate: expect.closeTo(0.2, 2), effectiveSize: expect.toSatisfy((size) => size > 200 && size < 300) },
    criticalRate: { rate: expect.closeTo(0.1, 2) },
  });
  expect(bad).toMatchObject({
    errorRate: { interval: report.errorRate.interval.map((end) => expect.closeTo(end, 9)) },
  });
  expect(reportText(report)).toMatch(/Combined with people's labels.*\n.*\nshop +a +100 of 300 +(19|20)/);
});

it.each([
  ["the reviewer left some out", everyThird, upTo(290), "left 10 conversations"],
  ["people read none", [], upTo(300), "People have read none"],
  [
    "people read what was flagged",
    upTo(300).filter((at) => at % 5 === 0),
    upTo(300),
    "60 of 60 conversations have an error",
  ],
  ["people read from the top", upTo(50), upTo(300), "50 of 50 conversations are from the first half"],
])("gives no combined rate when %s", async (_, byPeople, byModel, reason) => {
  const combined = await combinedIn(await reviewed(byPeople, byModel));
  expect(combined).toMatchObject({ whyNot: expect.stringContaining(reason) });
  expect(combined).not.toHaveProperty("errorRate");
});

it("asks no label of a conversation in which the user said nothing", async () => {
  const run = runOf([...episodes(2), episode("alone", { messages: dialogue("Hello.") })]);
  await labelAs(run, "Ana", labels([0], truth));
  await labelAs(run, "rules", labels([0, 1], truth), "rule");
  expect(await combinedIn(run)).toMatchObject({ conversations: 3, read: 1 });
});

it("weighs runs by their size, and keeps the groups that are complete when another is not", async () => {
  const [large, small] = [await reviewed(), runOf(episodes(100), { user: "b" })];
  await labelAs(
    small,
    "Ana",
    labels(upTo(100), () => "minor"),
  );
  expect(await combinedIn(large, small)).toMatchObject({
    whyNot: expect.stringContaining(`has not labelled ${small}`),
    groups: [{ user: "a", read: 100 }, { whyNot: expect.any(String) }],
  });
  await labelAs(
    small,
    "big",
    labels(upTo(100), () => "none"),
    "model",
  );
  expect(await combinedIn(large, small)).toMatchObject({ errorRate: { rate: expect.closeTo(160 / 400, 2) } });
});

it("weighs a stratified sample in recall, in the combined rate and for a model that read only the sample", async () => {
  const run = runOf(episodes(100, (at) => ({ status: at < 20 ? "failed" : "passed" })));
  const drawn = await withRunFile(run, "label", (file) => {
    const strata = strataOf(file, "verdict");
    saveStrata(file, "verdict", strata);
    return drawSample([{ runId: "", strata }], { sample: 20, seed: 1 }).map(({ episode }) => Number(episode.slice(1)));
  });
  const said = (at: number) => (at < 20 ? "critical" : "none");
  await labelAs(run, "rules", labels(upTo(100), said), "rule");
  await labelAs(
    run,
    "Ana",
    labels(
      drawn.filter((at) => at < 20),
      said,
    ),
  );
  expect(await combinedIn(run)).toMatchObject({ whyNot: expect.stringContaining("80 conversations in strata") });

  await labelAs(
    run,
    "Ana",
    labels(drawn, (at) => (at < 20 ? "critical" : "minor")),
  );
  await labelAs(run, "sampler", labels(drawn, said), "model");
  const { automatic } = await annotationReport([run]);
  const fifth = { rate: expect.closeTo(0.2, 9) };
  expect(automatic.find(({ source }) => source === "model")).toMatchObject({ weighted: true, criticalRate: fifth });
  expect(automatic.find(({ source }) => source === "rule")).toMatchObject({
    weighted: false,
    againstPeople: { errors: { recall: { count: 10, of: 20, ...fifth } } },
    combined: { criticalRate: fifth },
  });
});
