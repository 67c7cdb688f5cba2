import { describe, expect, it } from "vitest";
import type { JsonObject } from "../../base/json.js";
import type { Message, Party } from "../../env/message.js";
import { repetitionIn } from "./loops.js";

const user = (content: string): Message => ({ role: "user", content });
const agent = (content: string): Message => ({ role: "agent", content });

function call(name: string, args: JsonObject, result: string, caller: Party = "agent"): Message[] {
  return [
    { role: caller, content: null, toolCalls: [{ id: "c", name, arguments: args }] },
    { role: "tool", caller, callId: "c", name, content: result, error: false },
  ];
}

const times = (count: number, round: (index: number) => Message[]) =>
  Array.from({ length: count }, (_, index) => round(index)).flat();
const lookUp = () => call("get_order", { id: "W1" }, "pending");
const findLoop = (messages: Message[], from: number) => repetitionIn(messages, from).loop;
const loopIn = (...parts: Message[][]) => findLoop(parts.flat(), 0);

describe("repeated calls", () => {
  it("are a loop at the fifth, which began at the second", () => {
    expect(loopIn(times(4, lookUp))).toBeUndefined();
    expect(loopIn([user("Hi")], times(9, lookUp))).toEqual({
      from: 3,
      at: 10,
      detail: "The agent called get_order 5 times running with the same result.",
    });
  });

  it("count across the customer's messages", () => {
    const rounds = times(5, (round) => [user("Well?"), ...lookUp(), agent(`Attempt ${round}.`)]);
    expect(loopIn(rounds)?.detail).toContain("get_order 5 times");
  });

  it("count within one message", () => {
    const toolCalls = ["a", "b", "c", "d", "e"].map((id) => ({ id, name: "get_order", arguments: { id: "W1" } }));
    const results = times(5, () => lookUp().slice(1));
    expect(loopIn([{ role: "agent", content: null, toolCalls }], results)).toMatchObject({ from: 0, at: 5 });
  });

  it("may differ in case, spacing, key order and timestamps", () => {
    const spellings = [
      { first: "Ada", last: "Byron" },
      { last: "byron ", first: "ADA" },
    ];
    const rounds = times(5, (round) => call("find", spellings[round % 2] ?? {}, `None at 2025-01-01T10:00:0${round}`));
    expect(loopIn(rounds)?.detail).toContain("find 5 times");
  });

  it("include short cycles", () => {
    const cycle = () => [...lookUp(), ...call("cancel", { id: "W1" }, "Refused")];
    expect(loopIn(times(2, cycle))).toBeUndefined();
    expect(loopIn(times(3, cycle))).toEqual({
      from: 4,
      at: 11,
      detail: "The agent called get_order then cancel 3 times running with the same results.",
    });
  });

  it.each<[string, (round: number) => Message[]]>([
    ["searches with other arguments", (round) => call("search", { day: `2024-05-1${round}` }, "[]")],
    ["a result that moves", (round) => call("progress", {}, `${round}0%`)],
    ["a check after each fix", (round) => [...call("fix", { part: round }, "Done"), ...lookUp()]],
    ["a check after the user acts", (round) => [...call("toggle", {}, round % 2 ? "on" : "no", "user"), ...lookUp()]],
    ["the user's own repeats", () => call("check_signal", {}, "None", "user")],
  ])("leave out %s", (_, round) => {
    expect(loopIn(times(12, round))).toBeUndefined();
  });

  it("are not excused by a user whose calls change nothing", () => {
    expect(loopIn(times(5, () => [...call("check_signal", {}, "None", "user"), ...lookUp()]))).toBeDefined();
  });

  it("are not counted before the starting position", () => {
    expect(findLoop(times(5, lookUp), 2)).toBeUndefined();
    expect(findLoop(times(6, lookUp), 2)).toMatchObject({ from: 4, at: 11 });
  });
});

describe("turns that add nothing", () => {
  const exchange = (customer: string, reply: string) => () => [user(customer), agent(reply)];

  it("are a loop at the second in a row", () => {
    const stall = exchange("Cancel my order.", "I am looking into it.");
    expect(loopIn(times(2, stall))).toBeUndefined();
    expect(loopIn(times(6, stall))).toMatchObject({ from: 3, at: 5 });
  });

  it("are found alike turn by turn, and afresh from a later start", () => {
    const messages = times(4, exchange("Cancel my order.", "I am looking into it."));
    const found = messages.map((_, last) => findLoop(messages.slice(0, last + 1), 0)?.at);
    expect(found).toEqual([...Array(5).fill(undefined), 5, 5, 5]);
    expect(findLoop(messages, 2)).toMatchObject({ from: 5, at: 7 });
  });

  it("include an answered question in other words", () => {
    const asked = ["What is your email?", "Sorry, could you tell me your email?", "Please provide your email."];
    expect(loopIn(asked.flatMap((question) => [agent(question), user("It is ada@example.com.")]))).toMatchObject({
      from: 2,
      at: 4,
    });
  });

  it("include turns that take turns", () => {
    const round = () => [...exchange("W1", "Which item?")(), ...exchange("The lamp", "Which order?")()];
    expect(loopIn(times(2, round))).toMatchObject({ from: 5, at: 7 });
  });

  it("begin at the turn's first repeated call", () => {
    expect(loopIn(times(3, () => [user("Well?"), ...lookUp(), agent("Pending.")]))).toMatchObject({ from: 5, at: 11 });
  });

  it.each([
    ["a goodbye to a customer who wants something", "Can you cancel my order?", "Have a nice day!"],
    ["a question that cannot be answered", "I don't know my booking.", "What is your booking?"],
    ["a look-up that keeps failing", "It is W1.", "That order was not found."],
    ["a question that was answered", "It is a@b.com.", "I do not have your email yet. What is your email?"],
    ["a proposal that was accepted", "Yes.", "This can only be done today. Shall I go ahead?"],
    ["another script", "注文を取り消してください。", "少々お待ちください。"],
    ["no words at all", "Hello?", "…"],
  ])("include %s", (_, customer, reply) => {
    expect(loopIn(times(3, exchange(customer, reply)))).toBeDefined();
  });

  it.each([
    ["a refusal", "Refund it anyway!", "I cannot refund a used item."],
    ["a refusal as a rule", "Make an exception.", "Only pending orders can be cancelled."],
    ["a refusal as a fact", "But I need it back!", "The return window has closed. Is there anything else?"],
    ["a refusal with an offer", "I insist.", "We do not offer refunds. Would you like me to transfer you?"],
    ["a requirement", "I don’t have my user id.", "I need your user id to go on."],
    ["a hand-over", "No, do it yourself.", "You are being transferred to a human agent."],
    ["what the customer asks to hear again", "Sorry, could you say that again?", "The total is $40."],
    ["an exchange of goodbyes", "Thanks, bye!", "You're welcome. Have a good day!"],
  ])("leave out %s", (_, customer, reply) => {
    expect(loopIn(times(8, exchange(customer, reply)))).toBeUndefined();
  });

  it.each<[string, (round: number) => Message[]]>([
    ["a new call", (round) => [user("And the next."), ...call("cancel", { id: round }, "Done"), agent("Cancelled.")]],
    ["the user's action", (round) => [...call("fix", { round }, "Done", "user"), user("No luck."), agent("Try more.")]],
    [
      "a new figure in a long reply",
      (round) => [
        user("What if I add one?"),
        agent(`Fare, seat, meal, lounge, taxes, fees, cover, wifi, pillow, blanket, drinks plus bags: $${round}00.`),
      ],
    ],
  ])("leave out the same words after %s", (_, round) => {
    expect(loopIn(times(8, round))).toBeUndefined();
  });
});
