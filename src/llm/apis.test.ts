import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { scratch } from "../../test/support/cli.js";
import { eventText, type Said, STAND_INS, streamOf } from "../../test/support/model-apis.js";
import { errorReply, failureOf, following, HELLO, LOOK_UP, modelServing } from "../../test/support/model-client.js";
import type { RawReply } from "../../test/support/model-server.js";
import { parcelDesk, playing } from "../../test/support/parcel-desk.js";
import { recordsIn } from "../../test/support/run-records.js";
import { resume, run } from "../index.js";
import { createModel } from "./client.js";
import type { ModelSettings } from "./settings.js";

const path = scratch();
const APIS = ["chat", "responses", "messages"] as const;
const lookUp = (id: string, order: string) => ({ id, name: "look_up", input: JSON.stringify({ id: order }) });
// The stand-ins count every prompt alike, which draws a warning.
const QUIET = { onWarning() {} };
const WORDS = { text: "Olá 😀\n\ndata: it is on its way." };

describe.each(APIS.flatMap((api) => [false, true].map((stream) => ({ api, stream }))))(
  "$api, with stream $stream",
  ({ api, stream }) => {
    const standIn = STAND_INS[api];
    const saying = (said: Said, streamed = stream): RawReply =>
      streamed ? streamOf(standIn.events(said)) : { status: 200, body: standIn.whole(said) };
    const failing = (status: number, type: string, message: string): RawReply =>
      stream ? streamOf([standIn.errorEvent(type, message)]) : errorReply(status, message, { type });

    /** Gives each reply once, and the last one from then on. */
    function serving(replies: RawReply[], settings: Partial<ModelSettings> = {}) {
      return modelServing(
        (body, { url }) => {
          if (url !== standIn.path || Boolean(body.stream) !== stream) return { status: 404 };
          return (replies.length > 1 ? replies.shift() : replies[0]) ?? { status: 404 };
        },
        { api, stream, ...settings },
      );
    }

    it("gives words, tokens and cost", async () => {
      const { ask } = await serving([saying(WORDS)], { price: { input: 1000, output: 2000, cachedInput: 100 } });
      expect(await ask()).toEqual({
        content: WORDS.text,
        toolCalls: [],
        notes: [],
        usage: { calls: 1, inputTokens: 100, outputTokens: 7, cachedTokens: 40, cost: 0.078 },
      });
    });

    it("understands a server that answers in the other manner", async () => {
      const { ask } = await serving([saying(WORDS, !stream)]);
      expect(await ask()).toMatchObject({ content: WORDS.text, usage: { inputTokens: 100 } });
    });

    it("makes parallel calls, and answers each once", async () => {
      const { ask, requests } = await serving([saying({ calls: [lookUp("a", "W1"), lookUp("b", "W2")] })]);
      const reply = await ask({ tools: [LOOK_UP] });
      expect(reply.toolCalls).toEqual([
        { id: "a", name: "look_up", arguments: { id: "W1" } },
        { id: "b", name: "look_up", arguments: { id: "W2" } },
      ]);
      await ask({ ...following(reply), tools: [LOOK_UP] });
      expect(standIn.heard(requests[1]!)).toMatchObject({
        calls: ["a", "b"],
        results: [
          ["a", "done"],
          ["b", "done"],
        ],
      });
    });

    it.each([
      [true, ["She may be lying."]],
      [false, []],
    ])("says no reasoning aloud, and with echoReasoning %s sends back %j", async (echoReasoning, thoughts) => {
      const said = { thought: "She may be lying.", text: "<seed:think>Is she?</seed:think>[THINK]No.[/THINK]Yes." };
      const { ask, requests } = await serving([saying(said)], { echoReasoning });
      const reply = await ask();
      expect(reply.content).toBe("Yes.");
      await ask({ messages: [...following(reply).messages, ...HELLO.messages] });
      expect(standIn.heard(requests[1]!).thoughts).toEqual(thoughts);
    });

    it("asks again wherever a reply is cut, and keeps nothing of it", async () => {
      const said = { text: "One moment.", calls: [lookUp("a", "W1")] };
      const { body, ...whole } = saying(said);
      const text = typeof body === "string" ? body : JSON.stringify(body);
      const betweenEvents = text.indexOf("\n\n", text.length / 3) + 2;
      const cuts = [betweenEvents, text.length >> 1].map((end) => ({ ...whole, body: text.slice(0, end) }));
      const { ask, requests } = await serving([...cuts, saying(said)]);
      expect(await ask()).toMatchObject({
        content: "One moment.",
        toolCalls: [{ arguments: { id: "W1" } }],
        notes: [],
      });
      expect(requests).toHaveLength(3);
    });

    it("blames an overflow on the model, and does not ask again", async () => {
      const overflow = failing(400, "invalid_request_error", "prompt is too long: 9001 tokens > 8192 maximum");
      const { ask, requests } = await serving([overflow]);
      expect((await failureOf(ask())).failure).toBe("context_overflow");
      expect(requests).toHaveLength(1);
    });

    it("waits for an overloaded provider", async () => {
      const { ask } = await serving([failing(529, "overloaded_error", "Overloaded"), saying(WORDS)]);
      expect((await ask()).content).toBe(WORDS.text);
    });

    it("blames empty replies on the model", async () => {
      const { ask } = await serving([saying({ thought: "Hm." })]);
      expect(await failureOf(ask())).toMatchObject({ failure: "empty_reply", usage: { calls: 3, inputTokens: 300 } });
    });

    it("hides a key that the model repeats", async () => {
      const key = "sk-0123456789abcdef";
      const { ask } = await serving([saying({ thought: key, text: `It is ${key}.` })], { args: { api_key: key } });
      const reply = await ask();
      expect(reply.content).toBe("It is [redacted].");
      expect(JSON.stringify(reply)).not.toContain(key);
    });

    it("resumes with its reasoning, and never sends one call id twice", async () => {
      const recall = (thought: string, id: string) =>
        saying({ thought, calls: [{ id: "call_0", name: "recall", input: JSON.stringify({ id }) }] });
      const replies = [recall("First.", "none"), recall("Second.", "P1"), saying({ text: "Done." })];
      const { baseUrl, requests } = await serving(replies);
      const parts = { domain: parcelDesk, user: playing("user", ["Recall P1.", "###STOP###"]) };
      const tasks = [{ id: "back", scenario: "Recall P1.", actions: [{ tool: "recall", arguments: { id: "P1" } }] }];
      const models = { agent: { model: "m", baseUrl, api, stream } };
      const paused = await run({ ...parts, tasks, models, limits: { maxSteps: 3 }, saveTo: path() }, QUIET);
      expect([paused.paused, requests.length]).toEqual([1, 1]);

      expect(await resume(paused.run, { ...parts, limits: { maxSteps: 20 } }, QUIET)).toMatchObject({ passed: 1 });
      const { thoughts, calls, results } = standIn.heard(requests.at(-1)!);
      expect(thoughts).toEqual(["First.", "Second."]);
      expect(calls).toEqual(["call_0", "c00004000"]);
      expect(results.map(([id]) => id)).toEqual(calls);
      const [record] = await recordsIn(paused.run);
      expect(record?.spent.agent).toMatchObject({ calls: 3, inputTokens: 300, cachedTokens: 120 });
    });
  },
);

describe.each(APIS)("a stream of %s", (api) => {
  const events = STAND_INS[api].events({ text: "A reply that comes in a good many pieces, one after another." });

  async function askOf(listener: RequestListener, timeoutSeconds: number) {
    const server = createServer((request, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      listener(request.resume(), response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return (await createModel("agent", { model: "m", baseUrl, api, stream: true, timeoutSeconds })).complete(HELLO);
  }

  it("may outlast the deadline while it keeps coming", async () => {
    const reply = await askOf(async (_, response) => {
      for (const event of events) await setTimeout(50, response.write(eventText(event)));
      response.end();
    }, 0.6);
    expect(reply.content).toMatch(/another\.$/);
  });

  it("may not fall silent", async () => {
    const error = await failureOf(askOf((_, response) => response.write(eventText(events[0]!)), 0.1));
    expect(error).toMatchObject({ failure: "outage", message: expect.stringContaining("0.1 s") });
  });

  it("is asked for again when its connection drops", async () => {
    let tries = 0;
    const reply = await askOf((_, response) => {
      if (tries++ > 0) response.end(events.map(eventText).join("").replaceAll("\n", "\r\n"));
      else response.write(eventText(events[0]!), () => response.destroy());
    }, 60);
    expect([tries, reply.content]).toEqual([2, expect.stringMatching(/^A reply.*another\.$/)]);
  });
});
