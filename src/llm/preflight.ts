import type { ToolSpec } from "../base/calls.js";
import { addUsage, type Usage } from "../base/usage.js";
import { TOOL_FLAGS } from "./explain.js";
import { type ChatMessage, type Model, ModelError } from "./model.js";

const TOOL: ToolSpec = {
  name: "get_opening_hours",
  description: "Look up when the shop in a city is open.",
  parameters: {
    type: "object",
    properties: { city: { type: "string" } },
    required: ["city"],
    additionalProperties: false,
  },
};

/** Checks in one request that a model answers, for a role that has no tools. */
export async function preflightWords(model: Model, signal?: AbortSignal): Promise<Usage> {
  const messages: ChatMessage[] = [{ role: "user", content: 'Reply with the JSON {"ready": true}.' }];
  return (await model.complete({ system: "Be brief.", messages, sample: "preflight", signal })).usage;
}

/** Checks in two requests that a model calls a tool and accepts the result. Throws a `ModelError` if it cannot. */
export async function preflightTools(model: Model, signal?: AbortSignal): Promise<Usage> {
  const request = { system: "Answer questions with your tools.", tools: [TOOL], sample: "preflight", signal };
  const question: ChatMessage = { role: "user", content: `Call ${TOOL.name} to find when the Lisbon shop opens.` };
  const { content, toolCalls: made, echo, usage } = await model.complete({ ...request, messages: [question] });
  const toolCalls = made.map((call, at) => ({ ...call, id: call.id || `c${String(at).padStart(8, "0")}` }));
  if (!toolCalls.some((call) => call.name === TOOL.name && call.malformed === undefined)) {
    throw new ModelError(
      "setup",
      `The model ${model.name} was asked to call a tool and made no valid call.\n  ${TOOL_FLAGS}, or use a model trained for tools.`,
      usage,
    );
  }
  const results = toolCalls.map(({ id }): ChatMessage => ({ role: "tool", callId: id, content: "09:00 to 18:00" }));
  const messages: ChatMessage[] = [question, { role: "assistant", content, toolCalls, echo }, ...results];
  return addUsage(usage, (await model.complete({ ...request, messages })).usage);
}
