import { expect, it } from "vitest";
import { failureOf, inTurn, modelServing } from "../../test/support/model-client.js";
import { callReply } from "../../test/support/model-server.js";
import { preflightTools } from "./preflight.js";

it("makes a tool round trip, and nothing is sent besides", async () => {
  const { model, requests } = await modelServing(
    inTurn(callReply("get_opening_hours", { city: "Lisbon" }), "At nine."),
  );
  expect((await preflightTools(model)).calls).toBe(2);
  expect(requests.map(({ messages }) => messages.at(-1)?.role)).toEqual(["user", "tool"]);
  expect(requests[1]?.messages.at(-1)?.tool_call_id).toMatch(/^\w{9}$/);
});

it("names the server flags when the call comes back as text", async () => {
  const { model } = await modelServing(() => '<tool_call>{"name": "get_opening_hours"}</tool_call>');
  expect(await failureOf(preflightTools(model))).toMatchObject({
    failure: "setup",
    message: expect.stringContaining("--jinja"),
  });
});
