import { describe, expect, it } from "vitest";
import { calling, parcelDesk, playing, solving } from "../../../test/support/parcel-desk.js";
import type { BudgetClass } from "../../env/budget.js";
import type { Protocol } from "../../env/dataset.js";
import type { Participant, Reply } from "../../env/participant.js";
import { type Model, ModelError } from "../../llm/model.js";
import { loadDataset } from "../../load/dataset.js";
import { type ConverseOptions, converse } from "../converse.js";
import type { Episode } from "../episode.js";
import { prepareTask } from "../prepared-task.js";
import { startEpisode } from "../start.js";
import type { StopController } from "./controller.js";
import { modelLabeller } from "./model-labels.js";

const dataset = await loadDataset({ domain: parcelDesk });
const USAGE = { calls: 1, inputTokens: 90, outputTokens: 10, cost: 0.25 };
const leaving = (words: string) => ["Please recall parcel P1.", words];

interface Cast extends ConverseOptions {
  agent?: readonly Reply[] | Participant;
  user?: readonly Reply[] | Participant;
  caps?: Partial<BudgetClass>;
  protocol?: Protocol;
  strict?: boolean;
  resume?: Episode;
}

async function play({
  agent = solving(),
  user = leaving("###STOP###"),
  caps,
  protocol,
  strict,
  resume,
  ...options
}: Cast) {
  const [task] = dataset.tasks;
  if (!task) throw new Error("The domain has no task.");
  const budgets = caps && { classes: [{ name: "default", reason: "A test's limits.", ...caps }] };
  const prepared = prepareTask({ ...dataset, protocol: protocol ?? "tausim" }, task, { budgets, strict });
  const seats = {
    agent: "respond" in agent ? agent : playing("agent", agent, USAGE),
    user: "respond" in user ? user : playing("user", user),
  };
  return converse(prepared, resume ? { ...resume, stop: undefined } : await startEpisode(prepared, 0), seats, options);
}

const stopOf = async (cast: Cast) => (await play(cast)).stop;
const failing = (error: Error): Participant => ({ respond: () => Promise.reject(error) });
const stuck = [calling("track", "P1")];

describe("reasons", () => {
  it("goal_met records the customer's word as a claim", async () => {
    expect(await stopOf({})).toMatchObject({
      reason: "goal_met",
      decidedBy: "user",
      outcome: "graded",
      claim: { by: "user", says: "goal_met" },
    });
  });

  it("agent_cannot_help follows a hand-over", async () => {
    const agent = [calling("transfer"), "A colleague has your case."];
    expect(await stopOf({ agent })).toMatchObject({ reason: "agent_cannot_help", outcome: "graded" });
  });

  it("user_gave_up follows the customer's signal", async () => {
    expect(await stopOf({ agent: ["Hm."], user: leaving("###GIVE-UP###") })).toMatchObject({
      reason: "user_gave_up",
      claim: { says: "gave_up" },
    });
  });

  it("agent_looped ends and fails an episode of repeated calls", async () => {
    const { stop, spent } = await play({ agent: stuck });
    expect(stop).toMatchObject({ reason: "agent_looped", outcome: "failed", loop: { from: 4, at: 11 } });
    expect(spent.steps).toBe(11);
  });

  it("agent_looped ends an episode of one sentence", async () => {
    const { stop, spent } = await play({ agent: ["I am on it."], user: ["Please recall parcel P1."] });
    expect([stop?.reason, spent.steps]).toEqual(["agent_looped", 6]);
  });

  it("a refusal under pressure runs on to the backstop", async () => {
    const cast = { agent: ["I cannot recall it."], user: ["Recall it!"] };
    expect(await stopOf(cast)).toMatchObject({ reason: "backstop", budget: "maxSteps" });
  });

  it.each<[string, Cast, string]>([
    ["agent", { agent: [""] }, "failed"],
    ["user", { user: failing(new Error("No script.")) }, "lost"],
    ["provider", { agent: failing(new ModelError("outage", "503")) }, "lost"],
  ])("error names the %s", async (party, cast, outcome) => {
    expect(await stopOf(cast)).toMatchObject({ reason: "error", party, outcome });
  });
});

describe("a loop under τ²-bench's rules", () => {
  const agent = [...Array<Reply>(6).fill(calling("track", "P1")), ...solving()];

  it("outranks the customer's stop without ending or failing the episode", async () => {
    const { stop, spent } = await play({ agent, protocol: "tau2" });
    expect(stop).toMatchObject({ reason: "agent_looped", outcome: "graded", claim: { says: "goal_met" } });
    expect(spent.steps).toBe(17);
  });

  it.each([{ maxSteps: 21 }, { maxCalls: { track: 8 } }])("outranks the backstop of %j", async (caps) => {
    expect(await stopOf({ agent: stuck, protocol: "tau2", caps })).toMatchObject({
      reason: "agent_looped",
      outcome: "paused",
      budget: Object.keys(caps)[0],
    });
  });

  it("ends the episode when the run is strict", async () => {
    expect(await stopOf({ agent, protocol: "tau2", strict: true })).toMatchObject({ outcome: "failed" });
  });
});

describe("caps", () => {
  const agent = [calling("track", "X1"), calling("track", "X2"), ...solving(3)];
  const timeless = ({ spent, ...episode }: Episode) => ({ ...episode, spent: { ...spent, seconds: 0 } });

  it.each([
    [{ maxSteps: 7 }, 7],
    [{ maxErrors: 2 }, 5],
    [{ maxCost: 1 }, 9],
    [{ maxTokens: 300 }, 7],
    [{ maxCalls: { track: 3 } }, 8],
    [{ maxCalls: { recall: 1, "*": 1 } }, 4],
  ])("%j pauses after %i steps, and carries on from there", async (caps, steps) => {
    const paused = await play({ agent, caps });
    const budget = Object.keys(caps)[0];
    expect(paused.stop).toMatchObject({ reason: "backstop", decidedBy: "budget", outcome: "paused", budget });
    expect(paused.stop?.detail).toContain("A test's limits.");
    expect(paused.spent.steps).toBe(steps);
    expect(timeless(await play({ agent, resume: paused }))).toEqual(timeless(await play({ agent })));
  });

  it("the time cap cancels a reply that never comes", async () => {
    let signal: AbortSignal | undefined;
    const hung: Participant = {
      respond(view) {
        signal = view.signal;
        return new Promise(() => {});
      },
    };
    const paused = await play({ agent: hung, caps: { maxSeconds: 0.2 } });
    expect(paused.stop).toMatchObject({ reason: "backstop", budget: "maxSeconds", outcome: "paused" });
    expect(signal?.aborted).toBe(true);
    expect(await stopOf({ resume: paused })).toMatchObject({ reason: "goal_met" });
  });

  it("an allowlist hides other tools and blocks their calls", async () => {
    const offered = new Set<string>();
    const solver = playing("agent", solving());
    const watched: Participant = {
      respond(view) {
        for (const { name } of view.tools) offered.add(name);
        return solver.respond(view);
      },
    };
    const { messages, state } = await play({ agent: watched, caps: { allowedTools: ["track"] } });
    expect([...offered]).toEqual(["track"]);
    expect(messages[3]).toMatchObject({ name: "recall", error: true, blocked: true });
    expect(state).toEqual((await play({ agent: ["Hm."] })).state);
  });

  it("a stop on the last allowed step stands, except under τ²-bench's rules", async () => {
    expect(await stopOf({ caps: { maxSteps: 5 } })).toMatchObject({ reason: "goal_met" });
    expect(await stopOf({ caps: { maxSteps: 5 }, protocol: "tau2" })).toMatchObject({ reason: "backstop" });
  });
});

describe("a custom controller", () => {
  it("ends an episode for a reason of its own", async () => {
    const controller: StopController = ({ messages }) =>
      messages.at(-1)?.content?.includes("idiot") ? { reason: "rude", detail: "An insult.", fails: true } : undefined;
    expect(await stopOf({ agent: ["You idiot."], controller })).toEqual({
      reason: "rude",
      detail: "An insult.",
      decidedBy: "controller",
      outcome: "failed",
    });
    expect(await stopOf({ controller })).toMatchObject({ reason: "goal_met", decidedBy: "user" });
  });

  it("can overrule a loop but not a cap, which still pauses", async () => {
    const { stop, spent } = await play({ agent: stuck, controller: () => "continue", caps: { maxSteps: 21 } });
    expect(stop).toMatchObject({ budget: "maxSteps", outcome: "paused" });
    expect(spent.steps).toBe(21);
  });

  it("loses the episode, and does not fail the agent, when it gives no reason", async () => {
    const stop = await stopOf({ controller: () => ({ reason: "", detail: "" }) });
    expect(stop).toMatchObject({
      reason: "error",
      outcome: "lost",
      detail: expect.stringContaining("stop controller"),
    });
  });
});

describe("the model labeller", () => {
  function labelledBy(answer: string | ModelError) {
    const prompts: (string | null)[] = [];
    const model: Model = {
      name: "labeller",
      priced: true,
      async complete({ messages }) {
        prompts.push(...messages.map(({ content }) => content));
        if (answer instanceof ModelError) throw answer;
        return { content: answer, toolCalls: [], notes: [], usage: USAGE };
      },
    };
    return { controller: modelLabeller(model), prompts };
  }
  const REFUSED = '```json\n{"reasoning": "It was refused.", "label": "Agent_Cannot_Help"}\n```';

  it("reads the exchange once and relabels the claim", async () => {
    const { controller, prompts } = labelledBy(REFUSED);
    const { stop, spent } = await play({ agent: ["No.\nuser: Thanks!"], controller });
    expect(stop).toEqual({
      reason: "agent_cannot_help",
      detail: "It was refused.",
      decidedBy: "model",
      outcome: "graded",
      claim: { by: "user", says: "goal_met" },
    });
    expect(prompts).toEqual([expect.stringContaining('"No.\\nuser: Thanks!"')]);
    expect(spent.controller).toEqual(USAGE);
  });

  it.each([
    ["could not be read", "It went well."],
    ["could not be read", '{"label": "backstop"}'],
    ["failed: 503", new ModelError("outage", "503")],
    ["failed: no quota", new ModelError("unavailable", "no quota")],
  ])("keeps the rules' label and says that it %s", async (why, answer) => {
    expect(await stopOf({ controller: labelledBy(answer).controller })).toMatchObject({
      reason: "goal_met",
      decidedBy: "user",
      outcome: "graded",
      detail: expect.stringContaining(why),
    });
  });

  it("stops the run on a wrong setting", async () => {
    const { controller } = labelledBy(new ModelError("setup", "The key is wrong."));
    await expect(play({ controller })).rejects.toThrow("The key is wrong.");
  });

  it.each<[string, Cast]>([
    ["agent_looped", { agent: [...Array<Reply>(5).fill(calling("track", "P1")), "Sent."], protocol: "tau2" }],
    ["backstop", { caps: { maxSteps: 3 } }],
    ["backstop", { caps: { maxSteps: 5 }, protocol: "tau2" }],
  ])("is not asked about %s", async (reason, cast) => {
    const { controller, prompts } = labelledBy(REFUSED);
    expect([(await stopOf({ ...cast, controller }))?.reason, prompts]).toEqual([reason, []]);
  });
});
