import { type Model, run } from "tausim";
import { expect, test } from "vitest";
import { scratch } from "../../../../test/support/cli.js";
import { recordsIn } from "../../../../test/support/run-records.js";
import { shop } from "../../../../test/support/shop.js";

const path = scratch();
const domain = shop({
  script: { lines: ["Cancel A."], facts: { email: "ada@example.com" }, goals: ["cancel order A"] },
});

/** The customer's answer to one message, in each of two trials, and what the reader was asked. */
async function hearing(message: string, answer: object | string) {
  const prompts: string[] = [];
  const reader: Model = {
    name: "reader",
    async complete({ messages }) {
      prompts.push(messages[0]!.content!);
      return { content: typeof answer === "string" ? answer : JSON.stringify(answer) };
    },
  };
  const agent = { respond: () => message };
  const summary = await run({
    domain,
    agent,
    models: { reader },
    numTrials: 2,
    maxConcurrency: 1,
    limits: { maxSteps: 3 },
    saveTo: path(),
  });
  const [first, second] = (await recordsIn(summary.run)).map(({ messages }) => messages.at(-1)!);
  expect(second!.content).toBe(first!.content);
  return { ...first!, prompts, summary };
}

test("a model reads any language, once for each message, and never sees a fact's value", async () => {
  const { content, prompts, summary } = await hearing("¿Cuál es su correo?", {
    english: "What is your email?",
    facts: ["email"],
  });
  expect(content).toBe("My email is ada@example.com.");
  expect(prompts).toEqual([JSON.stringify({ facts: ["email"], message: "¿Cuál es su correo?" })]);
  expect(summary.usage.user.calls).toBe(1);
});

test("the goals still decide", async () => {
  const reading = (english: string) => ({ english, proposal: "action" });
  expect((await hearing("¿Lo anulo?", reading("I will cancel the order."))).content).toBe("Yes, please go ahead.");
  expect((await hearing("¿Lo cambio?", reading("I will exchange the item."))).content).toMatch(/^No,/);
});

test("nothing that it invents is said", async () => {
  const invented = {
    english: "Which PIN?",
    facts: ["PIN is 4471"],
    unknown: ["pin 4471"],
    options: [{ said: "cancel 4471" }, { said: "keep" }],
  };
  expect((await hearing("¿Qué PIN?", invented)).content).not.toContain("4471");
});

test("an unusable answer leaves the patterns' reading", async () => {
  expect(await hearing("What is your email?", "I think they want something.")).toMatchObject({
    content: "My email is ada@example.com.",
    notes: [expect.stringContaining("unusable")],
  });
});

test("it is refused where no script would use it", async () => {
  const models = { reader: { model: "m" } };
  await expect(run({ domain, agent: "idle", models, saveTo: path() })).rejects.toThrow(
    "--reader-llm reads for a script",
  );
});
