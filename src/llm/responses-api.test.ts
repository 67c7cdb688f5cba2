import { expect, it } from "vitest";
import { errorReply, following, inTurn, LOOK_UP, modelServing } from "../../test/support/model-client.js";

const thought = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "c2VjcmV0" };
const call = { type: "function_call", call_id: "call_1", name: "look_up", arguments: '{"id":"7"}' };
const saying = (...content: object[]) => ({ type: "message", role: "assistant", content });
const text = { type: "output_text", text: "One moment." };
const output = (items: object[], fields: object = {}) => ({
  status: 200,
  body: { error: null, output: items, ...fields },
});

it("carries reasoning items through a save and a resume", async () => {
  const usage = {
    input_tokens: 100,
    output_tokens: 30,
    input_tokens_details: { cached_tokens: 10 },
    output_tokens_details: { reasoning_tokens: 20 },
  };
  const items = [thought, { type: "reasoning", id: "rs_stored" }, { ...saying(text), phase: "commentary" }, call];
  const { ask, requests } = await modelServing(
    (_, { url }) => (url === "/v1/responses" ? output(items, { usage }) : { status: 404 }),
    { api: "responses", args: { reasoning_effort: "low", max_tokens: 500 } },
  );
  const reply = await ask({ tools: [LOOK_UP] });
  expect(reply).toMatchObject({
    content: "One moment.",
    toolCalls: [{ id: "call_1", name: "look_up", arguments: { id: "7" } }],
    usage: { inputTokens: 100, outputTokens: 30, cachedTokens: 10, reasoningTokens: 20 },
  });
  await ask({ ...following(reply), tools: [LOOK_UP] });
  expect(requests[1]).toEqual({
    model: "m",
    store: false,
    include: ["reasoning.encrypted_content"],
    max_output_tokens: 500,
    reasoning: { effort: "low" },
    tools: [{ type: "function", strict: false, ...LOOK_UP }],
    input: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Hello" },
      thought,
      { role: "assistant", content: "One moment.", phase: "commentary" },
      call,
      { type: "function_call_output", call_id: "call_1", output: "done" },
    ],
  });
});

it("resamples a reply that is all reasoning, retries a failed one and records a refusal", async () => {
  const { ask } = await modelServing(
    inTurn(
      output([thought], { incomplete_details: { reason: "max_output_tokens" } }),
      output([], { error: { code: "server_error", message: "Try again" } }),
      output([saying({ type: "refusal", refusal: "No." })]),
    ),
    { api: "responses" },
  );
  expect(await ask()).toMatchObject({
    content: "No.",
    notes: [expect.stringMatching(/^resampled.*truncated/), expect.stringMatching(/^refusal/)],
    usage: { calls: 2 },
  });
});

it("stops asking for encrypted reasoning from a model that has none", async () => {
  const refusal = errorReply(400, "Encrypted content is not supported with this model.", { param: "include" });
  const { ask } = await modelServing((body) => (body.include ? refusal : output([saying(text)])), { api: "responses" });
  expect((await ask()).content).toBe("One moment.");
});

it("gives messages their type once a server asks for it, as llama.cpp does", async () => {
  const { ask, requests } = await modelServing(
    inTurn(output([saying(text), call]), errorReply(400, "Cannot determine type of 'item'"), output([saying(text)])),
    { api: "responses" },
  );
  await ask(following(await ask()));
  const types = ["message", "message", "function_call", "function_call_output"];
  expect(requests[2]?.input).toMatchObject([{ role: "system" }, ...types.map((type) => ({ type }))]);
});
