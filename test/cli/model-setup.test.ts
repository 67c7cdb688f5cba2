import { expect, onTestFinished, test } from "vitest";
import { cli, cliJson, scratch } from "../support/cli.js";
import { folderWith } from "../support/folders.js";
import { callReply, type ModelHandler, startModelServer } from "../support/model-server.js";

const path = scratch();
const ONE_TASK = ["run", "--domain", "retail", "--num-tasks", "1", "--max-steps", "4"];

async function serving(handler: ModelHandler) {
  const server = await startModelServer(handler);
  onTestFinished(server.close);
  const as = (...roles: string[]) =>
    roles.flatMap((role) => [`--${role}-llm=${role}`, `--${role}-base-url=${server.baseUrl}`]);
  return { ...server, as };
}

test("the lines of .env after indented comments are read", async () => {
  const keys = new Set<unknown>();
  const { as } = await serving((_, { headers }) => keys.add(headers.authorization) && "Hello.");
  const cwd = folderWith({ ".env": "OPENAI_API_KEY=other\n  # For the agent\nTAUSIM_AGENT_API_KEY=mine\n" });
  await cli([...ONE_TASK, "--user", "script", ...as("agent")], { cwd });
  expect([...keys]).toEqual(["Bearer mine"]);
});

test.each(["user", "judge", "stop"])(
  "--preflight finds that the %s model is wrong, before any episode",
  async (wrong) => {
    const { as, requests } = await serving(({ model, messages, tools }) => {
      if (model === wrong) return { status: 404 };
      return tools && messages.at(-1)?.role === "user" ? callReply("get_opening_hours", { city: "Lisbon" }) : "Ready.";
    });
    const { status, stderr } = await cli([
      ...ONE_TASK,
      ...as("agent", "user", "judge", "stop"),
      "--preflight",
      "--save-to",
      path(),
    ]);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`--${wrong}-llm`)]);
    expect(requests.filter(({ tools }) => tools).map(({ model }) => model)).toEqual(["agent", "agent"]);
  },
);

test("tokens that were not counted are shown as unknown, or as a lower bound", async () => {
  let asked = 0;
  const { as } = await serving(({ model }) => {
    const usage = model === "user" && asked++ === 0 ? { prompt_tokens: 50, completion_tokens: 5 } : undefined;
    return { status: 200, body: { choices: [{ message: { content: `Hello ${asked}.` } }], usage } };
  });
  const run = path();
  const { usage } = await cliJson([...ONE_TASK, ...as("agent", "user"), "--no-user-guard", "--save-to", run]);
  expect(usage).toMatchObject({
    agent: { calls: 2, inputTokens: 0, uncountedCalls: 2 },
    user: { calls: 2, inputTokens: 50, uncountedCalls: 1 },
  });
  const { stdout } = await cli(["report", run]);
  expect(stdout).toMatch(/agent +2 +unknown +unknown +unknown\nuser +2 +at least 50 +at least 5 /);
  expect((await cli(["export", run, "--format", "csv", "--out", "-"])).stdout).toMatch(/\d,{7}0,/);
});
