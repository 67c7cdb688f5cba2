import { join } from "node:path";
import { InputError, type Participant } from "tausim";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { folderWith } from "../../../test/support/folders.js";
import { CANCEL_A, calling, customer } from "../../../test/support/served-shop.js";
import { shop } from "../../../test/support/shop.js";
import { environmentApp, type ServerOptions } from "./app.js";
import type { CatalogueOptions } from "./catalogue.js";

/** The app, called in process: nothing listens. */
async function serve(server: ServerOptions = {}, options: CatalogueOptions = {}) {
  const log: string[] = [];
  const all = { domains: [shop(CANCEL_A)], user: customer, saveTo: false, ...options } as const;
  const app = await environmentApp(server, all, (message) => log.push(message));
  onTestFinished(async () => void (await app.close()));
  const answers: string[] = [];
  async function send(route: string, body?: unknown, headers?: Record<string, string>) {
    const [method, path] = route.split(" ");
    const init = { method, headers, body: typeof body === "string" ? body : JSON.stringify(body) };
    const response = await app.fetch(new Request(`http://127.0.0.1${path}`, init));
    const text = await response.text();
    answers.push(text);
    return { ...JSON.parse(text || "{}"), code: response.status };
  }
  const reset = (headers?: Record<string, string>) => send("POST /episodes", {}, headers);
  const step = (id: string, at: number, action: unknown) => send(`POST /episodes/${id}/step`, { step: at, action });
  /** The results as they arrive. */
  async function* stream(...items: unknown[]) {
    const { body } = await app.fetch(
      new Request("http://127.0.0.1/batch", { method: "POST", body: JSON.stringify({ items }) }),
    );
    for await (const chunk of body!.pipeThrough(new TextDecoderStream())) {
      answers.push(chunk);
      for (const line of chunk.trimEnd().split("\n")) yield JSON.parse(line);
    }
  }
  async function batch(...items: unknown[]) {
    const results = [];
    for await (const result of stream(...items)) results[result.index] = result;
    return results;
  }
  return { app, send, reset, step, stream, batch, log, answers };
}

/** A customer whose second reply waits until it is released. */
function slowCustomer() {
  const replies: ((text: string) => void)[] = [];
  const user: Participant = {
    respond: ({ messages }) => (messages.length > 1 ? new Promise<string>((reply) => replies.push(reply)) : "Hello."),
  };
  return { user, replies, asked: () => vi.waitUntil(() => replies.length > 0) };
}

const place = calling("place", { items: ["pen"] });

describe("a retry", () => {
  it("of a step gets the same answer, and is not applied again", async () => {
    const { reset, step } = await serve();
    const { id } = await reset();
    const first = await step(id, 0, place);
    expect(await step(id, 0, place)).toEqual(first);
    const { observation } = await step(id, 1, calling("get_order", { id: "N2" }));
    expect([first.observation.messages.at(-1).content, observation.messages.at(-1).content]).toEqual(["N1", "null"]);
    expect(await step(id, 0, place)).toMatchObject({ code: 409, error: expect.stringContaining("at step 2, not 0") });
    expect(await step(id, 1, place)).toMatchObject({ code: 409 });
  });

  it("of a step in flight waits for the first", async () => {
    const { user, replies, asked } = slowCustomer();
    const { reset, step } = await serve({}, { user });
    const { id } = await reset();
    const both = Promise.all([step(id, 0, "Which order?"), step(id, 0, "Which order?")]);
    await asked();
    expect(await step(id, 0, "Something else.")).toMatchObject({ code: 409 });
    replies[0]!("A.");
    expect([await both, replies.length]).toMatchObject([[{ step: 1 }, { step: 1 }], 1]);
  });

  it("of the last step gets the reward again", async () => {
    const { reset, step } = await serve();
    const { id } = await reset();
    await step(id, 0, calling("cancel", { id: "A" }));
    expect([await step(id, 1, "Done."), await step(id, 1, "Done.")]).toMatchObject([{ reward: 1 }, { reward: 1 }]);
    expect(await step(id, 2, "More.")).toMatchObject({ code: 409, error: expect.stringContaining("is over") });
  });

  it("of a reset or a fork makes one episode, given a key", async () => {
    const { reset, send } = await serve();
    const { id } = await reset({ "Idempotency-Key": "a" });
    expect((await reset({ "Idempotency-Key": "a" })).id).toBe(id);
    const fork = (key: string) => send(`POST /episodes/${id}/fork`, undefined, { "Idempotency-Key": key });
    const [one, two] = [await fork("b"), await fork("b")];
    expect([one.id === id, one.id === two.id, (await fork("a")).code]).toEqual([false, true, 409]);
  });
});

describe("a batch", () => {
  it("refuses each bad item alone", async () => {
    const { reset, batch } = await serve({ maxEpisodes: 3 });
    const [one, two] = [await reset(), await reset()];
    const results = await batch(
      { op: "step", id: one.id, step: 0, action: place },
      null,
      { op: "stepp" },
      { op: "step", id: "gone", step: 0, action: "Hello." },
      { op: "step", id: two.id, step: 0, action: JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`) },
      { op: "step", id: one.id, step: 0, action: "Another action." },
      { op: "reset" },
      { op: "reset" },
      { op: "close", id: two.id },
      { op: "fork", id: two.id },
      { op: "reset", taskIndex: 9 },
    );
    expect(results.map(({ status }) => status)).toEqual([200, 400, 400, 404, 400, 409, 200, 429, 204, 404, 400]);
    expect(results.filter(({ error }) => error)).toHaveLength(8);
    expect(results[0].episode.added.messages.at(-1).content).toBe("N1");
    expect(await batch()).toEqual([]);
  });

  it.each([
    ["dialogue", {}, ["Which order?", calling("cancel", { id: "A" }), "Done."]],
    ["solo", { mode: "solo", user: undefined }, [calling("cancel", { id: "A" }), calling("done", {})]],
    ["an empty action", {}, [place, ""]],
  ] as const)("carries only what is new, which adds up to the whole state: %s", async (_, options, actions) => {
    const { batch, send } = await serve({}, { domains: [shop({ ...CANCEL_A, ticket: "Cancel A." })], ...options });
    const [{ episode }] = await batch({ op: "reset" });
    const { messages, tools } = episode.added;
    for (const [step, action] of actions.entries()) {
      const [result] = await batch({ op: "step", id: episode.id, step, action });
      const { added, ...rest } = result.episode;
      expect(added).toEqual({ from: messages.length, messages: expect.any(Array) });
      messages.push(...added.messages);
      expect(await send(`GET /episodes/${episode.id}`)).toEqual({
        code: 200,
        ...rest,
        observation: { messages, tools },
      });
    }
  });

  it("does not keep ready results behind a slow customer, and survives a reader that leaves", async () => {
    const { user, replies } = slowCustomer();
    const { reset, stream, step } = await serve({}, { user });
    const [slow, quick] = [await reset(), await reset()];
    const results = stream(
      { op: "step", id: slow.id, step: 0, action: "Which order?" },
      { op: "step", id: quick.id, step: 0, action: place },
    );
    expect((await results.next()).value).toMatchObject({ index: 1, status: 200 });
    await results.return();
    replies[0]!("A.");
    expect([(await step(slow.id, 0, "Which order?")).step, replies.length]).toEqual([1, 1]);
  });

  it("can be sent again", async () => {
    const { reset, batch } = await serve();
    const [{ id }, other] = [await reset(), await reset()];
    const items = [
      { op: "reset", key: "a" },
      { op: "fork", id: other.id, key: "b" },
      { op: "step", id, step: 0, action: place },
    ];
    const first = await batch(...items);
    expect(first.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect(await batch(...items)).toEqual(first);
  });
});

describe("limits", () => {
  it("count live episodes and forks, but not finished or closed ones", async () => {
    const { reset, step, send } = await serve({ maxEpisodes: 2 });
    const [first, second, third] = await Promise.all([reset(), reset(), reset()]);
    expect(third).toMatchObject({ code: 429, error: expect.stringContaining("--max-episodes") });
    expect((await send(`POST /episodes/${first.id}/fork`)).code).toBe(429);
    await step(first.id, 0, "Done.");
    expect((await send(`DELETE /episodes/${second.id}`)).code).toBe(204);
    expect((await send(`GET /episodes/${second.id}`)).code).toBe(404);
    expect([await reset(), await reset(), await reset()].map(({ code }) => code)).toEqual([200, 200, 429]);
  });

  it("refuse a large body, and keep the episode", async () => {
    const { reset, step } = await serve({ maxBodyBytes: 100 });
    const { id } = await reset();
    expect(await step(id, 0, "x".repeat(100))).toMatchObject({ code: 413 });
    expect(await step(id, 0, "x")).toMatchObject({ code: 200, step: 1 });
  });

  it("expire an idle episode, but not one that is in use or waiting for a reply", async () => {
    const { user, replies, asked } = slowCustomer();
    const { reset, step, send } = await serve({ idleSeconds: 60 }, { user });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const [idle, used, waiting] = [await reset(), await reset(), await reset()];
    const read = async ({ id }: { id: string }) => (await send(`GET /episodes/${id}`)).code;
    const pending = step(waiting.id, 0, "Which order?");
    await asked();
    await vi.advanceTimersByTimeAsync(40_000);
    await read(used);
    await vi.advanceTimersByTimeAsync(40_000);
    replies[0]!("A.");
    expect([await read(idle), await read(used), (await pending).code]).toEqual([404, 200, 200]);
    await vi.advanceTimersByTimeAsync(61_000);
    expect(await read(waiting)).toBe(404);
  });
});

describe("access", () => {
  it("needs a token beyond loopback, on every route", async () => {
    await expect(serve({ host: "0.0.0.0" })).rejects.toThrow("TAUSIM_SERVE_TOKEN");
    const { send, reset } = await serve({ host: "0.0.0.0", token: "right" });
    const refused = [await reset(), await reset({ authorization: "Bearer wrong" }), await send("GET /openapi.json")];
    expect(refused.map(({ code }) => code)).toEqual([401, 401, 401]);
    expect((await reset({ authorization: "Bearer right", host: "trainer.test" })).code).toBe(200);
  });

  it("is refused to web pages on loopback", async () => {
    const { reset } = await serve();
    expect([await reset({ host: "page.test" }), await reset({ origin: "http://page.test" })]).toMatchObject([
      { code: 403 },
      { code: 403 },
    ]);
  });
});

it("gives nothing of a task away, in observations, listings or errors", async () => {
  const task = {
    id: "SECRET-id",
    scenario: "SECRET scenario",
    actions: [{ tool: "place", arguments: { items: ["SECRET item"] } }],
    outputs: [{ type: "text" as const, value: "SECRET output" }],
    questions: [{ question: "SECRET question?" }],
  };
  const failures = new Map([
    ["Lose it.", new Error("SECRET cause")],
    ["Stop it.", new InputError({ problem: "SECRET set-up" })],
  ]);
  const user: Participant = {
    respond(view) {
      const failure = failures.get(view.messages.at(-1)?.content ?? "");
      if (failure) throw failure;
      return customer.respond(view);
    },
  };
  const { send, reset, step, batch, answers, log } = await serve({}, { domains: [shop(task)], user });
  const after = async (action: string) => step((await reset()).id, 0, action);
  expect(await after("Done.")).toMatchObject({ status: "failed", failedChecks: ["state", "output"] });
  expect(await after("Lose it.")).toMatchObject({ status: "lost", reward: null });
  expect(await after("Stop it.")).toMatchObject({ code: 503 });
  expect(await send("POST /episodes", { taskId: "SECRET-i" })).toMatchObject({ code: 400 });
  expect(await send("GET /domains")).toEqual({ code: 200, seat: "agent", domains: [{ name: "shop", taskCount: 1 }] });
  for (const action of ["Done.", ...failures.keys()]) {
    const [{ episode }] = await batch({ op: "reset" });
    await batch({ op: "step", id: episode.id, step: 0, action });
  }
  await send("GET /openapi.json");
  expect(answers.join("\n")).not.toContain("SECRET");
  expect(log.join("\n")).toContain("SECRET set-up");
});

it.each([
  ["POST /episodes", "{", 400, "not a JSON object"],
  ["POST /episodes", `{"seed":${"[".repeat(200)}${"]".repeat(200)}}`, 400, "nested"],
  ["POST /episodes", { domain: "./shop" }, 400, 'Did you mean "shop"'],
  ["POST /episodes", { task_index: 0 }, 400, "taskIndex"],
  ["POST /episodes/x/step", { action: "Hello." }, 400, "step: missing"],
  ["POST /episodes/x/step", { step: 0, action: "Hello." }, 404, "no such episode"],
  ["POST /batch", {}, 400, "items: missing"],
  ["PUT /episodes", {}, 405, "takes POST"],
  ["POST /reset", {}, 404, "/openapi.json"],
])("explains a bad request (%#)", async (route, body, code, words) => {
  const { send } = await serve();
  expect(await send(route, body)).toEqual({ code, error: expect.stringContaining(words) });
});

it("describes exactly the methods that each path takes", async () => {
  const { app, send } = await serve();
  const { paths } = await send("GET /openapi.json");
  expect(Object.keys(paths)).toEqual([
    "/domains",
    "/episodes",
    "/episodes/{id}",
    "/episodes/{id}/step",
    "/episodes/{id}/fork",
    "/batch",
  ]);
  for (const path of Object.keys(paths)) {
    const { headers } = await app.fetch(new Request(`http://127.0.0.1${path}`, { method: "PUT" }));
    const allowed = headers.get("allow")?.toLowerCase().split(", ");
    expect(allowed?.filter((method) => method !== "head")).toEqual(Object.keys(paths[path]));
  }
});

it("gives each domain a run file of its own", async () => {
  const folder = folderWith();
  const domains = [shop(), shop({}, { name: "stall" })];
  const { app, send, step } = await serve({}, { domains, saveTo: join(folder, "run.sqlite") });
  for (const domain of ["stall", "shop"]) await step((await send("POST /episodes", { domain })).id, 0, "Done.");
  expect(await app.close()).toEqual([join(folder, "run.shop.sqlite"), join(folder, "run.sqlite")]);
});
