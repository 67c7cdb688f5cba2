import { messageOf } from "../base/errors.js";
import type { Usage } from "../base/usage.js";
import { type Model, ModelError, type OwnModel } from "./model.js";

/** A user's client, with what it leaves out of its answers filled in. */
export function completed(model: OwnModel): Model {
  const { name, priced = false } = model;
  return {
    name,
    priced,
    async complete(request) {
      try {
        const { content = null, toolCalls = [], notes = [], echo, usage: spent } = await model.complete(request);
        const usage: Usage = { calls: 1, inputTokens: 0, outputTokens: 0, cost: null, ...spent };
        if (spent?.inputTokens === undefined && usage.calls > 0) usage.uncountedCalls = usage.calls;
        if (!content?.trim() && toolCalls.length === 0) {
          throw new ModelError("empty_reply", `${name} gave neither text nor a tool call.`, usage);
        }
        return { content, toolCalls: toolCalls.map((call) => ({ ...call, id: call.id ?? "" })), notes, echo, usage };
      } catch (error) {
        request.signal?.throwIfAborted();
        throw error instanceof ModelError ? error : new ModelError("outage", `${name} failed: ${messageOf(error)}`);
      }
    },
  };
}
