import { expect, test } from "vitest";
import { jsonLines, releasedFiles } from "./released.js";
import { episodeShape, summaryShape } from "./shapes.js";

const { json, stored, tausim } = releasedFiles();

test.each([
  ["retail", ""],
  ["airline", ""],
  ["telecom", ""],
  ["broadband", " --domain broadband"],
])("a paused %s run carries on from the customer's place in the script", async (domain, moved) => {
  const run = `runs/paused-${domain}.sqlite`;
  const [before] = stored(run, "episodes");
  const lines: string[] = stored(run, "tasks")[0].script.lines.map(({ say }: { say: string }) => say);
  expect(before.status).toBe("paused");

  const summary = summaryShape.parse(await json(`resume ${run} --max-steps 200${moved}`));
  expect(summary).toMatchObject({ domain, planned: 1, passed: 1, paused: 0 });

  const { messages } = episodeShape.parse(await json(`show ${run} ${before.id}`));
  expect(messages.slice(0, before.messages.length)).toEqual(episodeShape.parse(before).messages);
  const said = messages.flatMap(({ role, content }) =>
    lines.filter((line) => role === "user" && content?.includes(line)),
  );
  expect(said).toEqual(lines);
});

test("a killed run carries on from its checkpoint", async () => {
  const run = "runs/killed.sqlite";
  const before = await json(`report ${run}`);
  expect(before).toMatchObject({ planned: 3, passed: 1, pending: 2, bounds: { 1: [expect.closeTo(1 / 3), 1] } });

  const after = await json(`resume ${run} --domain broadband --agent inputs/dying-agent.mjs`);
  expect(after).toMatchObject({ passed: 3, pending: 0 });

  // Only the agent that was killed signs its calls.
  const episodes = jsonLines((await tausim(`export ${run} --format jsonl --out -`)).stdout);
  const signed = episodes.map(({ taskId, messages }) => [
    taskId,
    messages.filter(({ notes }: { notes?: string[] }) => notes?.includes("before the kill")).length,
  ]);
  expect(Object.fromEntries(signed)).toEqual({ upgrade: 3, "back-online": 3, "early-downgrade": 0 });
});
