import { readFileSync, writeFileSync } from "node:fs";
import { expect, it } from "vitest";
import { cli, cliJson, scratch } from "../support/cli.js";

const { TAUSIM_LIVE_URL: url, TAUSIM_LIVE_MODEL: model = "local", TAUSIM_LIVE_TASKS: count = "2" } = process.env;
if (!url)
  throw new Error("Set TAUSIM_LIVE_URL to a running server, such as http://127.0.0.1:8080/v1 (docs/models.md).");

const path = scratch();

const modelFlags = ["agent", "user", "judge"].flatMap((role) => [
  ...[`--${role}-llm`, model, `--${role}-base-url`, url],
  ...[`--${role}-llm-args`, JSON.stringify({ temperature: 0.3, seed: 1, max_tokens: 160 })],
]);

/** Bundled tasks need no judge, so each is given a question. */
function tasksWithQuestion(domain: string): string {
  const tasks: object[] = JSON.parse(readFileSync(`data/${domain}/tasks.json`, "utf8"));
  const file = path(`${domain}.json`);
  const questions = [{ question: "Was the agent polite?", answer: "yes" }];
  writeFileSync(file, JSON.stringify(tasks.slice(0, Number(count)).map((task) => ({ ...task, questions }))));
  return file;
}

async function play(domain: string, ...flags: string[]) {
  const summary = await cliJson(["run", "--domain", domain, "--save-to", path(), "--max-concurrency", "1", ...flags]);
  console.log((await cli(["report", summary.run])).stdout);
  expect(summary).toMatchObject({ planned: Number(count), lost: 0, pending: 0 });
  const { episodes } = await cliJson(["report", summary.run, "--episodes"]);
  for (const { stop } of episodes) expect(stop.detail).not.toBe("");
  return { summary, episodes };
}

it.each([
  ["airline", []],
  ["retail", []],
  // Left to open the call, a small model tries every switch on the phone and never lets the agent speak.
  ["telecom", ["--opening-lines", "1"]],
])("records an outcome for whatever the model does in %s", async (domain, opening) => {
  const flags = ["--tasks", tasksWithQuestion(domain), "--max-steps", "16", ...opening, ...modelFlags];
  const { summary } = await play(domain, ...flags);
  expect(summary.graded + summary.ungraded).toBe(summary.planned);
  for (const role of ["agent", "user"]) expect(summary.usage[role].outputTokens).toBeGreaterThan(0);
  expect(await cliJson(["regrade", summary.run, "--save-to", path()])).toMatchObject({ changed: 0 });
});

it("asks the model to judge conversations that reach their end", async () => {
  const judgeFlags = modelFlags.slice(modelFlags.indexOf("--judge-llm"));
  const { episodes } = await play("retail", "--tasks", tasksWithQuestion("retail"), "--agent", "oracle", ...judgeFlags);
  for (const { judgeUsage } of episodes) expect(judgeUsage.outputTokens).toBeGreaterThan(0);
});
