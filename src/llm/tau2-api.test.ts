import { expect, test } from "vitest";
import { failureOf, following, inTurn, LOOK_UP, modelServing } from "../../test/support/model-client.js";
import { calling } from "../../test/support/tau2-python.js";
import { pythonJson } from "./tau2-api.js";

const likeTau2 = { likeTau2: true };

test.each([
  ['{"a":[250.0,250,2.50,-0.0,-0]}', '{"a": [250.0, 250, 2.5, -0.0, 0]}'],
  [
    "[1e3,1e15,1e16,0.0001,0.00001,1.5e-7,1e400]",
    "[1000.0, 1000000000000000.0, 1e+16, 0.0001, 1e-05, 1.5e-07, Infinity]",
  ],
  ['["é😀\\/","a,b:c",null]', '["\\u00e9\\ud83d\\ude00/", "a,b:c", null]'],
])("writes %s as Python does", (json, written) => {
  expect(pythonJson(json)).toBe(written);
});

test("sends a call back as it was made, with the request's seed and without reasoning", async () => {
  const reply = calling("look_up", '{"id":7.0}', {
    content: "\n",
    reasoning_content: "Hm.",
    provider_specific_fields: { thought_signature: "c2ln" },
  });
  const { ask, requests } = await modelServing(inTurn(reply), { args: { seed: 1 } }, likeTau2);
  await ask({ ...following(await ask()), tools: [LOOK_UP], seed: 5 });
  expect(requests[0]).not.toHaveProperty("tool_choice");
  expect(requests[1]).toMatchObject({ seed: 5, tool_choice: "auto" });
  expect(requests[1]!.messages[2]).toEqual({
    role: "assistant",
    content: "\n",
    tool_calls: [
      {
        id: "call-look_up",
        name: "look_up",
        type: "function",
        function: { name: "look_up", arguments: '{"id": 7.0}' },
      },
    ],
  });
});

test("repairs no reply", async () => {
  const twice = { tool_calls: [...calling("look_up").tool_calls!, ...calling("look_up").tool_calls!] };
  const { ask, requests } = await modelServing(inTurn("Well <think>hm</think> yes ", twice, ""), {}, likeTau2);
  expect((await ask()).content).toBe("Well <think>hm</think> yes ");
  expect((await ask()).toolCalls.map(({ id }) => id)).toEqual(["call-look_up", "call-look_up"]);
  expect(await failureOf(ask())).toMatchObject({ failure: "empty_reply" });
  expect(requests).toHaveLength(3);
});
