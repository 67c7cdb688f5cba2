import { expect, it } from "vitest";
import { z } from "zod";
import { errorReply, failureOf, modelServing } from "../../test/support/model-client.js";
import { askJson } from "./ask.js";

const schema = z.object({ met: z.boolean(), why: z.string().optional() });
const question = { system: "Judge.", prompt: "Was it met?", sample: "s" };

it.each([
  ['{"met":true}', { met: true }],
  ['Here:\n```json\n{"met": false}\n```\nDone.', { met: false }],
  ['The form is {"met": true}. I say {"met": false} [1].', { met: false }],
  ['A 5" pipe :-[ so {"met": true, "why": "a } and a \\" inside"}', { met: true, why: 'a } and a " inside' }],
  ['<think>{"met": true}</think>I cannot tell.', undefined],
  ['{"met": "yes"}', undefined],
  ['{"met": tr', undefined],
  ["", undefined],
])("reads %j as %j", async (reply, value) => {
  const { model, requests } = await modelServing(() => reply);
  const answer = await askJson(model, question, schema);
  expect(answer.value).toEqual(value);
  expect(answer.usage.calls).toBe(requests.length);
});

it("copes with a reply that is all brackets", async () => {
  const { model } = await modelServing(() => `${"{[".repeat(100_000)} {"met": true}`);
  expect((await askJson(model, question, schema)).value).toEqual({ met: true });
});

it("does not take a refused key for an unreadable answer", async () => {
  const { model } = await modelServing(() => errorReply(401, "No"));
  expect((await failureOf(askJson(model, question, schema))).failure).toBe("setup");
});
