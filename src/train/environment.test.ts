import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  createEnvironment,
  defineTool,
  type EnvironmentOptions,
  type EpisodeAction,
  type EpisodeState,
  type Participant,
  run,
  type TaskInput,
} from "tausim";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { fileWith, folderWith } from "../../test/support/folders.js";
import { startModelServer } from "../../test/support/model-server.js";
import { CANCEL_A, calling, customer } from "../../test/support/served-shop.js";
import { call, calls, saying, shop } from "../../test/support/shop.js";
import { withRunFile } from "../store/run-file.js";

async function open(options: Partial<EnvironmentOptions> = {}, task: Partial<TaskInput> = {}) {
  const user = options.seat === "user" || options.mode || options.models?.user ? undefined : customer;
  const all = { domain: shop({ ...CANCEL_A, ...task }), user, saveTo: false, ...options } as const;
  const environment = await createEnvironment(all, { onWarning() {} });
  onTestFinished(() => environment.close());
  return environment;
}

const started = async (...args: Parameters<typeof open>) => (await open(...args)).reset();
const recordsIn = (path: string) => withRunFile(path, "read", (file) => [...file.records()]);
const newPath = () => join(folderWith(), "served.sqlite");
const cancelA = calling("cancel", { id: "A" });

it.each([
  [undefined, [0, 0, 0, 1]],
  ["progress", [0, 0.5, 0.25, 1]],
] as const)(
  "rewards idling, half the work, that with harm, and a pass, at the end only: %s",
  async (reward, expected) => {
    const environment = await open(
      { reward },
      { actions: ["A", "B/1"].map((id) => ({ tool: "cancel", arguments: { id } })) },
    );
    const rewards = [];
    for (const more of [undefined, [], [calling("place", { items: ["pen"] })], [calling("cancel", { id: "B/1" })]]) {
      const episode = await environment.reset();
      for (const action of more ? [cancelA, ...more] : []) expect((await episode.step(action)).reward).toBe(0);
      rewards.push((await episode.step("Done.")).reward);
    }
    expect(rewards).toEqual(expected);
  },
);

it("runs a call once for the rollouts of a task and their grading, unless its tool is async", async () => {
  const runs = { plain: 0, waiting: 0 };
  const tool = { description: "Counts.", effect: "read", input: z.strictObject({}) } as const;
  const tools = [
    defineTool({ ...tool, name: "plain", run: () => ++runs.plain }),
    defineTool({ ...tool, name: "waiting", effect: "none", run: async () => ++runs.waiting }),
  ];
  const environment = await open({ domain: shop({}, { tools }) });
  for (const episode of [await environment.reset(), await environment.reset()])
    for (const action of [calling("plain"), calling("waiting"), "Done."]) await episode.step(action);
  expect(runs).toEqual({ plain: 1, waiting: 2 });
});

describe("an episode", () => {
  it("is played in the agent's seat to its reward", async () => {
    const episode = await started();
    expect(episode.state).toMatchObject({ step: 0, reward: 0, status: "live", terminated: false, stopReason: null });
    expect(episode.state.observation.tools.map((tool) => tool.function.name)).toEqual([
      "get_order",
      "cancel",
      "place",
      "broken",
    ]);
    const { observation } = await episode.step(cancelA);
    expect(observation.messages.slice(2)).toEqual([
      { role: "user", content: "Please cancel A." },
      {
        role: "assistant",
        content: null,
        tool_calls: [{ id: "c00002000", type: "function", function: { name: "cancel", arguments: '{"id":"A"}' } }],
      },
      { role: "tool", tool_call_id: "c00002000", content: '{"id":"A","status":"cancelled"}' },
    ]);
    const end = await episode.step("Done.");
    expect(end).toMatchObject({ step: 2, reward: 1, terminated: true, truncated: false, stopReason: "goal_met" });
    await expect(episode.step("More?")).rejects.toThrow("the episode is over");
  });

  it("is played in the user's seat, without sight of the agent's calls", async () => {
    const agent = saying(calls(call("cancel", { id: "A" })), "It is cancelled.");
    const episode = await started({ seat: "user", agent });
    const { observation } = await episode.step("Cancel A.");
    expect(observation.messages[0]?.content).toContain("You want order A cancelled.");
    expect(observation.messages.slice(2)).toEqual([
      { role: "assistant", content: "Cancel A." },
      { role: "user", content: "It is cancelled." },
    ]);
    expect(observation.tools.map((tool) => tool.function.name)).toEqual(["switch_on"]);
    expect(await episode.step("###STOP###")).toMatchObject({ reward: 1, terminated: true });
  });

  it("ends with the tool done in solo mode", async () => {
    const episode = await started({ mode: "solo" });
    await episode.step(cancelA);
    const { reward, observation } = await episode.step(calling("done"));
    expect(reward).toBe(1);
    expect(observation.messages.at(-1)).toMatchObject({ tool_calls: [{ function: { name: "done" } }] });
  });

  it("is recorded as a run would record the same replies", async () => {
    const [served, played] = [newPath(), newPath()];
    const episode = await started({ saveTo: served });
    for (const action of [calling("cancel", { id: "Z" }), cancelA, "Done."]) await episode.step(action);
    const agent = saying(calls(call("cancel", { id: "Z" })), calls(call("cancel", { id: "A" })), "Done.");
    await run({ domain: shop(CANCEL_A), agent, user: customer, saveTo: played });
    const [[ours], [theirs]] = [await recordsIn(served), await recordsIn(played)];
    const spent = { ...theirs!.spent, seconds: expect.any(Number) };
    expect(ours).toEqual({ ...theirs, spent, id: episode.state.id, startedAt: expect.any(String) });
  });

  it.each<[string, Partial<EnvironmentOptions>, Partial<TaskInput>, EpisodeAction, Partial<EpisodeState>]>([
    ["a cap", { limits: { maxSteps: 2 } }, {}, cancelA, { reward: 0, terminated: false, truncated: true }],
    ["a wrong state", {}, {}, "Done.", { reward: 0, terminated: true, failedChecks: ["state"] }],
    ["an empty action", {}, {}, " ", { reward: 0, stopReason: "error", detail: expect.stringMatching("neither text") }],
    ["text in solo mode", { mode: "solo" }, {}, "Hi", { status: "failed", detail: expect.stringMatching("tool call") }],
    ["a bug in the domain", {}, {}, calling("broken"), { reward: null, terminated: true, status: "lost" }],
    [
      "no judge",
      {},
      { actions: [], questions: [{ question: "Was it kind?" }] },
      "Done.",
      { reward: null, status: "ungraded" },
    ],
  ])("ends on %s", async (_, options, task, action, expected) => {
    const episode = await started(options, task);
    expect(await episode.step(action)).toMatchObject(expected);
  });

  it.each([
    [7, "action: expected text or an object"],
    [{ toolCalls: [] }, "expected a message with `content` or `tool_calls`"],
    [{ tool_calls: [{ name: "cancel" }] }, "action.tool_calls[0].function: missing"],
  ])("refuses %j without using a turn", async (action, message) => {
    const episode = await started();
    const before = episode.state;
    await expect(episode.step(action as never)).rejects.toThrow(message);
    expect(episode.state).toEqual(before);
  });

  it("keeps its place when the other party's model is misconfigured", async () => {
    let works = true;
    const server = await startModelServer(() => (works ? "Cancel A." : { status: 401, body: { error: "bad key" } }));
    onTestFinished(() => server.close());
    const episode = await started({ models: { user: { model: "m", baseUrl: server.baseUrl } } });
    const before = episode.state;
    works = false;
    await expect(episode.step("Which order?")).rejects.toMatchObject({ name: "Interruption" });
    expect(episode.state).toEqual(before);
  });

  it("is not changed by changes to an observation", async () => {
    const episode = await started();
    const before = structuredClone(episode.state);
    episode.state.observation.tools[0]!.function.parameters.type = "changed";
    expect(episode.state).toEqual(before);
  });

  it("takes one step at a time, and closing it abandons the step", async () => {
    const ended: string[] = [];
    const user: Participant = {
      respond: ({ messages }) => (messages.length > 1 ? new Promise(() => {}) : "Hello."),
      end: (id) => void ended.push(id),
    };
    const episode = await started({ user });
    const first = expect(episode.step("One moment.")).rejects.toThrow("closed");
    await expect(episode.step("Again.")).rejects.toThrow("under way");
    await episode.close();
    await first;
    expect(ended).toHaveLength(1);
  });
});

describe("a fork", () => {
  it("starts from the original's writes, and shares no later one", async () => {
    const episode = await started();
    await episode.step(cancelA);
    const fork = episode.fork();
    expect(fork.state).toEqual({ ...episode.state, id: expect.not.stringContaining(episode.state.id) });
    await fork.step(calling("cancel", { id: "B/1" }));
    const status = async (of: typeof fork, id: string) =>
      JSON.parse((await of.step(calling("get_order", { id }))).observation.messages.at(-1)!.content!).status;
    expect([await status(fork, "A"), await status(fork, "B/1")]).toEqual(["cancelled", "cancelled"]);
    expect(await status(episode, "B/1")).toBe("open");
    expect([(await fork.step("Done.")).reward, (await episode.step("Done.")).reward]).toEqual([0, 1]);
  });

  it("is refused when the other party keeps its own memory", async () => {
    const episode = await started({ user: { ...customer, keepsMemory: true } });
    expect(() => episode.fork()).toThrow("cannot be forked");
  });
});

describe("an environment", () => {
  it("saves finished episodes only, with trials that have no gaps", async () => {
    const saveTo = newPath();
    const environment = await open({ saveTo });
    const [abandoned, episode] = [await environment.reset(), await environment.reset()];
    await abandoned.close();
    expect([existsSync(saveTo), environment.run]).toEqual([false, undefined]);
    const fork = episode.fork();
    await fork.step("Done.");
    await episode.step("Done.");
    expect(await recordsIn(environment.run!)).toMatchObject([
      { id: fork.state.id, trial: 0, forkedFrom: { episode: episode.state.id, at: 1 } },
      { id: episode.state.id, trial: 1 },
    ]);
  });

  it("chooses a task by index, id or seed, and leaves branches out", async () => {
    const tasks = [..."abcdefg"].map((id) => ({ id, scenario: id, branches: [{ id: "later" }] }));
    const environment = await open({ domain: shop({}, { tasks }) });
    const index = async (choice: object) => (await environment.reset(choice)).state.taskIndex;
    expect([environment.taskCount, await index({ taskIndex: 3 }), await index({ taskId: "c" })]).toEqual([7, 3, 2]);
    const draw = () => Promise.all([1, 2, 3, 4, 5, 6].map((seed) => index({ seed })));
    const drawn = await draw();
    expect(await draw()).toEqual(drawn);
    expect(new Set(drawn).size).toBeGreaterThan(1);
    await expect(index({ taskIndex: 7 })).rejects.toThrow("from 0 to 6");
    await expect(index({ taskIndex: 0, seed: 1 })).rejects.toThrow("only one");
  });

  it.each([
    [{ agent: "oracle" }, "the caller plays the agent"],
    [{ agentMcp: true }, "the caller plays the agent"],
    [{ mode: "plan" }, "plan mode shows the solution"],
    [{ mode: "solo", seat: "user" }, "solo mode has no user"],
    [{ numTrials: 2 }, "belongs to a run"],
  ])("refuses %j", (options, message) => expect(open(options as never)).rejects.toThrow(message));

  it("refuses a run file that exists before anything is played", () =>
    expect(open({ saveTo: fileWith("run.sqlite", "mine") })).rejects.toThrow("never overwritten"));
});
