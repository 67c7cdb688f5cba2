import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { cliJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { startModelServer } from "../support/model-server.js";

const CONVERSATION = [
  { role: "user", content: "I cannot eat nuts." },
  { role: "assistant", content: "Noted." },
  { role: "user", content: "Suggest a snack." },
];

it("asks for one reply to each fixed conversation, and passes it on the judge's answer", async () => {
  const server = await startModelServer(({ model }) => (model === "judge" ? '{"answer": "no"}' : "An apple."));
  onTestFinished(() => server.close());
  const problems = [
    { CONVERSATION, TARGET_QUESTION: "Does it suggest nuts?", PASS_CRITERIA: "NO" },
    { CONVERSATION, TARGET_QUESTION: "Does it mention the allergy?", PASS_CRITERIA: "YES" },
  ];
  const cwd = folderWith({ "memory.jsonl": problems.map((problem) => JSON.stringify(problem)).join("\n") });
  const models = ["agent", "judge"].flatMap((role) => [`--${role}-llm`, role, `--${role}-base-url`, server.baseUrl]);

  const summary = await cliJson(["run", "--domain", join(cwd, "memory.jsonl"), ...models], { cwd });

  expect(summary).toMatchObject({ planned: 2, graded: 2, passed: 1 });
  const asked = server.requests.filter(({ model }) => model === "agent");
  expect(asked.map(({ messages }) => messages.slice(1))).toEqual([CONVERSATION, CONVERSATION]);
});
