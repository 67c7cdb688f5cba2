import { existsSync, readFileSync } from "node:fs";
import type { Participant, TaskInput } from "tausim";
import { expect, it } from "vitest";
import { scratch } from "../../test/support/cli.js";
import { fileWith } from "../../test/support/folders.js";
import { obedient, obey, ordering } from "../../test/support/order-desk.js";
import { shop } from "../../test/support/shop.js";
import { type GateOptions, gate } from "./gate.js";

const path = scratch();
const CANCEL = ordering("t", "cancel A");

/** Does nothing in trials 0 and 1. */
const flaky: Participant = { respond: (view) => (/t[01]$/.test(view.episodeId) ? "Done." : obey(view)) };

async function ruling(task: Partial<TaskInput>, options: Partial<GateOptions> = {}) {
  const all = { domain: shop(), tasks: [{ ...CANCEL, ...task }], agent: flaky, saveTo: path(), ...options };
  const { passed, scenarios, fixed } = (await gate(all, { onWarning() {} })).gate;
  return { passed, fixed, ...scenarios[0]! };
}

const baselineOf = (known: object[], more = {}) =>
  fileWith("known.json", JSON.stringify({ format: 1, domain: "shop", known, ...more }));

it.each([
  [{}, false, 1],
  [{ requiredRates: { state: 0.7 } }, false, 0.7],
  [{ requiredRates: { state: 4 / 6 } }, true, 4 / 6],
  [{ requiredRates: { output: 0 } }, false, 1],
  [{ advisory: ["state" as const] }, true, null],
])("rules on 4 of 6 under %j", async (task, passed, required) => {
  const ruled = await ruling(task, { numTrials: 6 });
  const interval = [expect.closeTo(0.3), expect.closeTo(0.903)];
  expect(ruled.checks[0]).toMatchObject({ kind: "state", count: 4, of: 6, interval, required, met: passed });
  expect([ruled.passed, ruled.failures]).toEqual([
    passed,
    passed ? [] : [expect.objectContaining({ episode: "t-t0" })],
  ]);
});

it("does not let a known conduct rule hide another", async () => {
  const rules = ["old", "new"].map((name) => ({ name, check: () => [{ message: 2, detail: "Found." }] }));
  const baseline = baselineOf([{ task: "t", check: "conduct:\u00a0old " }]);
  const under = (count: number) => shop({}, { conduct: { rules: rules.slice(0, count) } });
  expect(await ruling({}, { domain: under(1), agent: obedient, baseline })).toMatchObject({ passed: true });
  expect(await ruling({}, { domain: under(2), agent: obedient, baseline })).toMatchObject({
    passed: false,
    failures: [{ known: true }, { check: "conduct: new", known: false }],
  });
});

it.each([
  ["lost", { script: { lines: ["broken now"] } }, { respond: () => ({ toolCalls: [{ name: "broken" }] }) }],
  ["ungraded", { questions: [{ question: "Is it polite?" }] }, obedient],
])("blocks on a trial that is %s, whatever the baseline, and keeps the task's entries", async (_, task, agent) => {
  const known = [{ task: "t", check: "state: final state" }];
  const [baseline, junit] = [baselineOf(known), path("gate.xml")];
  const ruled = await ruling(task, { agent, baseline, updateBaseline: true, junit });
  expect(ruled).toMatchObject({ passed: false, status: "undecided", fixed: [] });
  expect(JSON.parse(readFileSync(baseline, "utf8")).known).toEqual(known);
  expect(readFileSync(junit, "utf8")).toMatch(/errors="1"[\s\S]*t-t0 is (lost|ungraded): /);
});

it("updates only the entries of the tasks that it played, and keeps their notes", async () => {
  const kept = [
    { task: "other", check: "conduct: privacy" },
    { task: "t", check: "state: final state", note: "Agreed with support." },
  ];
  const gone = { task: "t", check: "ending: agent_looped" };
  const baseline = baselineOf([gone, ...kept]);
  const ruled = await ruling({ outputs: [{ type: "id", value: "A1" }] }, { baseline, updateBaseline: true });
  expect(ruled).toMatchObject({ passed: true, status: "known", fixed: [gone] });
  const added = { task: "t", check: 'output: says "A1"' };
  expect(JSON.parse(readFileSync(baseline, "utf8")).known).toEqual([kept[0], added, kept[1]]);
});

it.each([
  [{ domain: "retail" }, "these failures are of retail, not shop"],
  [{ format: 2 }, "Upgrade tausim."],
  [{ known: [{ task: "t", chek: "x" }] }, 'Did you mean "check"?'],
])("refuses a baseline with %j", async (fields, message) => {
  await expect(ruling({}, { baseline: baselineOf([], fields) })).rejects.toThrow(message);
});

it.each<[string, Partial<GateOptions>]>([
  ["use `tausim explore`", { models: { user: { model: "m" } } }],
  ["without the answer key", { agent: "oracle" }],
  ["Add --baseline FILE.", { updateBaseline: true }],
  ["typo.json: no such baseline", { baseline: "typo.json" }],
  ["needs a file of its own", { baseline: "known.json", junit: "./known.json" }],
  ['unknown split "gate"', { tasks: undefined }],
])("refuses with %j before it plays anything", async (message, options) => {
  const saveTo = path();
  await expect(ruling({}, { ...options, saveTo })).rejects.toThrow(message);
  expect(existsSync(saveTo)).toBe(false);
});

it("neither passes nor writes a baseline when it is interrupted", async () => {
  const baseline = path("interrupted.json");
  const options = { domain: shop(), tasks: [CANCEL], agent: obedient, saveTo: path(), baseline, updateBaseline: true };
  const summary = await gate(options, { signal: AbortSignal.abort() });
  expect([summary.gate.passed, existsSync(baseline)]).toEqual([false, false]);
});
