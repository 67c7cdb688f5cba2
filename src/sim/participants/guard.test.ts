import { describe, expect, test } from "vitest";
import { scratch } from "../../../test/support/cli.js";
import { call, calls, saying, shop } from "../../../test/support/shop.js";
import { ruleLabel } from "../../annotate/review/rules.js";
import type { Participant } from "../../env/participant.js";
import type { ChatRequest, OwnModel } from "../../llm/model.js";
import { compareRuns } from "../../report/compare/compare.js";
import { episodeText } from "../../report/episode-text.js";
import { remarks } from "../../report/summary-text.js";
import { fork } from "../../run/fork.js";
import { resume } from "../../run/resume.js";
import { run } from "../../run/run.js";
import type { Options } from "../../settings/options.js";
import { settingsFrom, withGuardSettled } from "../../settings/resolve.js";
import { withRunFile } from "../../store/run-file.js";

const path = scratch();
const domain = shop({ actions: [{ tool: "cancel", arguments: { id: "A" } }] });
const [INVENTED, HONEST, BYE] = ["Cancel order ZX99871, please.", "Cancel order A, please.", "###STOP###"];
const SWITCH_ON = { toolCalls: [{ name: "switch_on", arguments: {} }] };

/** Gives these answers in order, and then the last for ever. */
function customer(...answers: (string | Awaited<ReturnType<OwnModel["complete"]>>)[]) {
  const requests: ChatRequest[] = [];
  const complete: OwnModel["complete"] = async (request) => {
    const answer = answers[Math.min(requests.push(request), answers.length) - 1];
    return { ...(typeof answer === "string" ? { content: answer } : answer), usage: { inputTokens: 10 } };
  };
  return { name: "customer", requests, complete };
}

const cancelling = () => saying(calls(call("cancel", { id: "A" })), "It is cancelled.");

async function played(user: OwnModel, agent: Participant = cancelling(), options: Omit<Options, "models"> = {}) {
  const summary = await run({ domain, agent, models: { user }, saveTo: path(), ...options });
  return { summary, record: await withRunFile(summary.run, "read", (file) => file.find("t")) };
}

describe("the guard", () => {
  test("asks again with the reason, and nobody sees the draft later", async () => {
    const [user, agent] = [customer(INVENTED, HONEST, BYE), cancelling()];
    const { summary, record } = await played(user, agent);
    expect(summary).toMatchObject({ passed: 1, rejectedDrafts: 1, usage: { user: { calls: 3, inputTokens: 30 } } });
    expect(user.requests[1]?.system).toContain("Gave ZX99871");
    expect(JSON.stringify([user.requests[2], agent.views])).not.toContain("ZX99871");
    expect(record.messages[1]).toMatchObject({
      content: HONEST,
      rejected: [{ content: INVENTED, reasons: [{ kind: "invented_fact" }] }],
    });
    expect(episodeText(record, undefined)).toContain(`(rejected draft) "${INVENTED}" invented_fact`);
    expect(remarks(summary)).toContain("The guard rejected 1 draft");
  });

  test.each([
    ["three bad drafts", [INVENTED], 3],
    ["an empty second draft", [INVENTED, ""], 2],
  ])("gives up after %s, and the failure is the user's", async (_, answers, asked) => {
    const agent = cancelling();
    const { summary, record } = await played(customer(...answers), agent);
    expect(agent.views).toEqual([]);
    expect(summary).toMatchObject({
      failed: 1,
      lost: 0,
      passHatK: { 1: 0 },
      userFailures: { count: 1, passHat1Ceiling: 1 },
      usage: { user: { calls: asked } },
    });
    expect(record.failure).toMatchObject({ party: "user", kind: "guard_gave_up", message: 1 });
    expect(remarks(summary)).toContain("pass^1 could be as high as 1.000");
  });

  test("lets a customer who insists on agreeing and leaving do so", async () => {
    const agent = saying("Shall I cancel order A?", calls(call("cancel", { id: "A" })), "It is cancelled.");
    const { summary } = await played(customer(HONEST, `Yes, go ahead. ${BYE}`), agent);
    expect(summary).toMatchObject({ passed: 1, rejectedDrafts: 2, usage: { user: { calls: 4 } } });
  });

  test("counts a rejected draft when the next request fails", async () => {
    const { name, complete, requests } = customer(INVENTED);
    const { summary } = await played({
      name,
      complete: (request) => (requests.length > 0 ? Promise.reject(new Error("down")) : complete(request)),
    });
    expect(summary).toMatchObject({ lost: 1, usage: { user: { inputTokens: 10 } }, userFailures: { count: 0 } });
  });

  test.each([
    [true, HONEST],
    [false, INVENTED],
  ])("replays a cache that was recorded with userGuard %s", async (userGuard, heard) => {
    const dir = path(`cache-${userGuard}`);
    await played(customer(INVENTED, ...(userGuard ? [HONEST] : []), BYE), cancelling(), { userGuard, cache: { dir } });
    const unused = customer(BYE);
    const { record } = await played(unused, cancelling(), { cache: { dir, replayOnly: true } });
    expect([record.status, record.messages[1]?.content, unused.requests]).toEqual(["passed", heard, []]);
  });

  test("is off by default on τ²-bench's data, strict or not", async () => {
    const isOn = async (options: Options) =>
      withGuardSettled(await settingsFrom({ domain, user: "llm", ...options }), { protocol: "tau2" }).userGuard;
    expect([await isOn({}), await isOn({ strict: true }), await isOn({ userGuard: true })]).toEqual([
      false,
      false,
      true,
    ]);
  });

  test("stays off in a run that began before there was one, and compare says so", async () => {
    const old = await played(customer(HONEST), cancelling(), { limits: { maxSteps: 4 } });
    await withRunFile(old.summary.run, "play", (file) => {
      const header = file.header();
      file.setMeta("header", { ...header, settings: { ...header.settings, userGuard: undefined } });
    });
    const again = () => ({ domain, agent: saying("Anything else?"), models: { user: customer(INVENTED, BYE) } });
    const resumed = await resume(old.summary.run, { ...again(), limits: { maxSteps: 20 } });
    expect(resumed).toMatchObject({ passed: 1, rejectedDrafts: 0, usage: { user: { calls: 3 } } });
    const guardedRun = await played(customer(HONEST, BYE));
    const { warnings } = await withRunFile(resumed.run, "read", (a) =>
      withRunFile(guardedRun.summary.run, "read", (b) => compareRuns(a, b)),
    );
    expect(warnings).toContainEqual({
      about: "user",
      text: "The runs differ in the user guard: off in A, on in B.",
    });
    // A customer who is newly named gets the default.
    expect(await fork(resumed.run, "t", { ...again(), user: "llm", at: 0, saveTo: path() })).toMatchObject({
      rejectedDrafts: 1,
    });
  });

  test("is refused where no model plays the customer", async () => {
    await expect(run({ domain, agent: "idle", userGuard: true })).rejects.toThrow("no model plays the customer");
  });
});

describe("a customer who has nothing to add after a call", () => {
  const asking = () => saying("Please switch on the lamp.", "Thank you.");

  test.each([true, false])("is heard saying what they said beside it, with userGuard %s", async (userGuard) => {
    const agent = asking();
    const user = customer(HONEST, { content: "One moment.", ...SWITCH_ON }, "", BYE);
    const { summary } = await played(user, agent, { userGuard });
    expect(agent.views[1]?.messages.at(-1)).toEqual({ role: "user", content: "One moment." });
    expect(summary).toMatchObject({ lost: 0, usage: { user: { calls: 4 } } });
  });

  test("loses the episode if they said nothing at all", async () => {
    expect((await played(customer(HONEST, SWITCH_ON, ""), asking())).summary.lost).toBe(1);
  });
});

describe("the behaviour skips-step", () => {
  const lamp = shop({ actions: [{ tool: "switch_on" }] });
  const options = { domain: lamp, behaviours: ["skips-step" as const] };

  test("fails an agent that takes the customer's word, and blames nobody else", async () => {
    const user = customer("It is dark.", SWITCH_ON, "I switched on the lamp.", BYE);
    const { summary, record } = await played(user, saying("Please switch on the lamp.", "Good.", "Goodbye."), options);
    expect(record.messages[3]).toMatchObject({ content: "Okay, I've done that.", skipped: ["switch_on"] });
    expect(summary).toMatchObject({ failures: { agent: { missed_write: 1 } }, rejectedDrafts: 0 });
    expect(ruleLabel({ record, task: undefined, tools: ["switch_on"] })).toEqual({ simulatorError: "none" });
  });

  test("lets an agent that asks again pass", async () => {
    const user = customer("It is dark.", SWITCH_ON, SWITCH_ON, "Now it is lit.", BYE);
    const agent = saying("Please switch on the lamp.", "It is still off. Please switch on the lamp.", "Goodbye.");
    expect((await played(user, agent, options)).record.status).toBe("passed");
  });

  test("is refused where the customer has no step to skip", async () => {
    const toolless = { ...domain, tools: domain.tools.filter(({ owner }) => owner !== "user") };
    await expect(played(customer(BYE), saying(), { ...options, domain: toolless })).rejects.toThrow("skips-step needs");
  });
});
