// Uses each exported function, and prints what came of it.
import { createEnvironment, type Environment, type EnvironmentEpisode, InputError, resume, run } from "tausim";
import { clerk, domain } from "./lockers.js";

const paused = await run({ domain, agent: clerk, limits: { maxSteps: 2 }, saveTo: "lockers.sqlite" });
let progress: object | undefined;
const resumed = await resume(
  paused.run,
  { domain, agent: clerk, limits: { maxSteps: 50 } },
  {
    onProgress(latest) {
      progress = latest;
    },
  },
);

const stopped = await run({
  domain,
  agent: { respond: async () => ({ content: "We are shut!!" }) },
  user: { respond: () => "Open it, please." },
  stopController: ({ messages }) =>
    messages.at(-1)?.role === "agent" ? { reason: "closing_time", detail: "The desk shut." } : undefined,
});

const refusal = await run({ domain, numTrials: 0 }).catch((error) => error instanceof InputError && error.problems);

const opening = (id: number) => ({ tool_calls: [{ function: { name: "open_locker", arguments: { id } } }] });
const environment: Environment = await createEnvironment({ domain, saveTo: "steps.sqlite" });
const episode: EnvironmentEpisode = await environment.reset({ taskId: "open" });
// Neither `fork()` nor `state` is awaited.
const fork: EnvironmentEpisode = episode.fork();
await episode.step(opening(1));
await episode.step("I have opened locker 1. Is there anything else?");
const [finished, forked] = [episode.state, fork.state];
const refused = (await fork.step(opening(9))).observation.messages.at(-1)?.content;
await fork.close();
const served = { domain: environment.domain, taskCount: environment.taskCount, run: environment.run };
await environment.close();

console.log(
  JSON.stringify({
    paused,
    resumed,
    progress,
    stopped,
    refusal,
    environment: { ...served, finished, forked, refused },
  }),
);
