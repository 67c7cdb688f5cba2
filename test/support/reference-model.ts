import { setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { run } from "../../src/index.js";
import { type ModelHandler, type ModelReply, startModelServer, type WireMessage } from "./model-server.js";
import { recordsIn, timelessRecordsIn } from "./run-records.js";

const TASKS = { domain: "retail", taskSplitName: "base", numTasks: 12 };
const TASK_FLAGS = [
  "--domain",
  TASKS.domain,
  "--task-split-name",
  TASKS.taskSplitName,
  "--num-tasks",
  `${TASKS.numTasks}`,
];

const heardIn = (messages: readonly { role?: string; content?: string | null }[]): string =>
  JSON.stringify(messages.filter(({ role }) => role === "user" || role === "tool").map(({ content }) => content));

/** Answers a request itself, or returns nothing to let the usual reply through. */
export type Interference = (...request: Parameters<ModelHandler>) => unknown;

/**
 * A stand-in model that says what retail's reference agent said, with a planted fault so that verdicts differ. Its
 * reply depends on the request alone, so a disturbed run must equal `expected`, the undisturbed one.
 */
export async function referenceModel(path: () => string, numTrials = 1) {
  const replies = new Map<string, WireMessage>();
  const reference = await run({ ...TASKS, plant: "confirmation", saveTo: path() });
  for (const { messages } of await recordsIn(reference.run)) {
    for (const [at, message] of messages.entries()) {
      if (message.role !== "agent") continue;
      const calls = message.toolCalls?.map(({ id, name, arguments: args }) => ({
        id,
        function: { name, arguments: JSON.stringify(args) },
      }));
      replies.set(heardIn(messages.slice(0, at)), { content: message.content, tool_calls: calls });
    }
  }
  const replyTo: ModelHandler = ({ messages }) => replies.get(heardIn(messages)) ?? { status: 400 };

  const calm = await startModelServer(replyTo);
  const models = { agent: { model: "stand-in", baseUrl: calm.baseUrl } };
  const undisturbed = await run({ ...TASKS, numTrials, models, user: "script", saveTo: path() }).finally(calm.close);

  /** Serves until the current test ends. `args` start the same run against it. */
  async function serve(interfere: Interference = () => {}, latencyMs = 0) {
    const server = await startModelServer(async (body, request) => {
      const instead = (await interfere(body, request)) as ModelReply | undefined;
      if (latencyMs) await setTimeout(latencyMs);
      return instead ?? replyTo(body, request);
    });
    onTestFinished(server.close);
    const seats = ["--agent-llm", "stand-in", "--agent-base-url", server.baseUrl, "--user", "script"];
    return { ...server, args: ["run", ...TASK_FLAGS, "--num-trials", `${numTrials}`, ...seats] };
  }
  return { serve, undisturbed, calls: calm.requests.length, expected: await timelessRecordsIn(undisturbed.run) };
}
