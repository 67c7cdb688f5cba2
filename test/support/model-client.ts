import { onTestFinished } from "vitest";
import type { ToolSpec } from "../../src/base/calls.js";
import { createModel, type ModelOptions } from "../../src/llm/client.js";
import { type ChatRequest, type Completion, ModelError } from "../../src/llm/model.js";
import type { ModelSettings } from "../../src/llm/settings.js";
import { type ModelHandler, type ModelReply, type RawReply, startModelServer } from "./model-server.js";

export const LOOK_UP: ToolSpec = {
  name: "look_up",
  description: "Find an order.",
  parameters: { type: "object", properties: { id: { type: "string" } }, required: ["id"] },
};

export const HELLO: ChatRequest = { system: "Be brief.", messages: [{ role: "user", content: "Hello" }], sample: "s" };

/** An agent model in front of a stand-in server that lasts as long as the test. */
export async function modelServing(
  handler: ModelHandler,
  settings: Partial<ModelSettings> = {},
  options?: ModelOptions,
) {
  const { baseUrl, requests, close } = await startModelServer(handler);
  onTestFinished(close);
  const warnings: string[] = [];
  const warn = (message: string) => warnings.push(message);
  const model = await createModel("agent", { model: "m", baseUrl, ...settings }, { warn, ...options });
  const ask = (request: Partial<ChatRequest> = {}) => model.complete({ ...HELLO, ...request });
  return { model, ask, baseUrl, requests, warnings };
}

/** Gives each reply once, and the last one from then on. */
export function inTurn(first: ModelReply, ...rest: ModelReply[]): ModelHandler {
  const replies = [first, ...rest];
  return () => replies.shift() ?? rest.at(-1) ?? first;
}

export function errorReply(status: number, message: string, fields: object = {}): RawReply {
  return { status, headers: { "retry-after-ms": "1" }, body: { error: { message, ...fields } } };
}

export function choiceReply(choice: object, usage?: object): RawReply {
  return { status: 200, body: { choices: [choice], usage } };
}

/** The request that follows a reply, as it would be after a save and a resume. */
export function following({ content, toolCalls, echo }: Completion): Pick<ChatRequest, "messages"> {
  const results = toolCalls.map(({ id }) => ({ role: "tool", callId: id, content: "done" }));
  const messages = [...HELLO.messages, { role: "assistant", content, toolCalls, echo }, ...results];
  return { messages: JSON.parse(JSON.stringify(messages)) };
}

export async function failureOf(pending: Promise<unknown>): Promise<ModelError> {
  const outcome = await pending.catch((error: unknown) => error);
  if (outcome instanceof ModelError) return outcome;
  throw new Error(`Expected a ModelError, got ${outcome instanceof Error ? outcome.stack : JSON.stringify(outcome)}`);
}
