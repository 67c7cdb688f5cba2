import { expect, test } from "vitest";
import { NO_USAGE } from "../base/usage.js";
import type { Hearing, Installed } from "../env/installed.js";
import { taskSchema } from "../env/task.js";
import type { ChatRequest } from "../llm/model.js";
import { rulesFor } from "../sim/rules.js";
import type { FullEvidence } from "./evidence.js";
import { heardBy } from "./hearing.js";

const task = taskSchema.parse({ id: "t", questions: [{ question: "A" }, { question: "B" }] });
const answer = (question: string, met: boolean) => ({ question, met, reasoning: "So." });

async function verdicts(answers: Hearing["answers"], strict = false) {
  const hear: Installed["hear"] = async (_, __, reply) => ({
    system: "S",
    prompt: "P",
    answers: reply ? answers : null,
  });
  const installed = { hear } as Installed;
  const requests: ChatRequest[] = [];
  const complete = async (request: ChatRequest) => {
    requests.push(request);
    return { content: "ruling", toolCalls: [], notes: [], usage: NO_USAGE };
  };
  const evidence = {
    task,
    messages: [],
    episode: { id: "e" },
    prepared: { rules: rulesFor("tau2", strict, installed) },
  };
  const outcomes = await heardBy(installed, evidence as unknown as FullEvidence, { judge: { name: "j", complete } });
  expect(requests).toMatchObject([{ system: "S", messages: [{ role: "user", content: "P" }] }]);
  return outcomes.map(({ passed }) => passed);
}

test("matches answers to questions by their words, and else by their order", async () => {
  expect(await verdicts([answer("B", false), answer("A", true)])).toEqual([true, false]);
  expect(await verdicts([answer("a", false), answer("b", true)])).toEqual([false, true]);
});

test("fails on a no to something that was not asked", async () => {
  expect(await verdicts([answer("A", true), answer("B", true), answer("C", false)])).toContain(false);
});

test("counts a missing answer as met, except with --strict", async () => {
  expect(await verdicts([answer("A", true)])).toEqual([true, true]);
  expect(await verdicts([answer("A", true)], true)).toEqual([true, null]);
});

test("leaves every question open after a reply that cannot be read", async () => {
  expect(await verdicts(null)).toEqual([null, null]);
});
