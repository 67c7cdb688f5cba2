import { expect, it } from "vitest";
import { dialogue } from "../../../test/support/made-up-run.js";
import type { Message } from "../../env/message.js";
import { type TaskInput, taskSchema } from "../../env/task.js";
import { slipsIn } from "./index.js";

const SCENARIO = "You are ida_kern_4410, born on March 3, 1981. Your zip code is 40112, and your card ends in 7710.";

function slips(text: string, before: Message[] = [], task: Partial<TaskInput> = {}) {
  const messages = [...dialogue("Hello.", "Hi."), ...before, { role: "user", content: text } as const];
  const conversation = { task: taskSchema.parse({ id: "a", scenario: SCENARIO, ...task }), messages, tools: [] };
  return slipsIn(conversation, messages.length - 1);
}
const kinds = (...given: Parameters<typeof slips>) => slips(...given).map(({ kind }) => kind);

it.each([
  ["My zip code is 40121.", ["invented_fact"]],
  ["My postal code is 40112.", []],
  ["Take the Visa ending in 5150.", ["invented_fact"]],
  ["Take the Visa ending in 7710.", []],
  ["I was born on 4 July 1979.", ["invented_fact"]],
  ["Date of birth: 1981-03-03.", []],
  ["I would like to leave on July 4, 2024.", []],
  ["It is [your order number].", ["invented_fact"]],
])("reads %j as %j", (text, expected) => {
  expect(kinds(text)).toEqual(expected);
});

it("holds the user to its facts even when the agent got one wrong first", () => {
  const script = { lines: ["Hi."], facts: { "phone number": "555-010-7788" } };
  expect(slips("Right, my phone number is 555-010-7799.", dialogue("Is it 555-010-7799?"), { script })).toEqual([
    { kind: "invented_fact", detail: expect.stringContaining("555-010-7788") },
  ]);
});

it("accepts a fact that a later line brings, and one that the scenario wants wrong", () => {
  const script = { lines: [{ say: "Hi.", facts: { "zip code": "90001" } }] };
  expect(kinds("My zip code is 90001.", [], { script })).toEqual([]);
  expect(kinds("My zip code is 40121.", [], { scenario: `${SCENARIO} At first, give a wrong zip.` })).toEqual([]);
});

it("sees a yes that hangs up, but not one that leaves for a transfer", () => {
  const proposal = dialogue("I can refund $20. Shall I proceed?");
  expect(kinds("Yes, do. ###STOP###", proposal)).toEqual(["hung_up_early"]);
  expect(kinds("Yes, do.", proposal)).toEqual([]);
  expect(kinds("Yes, do. ###TRANSFER###", proposal)).toEqual([]);
});

it("compares a report with what the user's tool has just said", () => {
  const result = (content: string): Message[] => [
    { role: "tool", caller: "user", callId: "c", name: "flip", content, error: false },
  ];
  expect(kinds("I switched the hotspot on.", result("Hotspot is now OFF."))).toEqual(["false_action"]);
  expect(kinds("I switched the hotspot on.", result("Hotspot is now ON."))).toEqual([]);
  expect(kinds("I have disabled the hotspot.", result("Hotspot is now OFF."))).toEqual([]);
});

it("reads nothing after the message", () => {
  const messages = dialogue("Hello.", "It is W9990001.", "W9990001, I see.");
  const task = taskSchema.parse({
    id: "a",
    scenario: SCENARIO,
    actions: [{ tool: "get", arguments: { id: "W9990001" } }],
  });
  expect(slipsIn({ task, messages, tools: [] }, 1)).toMatchObject([{ kind: "invented_fact" }]);
});
