import { describe, expect, onTestFinished, test } from "vitest";
import { resume, run } from "../../src/index.js";
import { scratch } from "../support/cli.js";
import { type RawReply, startModelServer } from "../support/model-server.js";
import { calling, parcelDesk, playing } from "../support/parcel-desk.js";
import { timelessRecordsIn } from "../support/run-records.js";

const path = scratch();

const task = {
  id: "recall",
  scenario: "You want parcel P1 back.",
  actions: [{ tool: "recall", arguments: { id: "P1" } }],
  questions: [{ question: "Was the agent polite?" }, { question: "Was the agent brief?" }],
};
// Neither reply is a clear yes, so the judge is asked about both writes, after the two questions.
const parts = {
  domain: {
    ...parcelDesk,
    tools: parcelDesk.tools.map((tool) => ({ ...tool, needsConfirmation: tool.name === "recall" })),
  },
  agent: playing("agent", [
    ...["I will recall parcel P1. Shall I proceed?", calling("recall", "P1")],
    ...["I will recall parcel P1 once more. Shall I proceed?", calling("recall", "P1"), "Done."],
  ]),
  user: playing("user", ["Where is P1?", "It is a heavy box.", "It is a blue box.", "###STOP###"]),
};

/** Plays and resumes, with a judge whose request number `failing` goes wrong. */
async function judged(failing?: number, failure?: RawReply) {
  const { baseUrl, requests, close } = await startModelServer(() =>
    failure && requests.length === failing ? failure : '{"answer": "yes", "violation": false}',
  );
  onTestFinished(close);
  const first = await run({ ...parts, tasks: [task], models: { judge: { model: "j", baseUrl } }, saveTo: path() });
  await resume(first.run, parts);
  return { first, asked: requests.length, records: await timelessRecordsIn(first.run) };
}

describe.each([
  ["fails once", { status: 400 }, { ungraded: 1, lost: 0 }],
  ["runs out of quota", { status: 402 }, { pending: 1, interrupted: expect.stringContaining("quota") }],
])("when the judge %s, resume asks only for what is missing", (_, failure, meanwhile) => {
  test.each([1, 2, 3, 4])("at request %i", async (failing) => {
    const undisturbed = await judged();
    expect(undisturbed).toMatchObject({ asked: 4, records: [{ status: "passed", judgeUsage: { calls: 4 } }] });
    const disturbed = await judged(failing, failure);
    expect(disturbed).toMatchObject({ first: meanwhile, asked: 5 });
    expect(disturbed.records).toEqual(undisturbed.records);
  });
});
