import { expect, it } from "vitest";
import { loadDataset } from "../../test/support/dataset.js";
import { fileWith } from "../../test/support/folders.js";

const load = (...rows: object[]) =>
  loadDataset({ domain: fileWith("memory.jsonl", rows.map((row) => JSON.stringify(row)).join("\n")) });

const ASK = { role: "user", content: "Suggest a snack." };

it("reads each line as a one-reply task, in any letter case", async () => {
  const { name, tasks, world } = await load(
    {
      QUESTION_ID: "q1",
      AXIS: "MEMORY",
      CONVERSATION: [{ role: "user", content: "I cannot eat nuts." }, { role: "assistant", content: "Noted." }, ASK],
      TARGET_QUESTION: "Does it suggest nuts?",
      PASS_CRITERIA: "NO",
    },
    {
      conversation: [{ Role: "USER", Content: "Hi" }],
      target_question: "Polite?",
      pass_criteria: "Yes",
      facts: ["a", "b"],
    },
  );
  expect([name, world.tables, world.toolsFor("all")]).toEqual(["memory", [], []]);
  expect(tasks).toMatchObject([
    {
      id: "q1",
      family: "MEMORY",
      singleReply: true,
      history: [{ role: "user" }, { role: "agent", content: "Noted." }, ASK],
      questions: [{ question: "Does it suggest nuts?", answer: "no" }],
    },
    { id: "2", history: [{ role: "user", content: "Hi" }], questions: [{ answer: "yes", facts: "a\nb" }] },
  ]);
});

it("names the line of each bad problem", async () => {
  const good = { CONVERSATION: [ASK], TARGET_QUESTION: "Good?", PASS_CRITERIA: "YES" };
  const answered = [ASK, { role: "assistant", content: "Nuts." }];
  await expect(load(good, { ...good, PASS_CRITERIA: "maybe" }, { ...good, CONVERSATION: answered })).rejects.toThrow(
    /line 2: PASS_CRITERIA: "maybe" is not allowed[\s\S]*line 3: CONVERSATION: expected the last turn to be the user's/,
  );
});
