import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { z } from "zod";
import { cli, cliJson, startListening } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

async function serve(args: string[], cwd: string, token = "") {
  const { url, stop } = await startListening(["serve", ...args], { cwd, env: { TAUSIM_SERVE_TOKEN: token } });
  async function send(path: string, body?: object) {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    return JSON.parse(await response.text());
  }
  return { url, send, stop };
}

it("can be driven from its own description, and leaves a run that the other commands read", async () => {
  const cwd = folderWith();
  const { send, stop } = await serve([], cwd);
  expect((await send("/domains")).domains).toMatchObject([
    { name: "airline" },
    { name: "retail" },
    { name: "telecom" },
  ]);
  const { paths, components } = await send("/openapi.json");
  const example = (path: string) => paths[path].post.requestBody.content["application/json"].example;
  let state = await send("/episodes", example("/episodes"));
  while (state.status === "live") {
    z.fromJSONSchema(components.schemas.Episode).parse(state);
    state = await send(`/episodes/${state.id}/step`, { ...example("/episodes/{id}/step"), step: state.step });
  }
  expect(state).toMatchObject({ reward: 0, terminated: true });

  const { status, stderr } = await stop();
  const [run = ""] = /results\/\S+\.sqlite/.exec(stderr) ?? [];
  expect([status, readdirSync(join(cwd, "results")).map((name) => `results/${name}`)]).toEqual([0, [run]]);
  expect(await cliJson(["report", run], { cwd })).toMatchObject({ planned: 1, graded: 1, passed: 0 });
  expect(await cliJson(["show", run, state.id], { cwd })).toMatchObject({ id: state.id, status: "failed" });
  const chat = JSON.parse((await cli(["export", run, "--format", "chat", "--out", "-"], { cwd })).stdout);
  expect(chat).toMatchObject({ reward: 0, tools: state.observation.tools });
  expect(chat.messages).toEqual(state.observation.messages.slice(0, chat.messages.length));
  expect(await cli(["resume", run], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining("served") });
});

it("serves the user's seat behind a token, which it neither prints nor stores", async () => {
  const [cwd, token] = [folderWith(), "correct-horse-battery"];
  const { url, send, stop } = await serve(
    ["--domain", "retail", "--seat", "user", "--save-to", "r.sqlite"],
    cwd,
    token,
  );
  expect((await fetch(`${url}/domains`)).status).toBe(401);
  const { id } = await send("/episodes", { taskIndex: 0 });
  const { observation } = await send(`/episodes/${id}/step`, { step: 0, action: "I want to cancel an order." });
  expect(observation.messages.map(({ role }: { role: string }) => role)).toEqual([
    "system",
    "user",
    "assistant",
    "user",
  ]);
  expect(await send(`/episodes/${id}/step`, { step: 1, action: "###GIVE-UP###" })).toMatchObject({
    stopReason: "user_gave_up",
  });
  const { stdout, stderr } = await stop();
  expect(stdout + stderr + readFileSync(join(cwd, "r.sqlite"), "latin1")).not.toContain(token);
});

it.each([
  [["--host", "0.0.0.0"], "Set TAUSIM_SERVE_TOKEN"],
  [["--max-episodes", "0"], "--max-episodes"],
  [["--domain", "retail", "--agent-llm", "m"], "the caller plays the agent"],
])("refuses %j", async (args, words) => {
  const finished = await cli(["serve", "--port", "0", ...args], { env: { TAUSIM_SERVE_TOKEN: "" } });
  expect(finished).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(words) });
});
