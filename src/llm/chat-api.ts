import { z } from "zod";
import { isJsonObject, type Json, type JsonObject } from "../base/json.js";
import { type Api, bodyWith } from "./api.js";
import { wholeCompletion } from "./chat-stream.js";
import { Fault, faultInBody } from "./fault.js";
import { anyJson, listIn, looseCount, looseText, objectIn } from "./lenient.js";
import type { ChatMessage } from "./model.js";
import type { RawReply } from "./reply.js";

const functionSchema = z.object({ name: looseText, arguments: anyJson });

/** Gemini's own field for the signatures of its reasoning, and the one in which LiteLLM's proxy passes them on. */
const signed = { extra_content: anyJson, provider_specific_fields: anyJson };

const messageSchema = z.object({
  content: anyJson,
  refusal: looseText,
  tool_calls: z.array(z.object({ id: looseText, function: functionSchema.nullish(), ...signed })).nullish(),
  function_call: functionSchema.nullish(),
  reasoning_content: anyJson,
  reasoning: anyJson,
  reasoning_details: anyJson,
  thinking_blocks: anyJson,
  ...signed,
});

const replySchema = z.object({
  choices: z.array(z.object({ message: messageSchema.nullish(), finish_reason: looseText, error: anyJson })),
  usage: z
    .object({
      prompt_tokens: looseCount,
      completion_tokens: looseCount,
      total_tokens: looseCount,
      prompt_tokens_details: z.object({ cached_tokens: looseCount, cache_write_tokens: looseCount }).nullish(),
      completion_tokens_details: z.object({ reasoning_tokens: looseCount }).nullish(),
      prompt_cache_hit_tokens: looseCount,
      cost: looseCount,
    })
    .nullish()
    .catch(undefined),
});

type Reply = z.infer<typeof replySchema>;

const REASONING_FIELDS = ["reasoning_content", "reasoning", "reasoning_details", "thinking_blocks"] as const;

function textOf(content: Json | undefined): string {
  if (typeof content === "string") return content;
  return listIn(content)
    .map((part) => (isJsonObject(part) && part.type === "text" ? textOf(part.text) : ""))
    .join("");
}

/** LiteLLM adds the field to most replies, with nothing in it that a model needs back. */
const ifSigned = (fields: Json | undefined): Json =>
  fields && /signatures?":["[]/i.test(JSON.stringify(fields)) ? fields : null;

function echoOf(message: z.infer<typeof messageSchema>): JsonObject {
  const echo: JsonObject = {};
  // An empty string is kept too: DeepSeek wants the field back whatever it holds.
  for (const field of REASONING_FIELDS) if (message[field] != null) echo[field] = message[field];
  if (message.extra_content) echo.extra_content = message.extra_content;
  if (message.tool_calls?.some((call) => call.extra_content)) {
    echo.call_extra_content = message.tool_calls.map((call) => call.extra_content ?? null);
  }
  const ofCalls = message.tool_calls?.map((call) => ifSigned(call.provider_specific_fields)) ?? [];
  if (ofCalls.some(Boolean)) echo.call_provider_fields = ofCalls;
  const ofMessage = ifSigned(message.provider_specific_fields);
  if (ofMessage) echo.provider_fields = ofMessage;
  return echo;
}

function usageOf({ usage }: Reply): RawReply["usage"] {
  // Some providers count reasoning in the total alone. Others have it in the completion tokens already.
  const restOfTotal = usage?.prompt_tokens ? (usage.total_tokens ?? 0) - usage.prompt_tokens : 0;
  return {
    inputTokens: usage?.prompt_tokens,
    outputTokens: Math.max(usage?.completion_tokens ?? 0, restOfTotal),
    cachedTokens: usage?.prompt_tokens_details?.cached_tokens ?? usage?.prompt_cache_hit_tokens,
    cacheWriteTokens: usage?.prompt_tokens_details?.cache_write_tokens,
    reasoningTokens: usage?.completion_tokens_details?.reasoning_tokens,
    cost: usage?.cost,
  };
}

function assistantEntry(message: Extract<ChatMessage, { role: "assistant" }>, echoReasoning: boolean): object {
  const echo = objectIn(message.echo);
  const signatures = listIn(echo.call_extra_content);
  const calls = message.toolCalls?.map((call, index) => ({
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
    extra_content: signatures[index] ?? undefined,
    provider_specific_fields: listIn(echo.call_provider_fields)[index] ?? undefined,
  }));
  const entry: Record<string, unknown> = calls?.length
    ? { role: "assistant", content: message.content, tool_calls: calls }
    : { role: "assistant", content: message.content ?? "" };
  if (echoReasoning) for (const field of REASONING_FIELDS) entry[field] = echo[field];
  entry.extra_content = echo.extra_content;
  entry.provider_specific_fields = echo.provider_fields;
  return entry;
}

export const chatApi: Api = {
  path: "/chat/completions",
  sdk: async () => (await import("./openai-sdk.js")).openAiSdk,
  streamed: { stream: true, stream_options: { include_usage: true } },
  arguments: (args) => args,
  tool: (spec) => ({ type: "function", function: spec }),
  entries(message, echoReasoning) {
    if (message.role === "assistant") return [assistantEntry(message, echoReasoning)];
    if (message.role === "user") return [{ role: "user", content: message.content }];
    return [{ role: "tool", tool_call_id: message.callId, content: message.content }];
  },
  body: bodyWith("messages"),
  whole: wholeCompletion,
  read(body) {
    const reply = replySchema.safeParse(body).data;
    if (!reply) throw faultInBody(body, 200);
    const [choice] = reply.choices;
    if (choice?.error) throw faultInBody(choice.error, 200);
    if (choice?.finish_reason === "error") throw new Fault({ status: 200, text: "the reply ended in an error" });
    // A model that says nothing still has a message. Only a filter takes that away.
    if (!choice?.message && choice?.finish_reason !== "content_filter") {
      throw new Fault({ status: 200, text: "the reply holds no message" });
    }
    const message = choice.message ?? {};
    const calls = message.tool_calls?.map((call) => ({ id: call.id, ...call.function })) ?? [];
    return {
      text: textOf(message.content),
      hasText: typeof message.content === "string",
      refusal: message.refusal,
      calls: calls.length === 0 && message.function_call ? [message.function_call] : calls,
      echo: echoOf(message),
      finish: choice.finish_reason,
      usage: usageOf(reply),
    };
  },
};
