import { expect, test } from "vitest";
import { scratch } from "../../test/support/cli.js";
import { gym } from "../../test/support/gym.js";
import { recordsIn } from "../../test/support/run-records.js";
import type { Participant } from "../env/participant.js";
import { run } from "../run/run.js";
import { sameDiffProblems } from "./same-diff.js";

const path = scratch();

/** Runs a trial for each id, in which the agent cancels that booking. The key cancels B1. */
async function flagged(ids: string[]) {
  const left = [...ids];
  const agent: Participant = {
    respond: ({ messages }) =>
      messages.some(({ role }) => role === "tool")
        ? "Done."
        : { toolCalls: [{ name: "cancel", arguments: { id: left.shift() ?? "" } }] },
  };
  const domain = gym({ script: { lines: ["Cancel my class."] } });
  const summary = await run(
    { domain, agent, user: "script", numTrials: ids.length, saveTo: path() },
    { onWarning() {} },
  );
  expect(summary.graded).toBe(ids.length);
  return sameDiffProblems(await recordsIn(summary.run));
}

test("a task is flagged when every trial leaves the same wrong rows", async () => {
  expect(await flagged(["B2", "B2", "B2"])).toMatchObject([
    { task: "t", kind: "same-diff", detail: expect.stringMatching(/^All 3 trials.*\/bookings\/B2\/status/) },
  ]);
});

test.each([
  ["the diffs differ", ["B2", "B3"]],
  ["one trial leaves the right rows", ["B2", "B1", "B2"]],
  ["there is one trial", ["B2"]],
])("it is not when %s", async (_, ids) => {
  expect(await flagged(ids)).toEqual([]);
});
