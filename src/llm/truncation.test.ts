import { expect, it } from "vitest";
import { choiceReply, LOOK_UP, modelServing } from "../../test/support/model-client.js";

const request = { system: "Follow the policy. ".repeat(200), tools: Array(50).fill(LOOK_UP) };

it.each([
  ["only the words", 900, 1],
  ["the words and the tools", 2400, 0],
  ["less than the words, as a stand-in does", 10, 0],
])("warns of dropped tools as is due when a server counts %s", async (_, prompt_tokens, expected) => {
  const { ask, warnings } = await modelServing(() => choiceReply({ message: { content: "Hi" } }, { prompt_tokens }));
  await ask(request);
  expect(warnings.filter((warning) => warning.includes("--chat-template-file"))).toHaveLength(expected);
});
