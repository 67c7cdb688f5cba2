import { expect, test } from "vitest";
import { startListening } from "../support/cli.js";
import { releasedFiles } from "./released.js";
import { stateShape } from "./shapes.js";

const { cwd } = releasedFiles();
const TOKEN = "surface-token";

const OPERATIONS = {
  "/domains": { get: { operationId: "listDomains" } },
  "/episodes": { post: { operationId: "reset" } },
  "/episodes/{id}": { get: { operationId: "getEpisode" }, delete: { operationId: "close" } },
  "/episodes/{id}/step": { post: { operationId: "step" } },
  "/episodes/{id}/fork": { post: { operationId: "fork" } },
};

const call = (name: string, args: object) => ({
  role: "assistant",
  content: null,
  tool_calls: [{ id: name, type: "function", function: { name, arguments: JSON.stringify(args) } }],
});

async function serve(flags: string) {
  const { url } = await startListening(`serve ${flags}`.split(" "), { cwd, env: { TAUSIM_SERVE_TOKEN: TOKEN } });
  async function send(method: string, route: string, body?: object, headers?: object) {
    const response = await fetch(url + route, {
      method,
      body: body && JSON.stringify(body),
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${TOKEN}`, ...headers },
    });
    return { status: response.status, body: JSON.parse((await response.text()) || "null") };
  }
  async function state(...request: Parameters<typeof send>) {
    const { status, body } = await send(...request);
    expect(status, JSON.stringify(body)).toBe(200);
    return stateShape.parse(body);
  }
  return { send, state };
}

test("`serve` offers the bundled domains, starts episodes and refuses bad requests", async () => {
  const { send, state } = await serve("--no-save --max-body-bytes 1000 --max-episodes 5");
  const domains = ["airline", "retail", "telecom"].map((name) =>
    expect.objectContaining({ name, taskCount: expect.any(Number) }),
  );
  expect((await send("GET", "/domains")).body).toMatchObject({
    seat: "agent",
    domains: expect.arrayContaining(domains),
  });
  expect((await send("GET", "/openapi.json")).body).toMatchObject({
    openapi: expect.stringMatching(/^3\./),
    paths: OPERATIONS,
  });

  const seeded = await state("POST", "/episodes", { domain: "retail", seed: 1 });
  expect(seeded).toMatchObject({ domain: "retail", step: 0, status: "live", reward: 0, stopReason: null });
  const { taskIndex, observation } = seeded;
  expect(await state("POST", "/episodes", { domain: "retail", seed: 1 })).toMatchObject({ taskIndex });
  expect(await state("POST", "/episodes", { domain: "retail", taskIndex })).toMatchObject({ taskIndex, observation });
  const once = () => state("POST", "/episodes", {}, { "Idempotency-Key": "one" });
  expect((await once()).id).toBe((await once()).id);

  const step = `/episodes/${seeded.id}/step`;
  const refusals = [
    [400, await send("POST", "/episodes", { domain: "unserved" })],
    [400, await send("POST", step, { step: 0 })],
    [401, await send("GET", "/domains", undefined, { Authorization: "Bearer other" })],
    [404, await send("GET", "/episodes/unknown")],
    [409, await send("POST", step, { step: 7, action: "Hello." })],
    [413, await send("POST", step, { step: 0, action: "a".repeat(1000) })],
  ] as const;
  for (const [status, answer] of refusals)
    expect(answer).toMatchObject({ status, body: { error: expect.any(String) } });
  await state("POST", "/episodes", {});
  expect(await send("POST", "/episodes", {})).toMatchObject({ status: 429, body: { error: expect.any(String) } });
});

test("an episode is stepped to its reward, and its fork to another", async () => {
  const { send, state } = await serve("--domain broadband --tasks inputs/scenarios.yaml --save-to served.sqlite");
  async function play(id: string, from: number, actions: unknown[]) {
    for (const [at, action] of actions.entries())
      await state("POST", `/episodes/${id}/step`, { step: from + at, action });
    return state("GET", `/episodes/${id}`);
  }

  const { id } = await state("POST", "/episodes", { taskId: "word-for-word" });
  const proposal = "I will change line L-310 to the fast plan. Shall I proceed?";
  const agreed = await play(id, 0, [
    "What is your email address?",
    call("find_customer", { email: "ines.okafor@example.com" }),
    call("get_line", { customerId: "001" }),
    proposal,
  ]);
  expect(agreed).toMatchObject({ step: 4, status: "live", terminated: false, truncated: false });
  expect(agreed.observation.messages).toContainEqual(
    expect.objectContaining({ role: "tool", tool_call_id: "get_line" }),
  );
  expect(agreed.observation.messages.at(-1)).toEqual({ role: "user", content: "Yes, go ahead." });
  expect(await play(id, 3, [proposal]), "a step that is sent again is not applied twice").toEqual(agreed);

  const fork = await state("POST", `/episodes/${id}/fork`);
  expect(fork).toEqual({ ...agreed, id: expect.not.stringMatching(`^${id}$`) });
  const closing = { content: "Done. You now pay $45 a month. Is there anything else?" };
  expect(await play(id, 4, [call("change_plan", { lineId: "L-310", plan: "fast" }), closing])).toMatchObject({
    status: "passed",
    reward: 1,
    terminated: true,
    stopReason: "goal_met",
    failedChecks: [],
  });
  expect(await play(fork.id, 4, [""])).toMatchObject({
    status: "failed",
    reward: 0,
    terminated: true,
    stopReason: "error",
    failedChecks: expect.arrayContaining(["state"]),
  });

  expect((await send("DELETE", `/episodes/${id}`)).status).toBe(204);
  expect((await send("GET", `/episodes/${id}`)).status).toBe(404);
});
