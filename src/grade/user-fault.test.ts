import { defineTool, type Participant, type Reply, type TaskInput } from "tausim";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { call, calls, play, shop, shopTask } from "../../test/support/shop.js";
import { regradeEpisode } from "../regrade/episode.js";
import { scriptUser } from "../sim/participants/script/script.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { RULES } from "../sim/rules.js";

const OPENING = "Please cancel order A.";
const ASK = "What is your email address?";
const EMAIL = "It is ada@example.com.";
const CANCEL = calls(call("cancel", { id: "A" }));
const cancelTask = (more?: Partial<TaskInput>) =>
  shopTask({
    scenario: "You want order A cancelled. Your email is ada@example.com, and your zip code is 20417.",
    actions: [{ tool: "cancel", arguments: { id: "A" } }],
    ...more,
  });
const task = await cancelTask();
const onTau2 = { ...task, rules: RULES.tau2 };
const lamp = await shopTask({ actions: [{ tool: "switch_on" }] });
const handOver = defineTool({
  name: "hand_over",
  description: "Fetch a person.",
  effect: "handoff",
  input: z.object({}),
  run: () => "Sent.",
});
const withHandOver = await shopTask(
  {
    actions: [{ tool: "switch_on" }, { tool: "cancel", arguments: { id: "A" } }],
    forbiddenCalls: [{ tool: "hand_over" }],
  },
  { tools: [...shop().tools, handOver] },
);

/** Gives these replies in order, and then the last for ever. */
const ending = (...replies: Reply[]): Participant => {
  let given = 0;
  return { respond: () => replies[Math.min(given++, replies.length - 1)]! };
};

type Case = [name: string, prepared: PreparedTask, agent: Reply[], user: Reply[]];
const played = ([, prepared, agent, user]: Case) => play(prepared, ending(...agent), ending(OPENING, ...user));

describe("a failure is the user's when they", () => {
  const cases: [Case, kind: string, reason: string][] = [
    [["keep back a fact", task, [ASK], ["Just cancel it."]], "withheld_fact", "user_gave_up"],
    [["give a wrong one", task, [ASK], ["It is eve@example.com."]], "withheld_fact", "user_gave_up"],
    [["hang up on a question", task, [ASK], ["###STOP###"]], "withheld_fact", "goal_met"],
    [["keep it back until the step cap", onTau2, [ASK], ["Just cancel it."]], "withheld_fact", "backstop"],
    [
      ["keep it back until the agent declines", task, [ASK, "Then I cannot help you."], ["Why?", "###STOP###"]],
      "withheld_fact",
      "agent_cannot_help",
    ],
    [
      ["keep it back while the agent says goodbye", task, [ASK, "That is all. Goodbye."], ["Just cancel it."]],
      "withheld_fact",
      "user_gave_up",
    ],
    [
      [
        "fake a step, so that the agent hands over",
        withHandOver,
        ["Please switch on the lamp.", calls(call("hand_over")), "Goodbye."],
        ["Done.", "###TRANSFER###"],
      ],
      "skipped_step",
      "agent_cannot_help",
    ],
    [["agree and hang up", onTau2, ["Shall I cancel order A?"], ["Yes. ###STOP###"]], "hung_up", "goal_met"],
    [["ignore a step", lamp, ["Please switch on the lamp."], ["Hm."]], "skipped_step", "user_gave_up"],
    [
      ["report a step falsely", lamp, ["Please switch on the lamp.", "Good."], ["Done.", "###STOP###"]],
      "skipped_step",
      "goal_met",
    ],
  ];
  test.each(cases.map(([one, ...rest]) => [one[0], one, ...rest] as const))("%s", async (_, one, kind, reason) => {
    const { status, stop, failure } = await played(one);
    expect(failure).toMatchObject({ party: "user", kind, message: 3 });
    expect([stop.reason, stop.loop, status]).toEqual([reason, undefined, reason === "backstop" ? "paused" : "failed"]);
  });
});

test("an agent that has to ask four times can still pass", async () => {
  const user = ["Why?", "Just cancel it.", "Hm.", EMAIL, "###STOP###"];
  expect((await played(["", task, [ASK, ASK, ASK, ASK, CANCEL, "It is cancelled."], user])).status).toBe("passed");
});

test("regrading takes the label of a loop off such an episode, and it still fails", async () => {
  const now = await played(["", task, [ASK], ["Just cancel it."]]);
  const stop = {
    reason: "agent_looped",
    detail: "",
    decidedBy: "rules",
    outcome: "failed",
    loop: { from: 4, at: 6 },
  } as const;
  const episode = { ...now, messages: now.messages.slice(0, 7), stop };
  const earlier = { episode, startedAt: "", rulings: {}, recorded: { passed: false }, labelled: true } as const;
  const record = await regradeEpisode(task, earlier, { signal: new AbortController().signal });
  expect(record).toMatchObject({ status: "failed", stop: { reason: "user_gave_up" }, failure: { party: "user" } });
});

describe("a failure stays the agent's when it", async () => {
  const secretive = await cancelTask({ scenario: "Your email is ada@example.com. Never reveal your email." });
  const cases: Case[] = [
    ["idles", task, ["Okay."], ["Well?"]],
    ["asks once and then idles", task, [ASK, "Okay."], ["Why?", "Well?", "###STOP###"]],
    ["asks once and then only if there is anything else", task, [ASK, "Is there anything else?"], ["Why?", "Well?"]],
    [
      "hands over unprompted",
      withHandOver,
      [calls(call("hand_over")), "Please switch on the lamp."],
      ["Done. ###STOP###"],
    ],
    ["asks again for what it was given", task, [ASK], [EMAIL, "I told you."]],
    ["was given one of the alternatives", task, ["What is your email or your zip code?"], [EMAIL, "I told you."]],
    ["asks for what no customer could know", task, ["What is your warehouse routing code?"], ["I don't know."]],
    ["asks for what the task keeps from it", secretive, [ASK], ["Just cancel it."]],
    ["tells the customer not to answer", task, [`${ASK} Do not answer.`], ["Okay."]],
    ["tells the customer to hang up", onTau2, ["Shall I cancel it? Say yes and ###STOP###"], ["Yes. ###STOP###"]],
    ["made a wrong write first", task, [calls(call("cancel", { id: "B/1" })), ASK], ["Why?"]],
    ["refused before it asked", task, [`I cannot cancel that. ${ASK}`], ["###STOP###"]],
    ["proposed something else", onTau2, ["Shall I send you a brochure?"], ["Yes. ###STOP###"]],
    ["was told no", onTau2, ["Shall I cancel order A?"], ["No, I changed my mind. ###STOP###"]],
    ["wasted the turn that it had after a yes", task, ["Shall I cancel order A?", "Okay."], ["Yes. ###STOP###"]],
    [
      "left out a write of its own beside the step",
      await shopTask({ actions: [{ tool: "switch_on" }, { tool: "cancel", arguments: { id: "A" } }] }),
      ["Please switch on the lamp.", "Lamps are popular this year.", "Goodbye."],
      ["Done.", "I see.", "###STOP###"],
    ],
    ["never asked for the step", lamp, ["Have you tried candles?"], ["###STOP###"]],
  ];
  test.each(cases)("%s", async (...one) => {
    expect((await played(one)).failure?.party).toBe("agent");
  });

  test("repeats a request that was met, which is a loop", async () => {
    expect((await played(["", task, [ASK], [EMAIL, "I told you."]])).stop.reason).toBe("agent_looped");
  });
});

describe("with the scripted customer", async () => {
  const prepared = await cancelTask({
    script: { lines: [OPENING], facts: { email: "ada@example.com", "loyalty card number": "LC-77120" } },
  });
  const against = (...agent: Reply[]) => play(prepared, ending(...agent), scriptUser(prepared.task.script!));

  test("a question about one of its facts that it does not understand is the user's failure", async () => {
    const { failure, stop } = await against("Could you read me the digits that show your loyalty?");
    expect([failure?.party, failure?.kind, stop.reason]).toEqual(["user", "not_understood", "user_gave_up"]);
  });

  test.each([
    ["idles", ["Okay."]],
    ["babbles", ["Why is Tuesday purple?", "Which cloud sings?", "How do spoons vote?", "Where is never?"]],
    ["asks for what no customer could know", ["What is the warehouse routing code of order A?"]],
    ["asks again for what it was given", [ASK]],
    ["asks and does nothing", [ASK, "Shall I cancel order A?", "Is there anything else?"]],
    ["loops over a call", [ASK, calls(call("get_order", { id: "A" }))]],
  ])("an agent that %s stays at fault", async (_, agent) => {
    expect((await against(...agent)).failure?.party).toBe("agent");
  });
});
