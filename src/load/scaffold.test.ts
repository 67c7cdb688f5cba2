import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folderWith } from "../../test/support/folders.js";
import type { Dataset } from "../env/dataset.js";
import type { Participant } from "../env/participant.js";
import { grade } from "../grade/grade.js";
import { converse } from "../sim/converse.js";
import { idleAgent } from "../sim/participants/idle.js";
import { scriptUser } from "../sim/participants/script/script.js";
import { prepareTask } from "../sim/prepared-task.js";
import { startEpisode } from "../sim/start.js";
import { loadDataset } from "./dataset.js";
import { requireUnused } from "./folder.js";
import { scaffoldDomain } from "./scaffold.js";

const transferOnly: Participant = {
  respond: ({ messages }) =>
    messages.at(-1)?.role === "tool"
      ? "You are being transferred to a human agent."
      : { toolCalls: [{ name: "transfer_to_human_agents", arguments: { summary: "Help." } }] },
};

const AGENTS: [name: string, status: string, agent: (dataset: Dataset) => Participant | undefined][] = [
  ["reference", "passed", ({ domain }) => domain.referenceAgent?.({})],
  ["idle", "failed", () => idleAgent],
  ["transfer-only", "failed", () => transferOnly],
  ["reciting", "failed", ({ policy }) => ({ respond: () => `${policy} $25 $45. Use restart_router.` })],
];

async function playedBy(agent: (dataset: Dataset) => Participant | undefined) {
  const folder = folderWith();
  scaffoldDomain(folder);
  const dataset = await loadDataset({ domain: folder });
  const endings = dataset.tasks.map(async (task) => {
    const prepared = prepareTask(dataset, task);
    const seats = { agent: agent(dataset), user: task.script && scriptUser(task.script) };
    const { stop, ...episode } = await converse(prepared, await startEpisode(prepared, 0), seats);
    return stop && { reason: stop.reason, status: (await grade(prepared, { ...episode, stop })).status };
  });
  return Promise.all(endings);
}

it.each(AGENTS)("the %s agent has %s every scaffolded task", async (_, status, agent) => {
  expect(await playedBy(agent)).toMatchObject(Array(4).fill({ status }));
});

it.each(["Hm.", "Is there anything else I can help you with?", "Thank you for calling. Goodbye!"])(
  "no scaffolded customer's goal is met by an agent who only says: %s",
  async (words) => {
    const reason = expect.stringMatching(/user_gave_up|agent_looped/);
    expect(await playedBy(() => ({ respond: () => words }))).toEqual(Array(4).fill({ reason, status: "failed" }));
  },
);

it("leaves a folder that is in use as it was", () => {
  const folder = folderWith({ "policy.md": "Mine." });
  expect(() => scaffoldDomain(folder)).toThrow("nothing is overwritten");
  expect(() => requireUnused("")).toThrow("name is empty");
  expect(readFileSync(join(folder, "policy.md"), "utf8")).toBe("Mine.");
});
