import { expect, it } from "vitest";
import type { Review } from "../../src/annotate/review/runs.js";
import { cliJson, TAU2 } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { recordsIn } from "../support/run-records.js";
import { materialPath } from "../support/tau2-material.js";

it.skipIf(!TAU2)("reviews the recorded conversations at the rates that the docs give", async () => {
  const cwd = folderWith();
  const review: Review = await cliJson(["review", materialPath("recorded"), "--tau2-data", materialPath("data")], {
    cwd,
  });
  const [rules] = review.automatic;
  expect(rules?.domains.map(({ domain, read, errors, critical }) => [domain, read, errors, critical])).toEqual([
    ["airline", 312, 26, 21],
    ["retail", 173, 22, 21],
    ["tau-bench", 200, 35, 20],
    ["telecom", 66, 9, 5],
    ["telecom-workflow", 47, 3, 3],
  ]);

  const gemini = review.runs.find((run) => run.includes("retail-gemini-3-flash-1"));
  const flagged = review.flagged.filter(({ run }) => run === gemini);
  expect(flagged).toMatchObject(Array(18).fill({ label: { simulatorError: "critical", kind: "hung_up_early" } }));
  // A plain pattern, so that this owes nothing to the rule.
  const plainlyHungUp = (await recordsIn(`${cwd}/${gemini}`)).filter(({ messages }) =>
    /^yes\b.*###STOP###/is.test(messages.at(-1)?.content ?? ""),
  );
  expect(plainlyHungUp.length).toBeGreaterThan(10);
  expect(flagged.map(({ episode }) => episode)).toEqual(expect.arrayContaining(plainlyHungUp.map(({ id }) => id)));
});
