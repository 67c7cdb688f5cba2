import { describe, expect, it, vi } from "vitest";
import { choiceReply, errorReply, failureOf, inTurn, modelServing } from "../../test/support/model-client.js";
import type { RawReply } from "../../test/support/model-server.js";
import type { ModelFailure } from "./model.js";

it.each<[string, RawReply, ModelFailure, RegExp]>([
  ["a bad key", errorReply(401, "Unauthorized"), "setup", /--agent-api-key-env/],
  ["a bad key as a 400", errorReply(400, "API key not valid."), "setup", /--agent-api-key-env/],
  ["an unknown model", { status: 404, body: { error: "no such thing" } }, "setup", /no such thing.*--agent-llm/s],
  ["an unknown model, named in a 400", errorReply(400, "The model `gpt-x` does not exist."), "setup", /--agent-llm/],
  ["an unknown model as a 400", errorReply(400, "Model Not Exist"), "setup", /--agent-llm/],
  ["a redirect", { status: 308, headers: { location: "/v2" } }, "setup", /--agent-base-url/],
  ["a web page", { status: 200, body: "<!doctype html>" }, "setup", /--agent-base-url/],
  ["vLLM without tools", errorReply(400, "requires --enable-auto-tool-choice"), "setup", /--tool-call-parser/],
  ["llama.cpp without tools", errorReply(500, "tools param requires --jinja flag"), "setup", /with --jinja/],
  ["a Responses-only model", errorReply(400, "Please use /v1/responses instead."), "setup", /--agent-api responses/],
  ["refused reasoning", errorReply(400, "reasoning_content is not allowed"), "setup", /--no-agent-echo-reasoning/],
  ["a server that only streams", errorReply(400, "Stream must be set to true"), "setup", /--agent-stream/],
  ["a refused tool", errorReply(400, "Invalid schema for function 'f'"), "setup", /--agent-strict-tools/],
  ["an unknown field", errorReply(400, "Unknown parameter: 'messages[1].odd'."), "setup", /--agent-api/],
  ["no quota, by code", errorReply(429, "Pay", { code: "insufficient_quota" }), "unavailable", /resume/],
  ["no quota, by type", errorReply(429, "Pay", { type: "insufficient_quota" }), "unavailable", /resume/],
  ["no credit", errorReply(402, "Pay"), "unavailable", /resume/],
  ["no credit inside a 200", errorReply(200, "Pay", { code: 402 }), "unavailable", /resume/],
  ["OpenAI's overflow", errorReply(400, "Long", { code: "context_length_exceeded" }), "context_overflow", /Long/],
  ["llama.cpp's overflow", errorReply(500, "Long", { type: "exceed_context_size_error" }), "context_overflow", /Long/],
  ["vLLM's overflow", { status: 400, body: { message: "maximum context length is 9" } }, "context_overflow", /is 9/],
  ["SGLang's overflow", errorReply(400, "Input length (9) exceeds the allowed length (8)"), "context_overflow", /9/],
  ["Bedrock's overflow", errorReply(400, "Input is too long for this model."), "context_overflow", /too long/],
  ["TGI's overflow", { status: 422, body: { error: "`inputs` tokens must be <= 8" } }, "context_overflow", /<= 8/],
  ["a request above the rate", errorReply(429, "Request too large for this model"), "outage", /too large/],
  ["a flagged request", errorReply(403, "Flagged by moderation"), "outage", /Flagged/],
  ["any other 400", { status: 400, body: { detail: "Odd\n\u001b[2Jrequest" } }, "outage", /HTTP 400 Odd \[2Jrequest$/],
])("gives up at once on %s", async (_, reply, failure, message) => {
  const { ask, requests } = await modelServing(() => reply);
  const error = await failureOf(ask());
  expect(error).toMatchObject({ failure, message: expect.stringMatching(message) });
  expect(error.message).toMatch(/^The agent model m at http/);
  expect(requests).toHaveLength(1);
});

it.each<[string, RawReply]>([
  ...[408, 409, 429, 500, 503, 529].map((status): [string, RawReply] => [`a ${status}`, errorReply(status, "Later")]),
  ["an error inside a 200", errorReply(200, "Upstream failed", { code: 502 })],
  ["an error inside a choice", choiceReply({ message: { content: "Hal" }, error: { message: "Upstream failed" } })],
  ["a reply with no choices", { status: 200, body: { choices: [] } }],
  ["a choice with no message", choiceReply({ finish_reason: "stop" })],
  ["half a body", { status: 200, body: '{"choices":[' }],
  ["a body that is no reply", { status: 200, body: { id: "1" } }],
])("retries %s with the same request", async (_, reply) => {
  const { ask, requests } = await modelServing(inTurn(reply, "Hi"));
  expect(await ask()).toMatchObject({ content: "Hi", notes: [], usage: { calls: 1 } });
  expect(requests).toEqual([requests[0], requests[0]]);
});

it("has one layer of retries", async () => {
  const { ask, requests } = await modelServing(() => errorReply(500, "Broken"));
  expect((await failureOf(ask())).failure).toBe("outage");
  expect(requests).toHaveLength(8);
});

it("stops the run when a gateway has nothing behind it", async () => {
  const { ask } = await modelServing(() => errorReply(502, "Bad gateway"));
  expect(await failureOf(ask())).toMatchObject({
    failure: "unavailable",
    message: expect.stringContaining("--agent-base-url"),
  });
});

describe("a long Retry-After", () => {
  it.each([
    { "retry-after": "600" },
    { "retry-after": new Date(Date.now() + 615_000).toUTCString() },
    { "retry-after-ms": "600000", "retry-after": "1" },
  ] as Record<string, string>[])("is honoured until the signal aborts (form %#)", async (headers) => {
    const { ask, warnings, requests } = await modelServing(() => ({ status: 429, headers }));
    const stop = new AbortController();
    const pending = ask({ signal: stop.signal });
    await vi.waitFor(() => expect(warnings).toEqual([expect.stringContaining("about 10 min")]), 10_000);
    stop.abort(new Error("Stopped"));
    await expect(pending).rejects.toThrow("Stopped");
    expect(requests).toHaveLength(1);
  });
});
