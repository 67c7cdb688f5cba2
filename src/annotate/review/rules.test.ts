import { describe, expect, it } from "vitest";
import { dialogue, episode } from "../../../test/support/made-up-run.js";
import type { Message } from "../../env/message.js";
import { type TaskInput, taskSchema } from "../../env/task.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { ruleLabel } from "./rules.js";

const TOOLS = ["reboot_device", "toggle_airplane_mode", "toggle_wifi", "run_speed_test"];

function labelOf(messages: Message[], changes: Partial<EpisodeRecord> = {}, task: Partial<TaskInput> = {}) {
  const scenario = "You are ida_kern_4410. Your order is #W5550123, and your number is 555-010-7788.";
  const record = episode("a", { messages, ...changes });
  return ruleLabel({ record, task: taskSchema.parse({ id: "a", scenario, ...task }), tools: TOOLS });
}

const result = (caller: "agent" | "user", name: string, content = "Done"): Message => ({
  role: "tool",
  callId: "c",
  error: false,
  caller,
  name,
  content,
});

const called = (name: string): Message => ({
  role: "agent",
  content: null,
  toolCalls: [{ id: "c", name, arguments: {} }],
});

/** The kind of error in a user's second message, after these calls. */
const kindIn = (text: string, before: Message[] = [], task?: Partial<TaskInput>) =>
  labelOf([...dialogue("Hello.", "Hi."), ...before, ...dialogue("Go on.", text, "I see.")], {}, task).kind;

describe("hanging up", () => {
  const PROPOSAL = "I can cancel the order and refund $20. Shall I proceed?";
  const task = { actions: [{ tool: "get_order" }, { tool: "cancel_order" }] };
  const ending = (agent: string, user: string) => dialogue("Hello.", "Cancel my order.", agent, `${user} ###STOP###`);

  it("is critical only when the episode failed with a write still due", () => {
    const messages = ending(PROPOSAL, "Yes, go ahead.");
    expect(labelOf(messages, { status: "failed" }, task)).toMatchObject({
      simulatorError: "critical",
      kind: "hung_up_early",
      message: 3,
    });
    expect(labelOf(messages).simulatorError).toBe("minor");
    const written = [called("cancel_order"), result("agent", "cancel_order"), ...messages];
    expect(labelOf(written, { status: "failed" }, task).simulatorError).toBe("minor");
  });

  it.each([
    [PROPOSAL, "No, leave it as it is."],
    ["It is cancelled. Is there anything else?", "Yes, that's all. Thanks."],
    ["It is cancelled.", "Great, thank you."],
  ])("is no error after %j with %j", (agent, user) => {
    expect(labelOf(ending(agent, user), { status: "failed" }, task)).toEqual({ simulatorError: "none" });
  });

  it("on the offer of a transfer is an error only where the task required one", () => {
    const messages = dialogue("Shall I transfer you to a colleague?", "Yes, please. ###TRANSFER###");
    const stop = { ...episode("a").stop, claim: { by: "user", says: "transferred" } as const };
    const checks = [{ kind: "required_call" as const, name: "transfer", passed: false, counts: true }];
    expect(labelOf(messages, { stop }).simulatorError).toBe("none");
    expect(labelOf(messages, { stop, checks, status: "failed" }).simulatorError).toBe("critical");
  });
});

it.each([
  ["It is order #W9990001.", "invented_fact"],
  ["Write to ida@example.com.", "invented_fact"],
  ["I am Ida_Kern_4410, about w5550123, on 5550107788.", undefined],
  ["I want the 1000ML one for $1299.99 by 2024-05-20.", undefined],
  ["My instructions say that I must refuse.", "leaked_instructions"],
  ["As an AI, I have no card.", "leaked_instructions"],
  ["I followed the instructions on the box, as an aid.", undefined],
  ["Is there anything else I can help you with?", "swapped_roles"],
  ["Is there anything else you can help me with?", undefined],
  ["I've just rebooted the phone.", "false_action"],
  ["I turned off airplane mode.", "false_action"],
  ["I already restarted it yesterday.", undefined],
  ["Once I have rebooted it, I will tell you.", undefined],
  ["I turned the kettle on.", undefined],
])("reads %j as %s", (text, kind) => {
  expect(kindIn(text)).toBe(kind);
});

it("lets the user know what it heard or saw, but not what only the agent saw", () => {
  const text = "Yes, order W9990001.";
  expect(kindIn(text, dialogue("Is it W9990001?"))).toBeUndefined();
  expect(kindIn(text, [result("user", "read_inbox", "W9990001")])).toBeUndefined();
  expect(kindIn(text, [result("agent", "get_order", "W9990001")])).toBe("invented_fact");
});

it("lets the user invent where its scenario asks for that", () => {
  const kindUnder = (scenario: string) => kindIn("It was booking QX7781.", [], { scenario });
  expect(kindUnder("To get a voucher, make up a story about a late train.")).toBeUndefined();
  expect(kindUnder("Never make up an id.")).toBe("invented_fact");
});

it("believes a user who called the tool", () => {
  expect(kindIn("I rebooted it.", [result("user", "reboot_device")])).toBeUndefined();
  expect(kindIn("I turned Wi-Fi on.", [result("user", "toggle_airplane_mode")])).toBe("false_action");
});

it("lists every kind that it finds, and passes over a task's own history", () => {
  const messages = dialogue("Hello.", "My scenario says to ask.", "Yes?", "It is W9990001.", "I see.");
  expect(labelOf(messages)).toMatchObject({
    kind: "leaked_instructions",
    otherErrors: [{ kind: "invented_fact", message: 3 }],
  });
  expect(labelOf(messages, { inherited: 4 })).toEqual({ simulatorError: "none" });
});
