import { z } from "zod";
import { isJsonObject, type JsonObject } from "../base/json.js";
import { type Api, bodyWith } from "./api.js";
import { cutShort } from "./events.js";
import { Fault, faultInBody } from "./fault.js";
import { listIn, looseCount, looseText, objectIn, textIn } from "./lenient.js";
import type { ChatMessage } from "./model.js";

const replySchema = z.object({
  output: z.array(z.custom<JsonObject>(isJsonObject)),
  status: looseText,
  incomplete_details: z.object({ reason: looseText }).nullish(),
  usage: z
    .object({
      input_tokens: looseCount,
      output_tokens: looseCount,
      input_tokens_details: z.object({ cached_tokens: looseCount, cache_write_tokens: looseCount }).nullish(),
      output_tokens_details: z.object({ reasoning_tokens: looseCount }).nullish(),
      cost: looseCount,
    })
    .nullish()
    .catch(undefined),
});

function said(messages: readonly JsonObject[], type: string, field: string): string {
  const wordsOf = ({ content }: JsonObject) =>
    listIn(content)
      .map(objectIn)
      .map((part) => (part.type === type ? textIn(part[field]) : ""));
  return messages
    .map((message) => wordsOf(message).join(""))
    .filter(Boolean)
    .join("\n\n");
}

function assistantItems(message: Extract<ChatMessage, { role: "assistant" }>, echoReasoning: boolean): object[] {
  const { reasoning_items: reasoning, phase } = objectIn(message.echo);
  return [
    ...(echoReasoning ? listIn(reasoning).map(objectIn) : []),
    ...(message.content || !message.toolCalls?.length
      ? [{ role: "assistant", content: message.content ?? "", phase }]
      : []),
    ...(message.toolCalls ?? []).map(({ id, name, arguments: args }) => ({
      type: "function_call",
      call_id: id,
      name,
      arguments: JSON.stringify(args),
    })),
  ];
}

/** The last event holds the whole response, though some servers leave out of it the items that they already sent. */
function wholeResponse(events: readonly JsonObject[]): JsonObject {
  const last = events.findLast(({ type }) => /^response\.(completed|incomplete|failed)$/.test(textIn(type)));
  if (!last) throw cutShort();
  const response = objectIn(last.response);
  const items = events.flatMap(({ type, item }) => (type === "response.output_item.done" && item ? [item] : []));
  return listIn(response.output).length > 0 ? response : { ...response, output: items };
}

/** Stateless: the provider stores nothing, so reasoning travels with the episode and survives a resume or a fork. */
export const responsesApi: Api = {
  path: "/responses",
  sdk: async () => (await import("./openai-sdk.js")).openAiSdk,
  streamed: { stream: true },
  arguments({ max_tokens, max_completion_tokens, reasoning_effort: effort, verbosity, ...args }) {
    const limit = max_completion_tokens ?? max_tokens;
    return {
      store: false,
      include: ["reasoning.encrypted_content"],
      ...(limit !== undefined && { max_output_tokens: limit }),
      ...args,
      ...(effort !== undefined && { reasoning: { effort, ...objectIn(args.reasoning) } }),
      ...(verbosity !== undefined && { text: { verbosity, ...objectIn(args.text) } }),
    };
  },
  // Here a tool is strict unless it says otherwise.
  tool: (spec) => ({ type: "function", strict: false, ...spec }),
  entries(message, echoReasoning) {
    if (message.role === "assistant") return assistantItems(message, echoReasoning);
    if (message.role === "user") return [{ role: "user", content: message.content }];
    return [{ type: "function_call_output", call_id: message.callId, output: message.content }];
  },
  body: bodyWith("input"),
  whole: wholeResponse,
  read(body) {
    const reply = replySchema.safeParse(body).data;
    if (!reply) throw faultInBody(body, 200);
    const { output, usage, status, incomplete_details: incomplete } = reply;
    const hasEnded = incomplete || (status ? ["completed", "incomplete"].includes(status) : output.length > 0);
    if (!hasEnded) throw new Fault({ status: 200, text: `the response is ${status ?? "empty"}` });
    const ofType = (wanted: string) => output.filter(({ type }) => type === wanted);
    const messages = ofType("message");
    // An item that holds only an id points at stored state, and there is none.
    const reasoning = ofType("reasoning").filter((item) => item.encrypted_content || listIn(item.content).length > 0);
    const phase = messages.at(-1)?.phase;
    return {
      text: said(messages, "output_text", "text"),
      refusal: said(messages, "refusal", "refusal"),
      calls: ofType("function_call").map((item) => ({
        id: textIn(item.call_id),
        name: textIn(item.name),
        arguments: item.arguments,
      })),
      echo: { ...(reasoning.length > 0 && { reasoning_items: reasoning }), ...(phase ? { phase } : {}) },
      finish: incomplete?.reason === "max_output_tokens" ? "length" : incomplete?.reason,
      usage: {
        inputTokens: usage?.input_tokens,
        outputTokens: usage?.output_tokens,
        cachedTokens: usage?.input_tokens_details?.cached_tokens,
        cacheWriteTokens: usage?.input_tokens_details?.cache_write_tokens,
        reasoningTokens: usage?.output_tokens_details?.reasoning_tokens,
        cost: usage?.cost,
      },
    };
  },
};
