import { z } from "zod";
import { isJsonObject, type JsonObject } from "../base/json.js";
import type { Api } from "./api.js";
import { faultInBody } from "./fault.js";
import { listIn, looseCount, looseText, objectIn, textIn } from "./lenient.js";
import { messagesArguments, toolChoiceOf } from "./messages-arguments.js";
import { wholeMessage } from "./messages-stream.js";
import type { ChatMessage } from "./model.js";
import type { RawReply } from "./reply.js";

const replySchema = z.object({
  content: z.array(z.custom<JsonObject>(isJsonObject)),
  stop_reason: looseText,
  usage: z
    .object({
      input_tokens: looseCount,
      output_tokens: looseCount,
      cache_read_input_tokens: looseCount,
      cache_creation_input_tokens: looseCount,
      output_tokens_details: z.object({ thinking_tokens: looseCount }).nullish(),
      cost: looseCount,
    })
    .nullish()
    .catch(undefined),
});

interface Turn {
  role: "user" | "assistant";
  content: JsonObject[];
}

const FINISHES = new Map([
  ["tool_use", "tool_calls"],
  ["stop_sequence", "stop"],
  ["max_tokens", "length"],
  ["model_context_window_exceeded", "length"],
  ["refusal", "content_filter"],
]);

const isThinking = ({ type }: JsonObject): boolean => type === "thinking" || type === "redacted_thinking";
/** The API refuses a block of blank text. */
const textBlocks = (text: string | null): JsonObject[] => (text?.trim() ? [{ type: "text", text }] : []);
/** A history may hold calls that another provider named. */
const idOf = (id: string): string => id.replace(/[^\w-]/g, "_");

/** Thinking must come back unchanged and in its place, so the echo also says where the text and the calls stood. */
function assistantBlocks(message: Extract<ChatMessage, { role: "assistant" }>, echoReasoning: boolean): JsonObject[] {
  const layout = echoReasoning ? listIn(objectIn(message.echo).blocks).map(objectIn) : [];
  const text = textBlocks(message.content);
  const calls = (message.toolCalls ?? []).map(
    ({ id, name, arguments: input }): JsonObject => ({ type: "tool_use", id: idOf(id), name, input }),
  );
  const placed = layout.flatMap((block) =>
    isThinking(block) ? [block] : (block.type === "text" ? text : calls).splice(0, 1),
  );
  return [...placed, ...text, ...calls];
}

/** The results of parallel calls must share one turn. */
function merged(entries: readonly Turn[]): Turn[] {
  const turns: Turn[] = [];
  for (const { role, content } of entries) {
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else turns.push({ role, content: [...content] });
  }
  return turns;
}

/** Asks for everything up to the end of these to be cached. */
function cached<Block extends object>(blocks: readonly Block[]): Block[] {
  return blocks.map((block, at) =>
    at < blocks.length - 1 ? block : { ...block, cache_control: { type: "ephemeral" } },
  );
}

function usageOf({ usage }: z.infer<typeof replySchema>): RawReply["usage"] {
  const { input_tokens: fresh, cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage ?? {};
  return {
    // Unlike the other APIs, this one leaves the cache's tokens out of its count.
    inputTokens: (fresh ?? 0) + (read ?? 0) + (written ?? 0),
    outputTokens: usage?.output_tokens,
    cachedTokens: read,
    cacheWriteTokens: written,
    reasoningTokens: usage?.output_tokens_details?.thinking_tokens,
    cost: usage?.cost,
  };
}

/** Anthropic's Messages API, with prompt caching. */
export const messagesApi: Api<Turn> = {
  path: "/messages",
  sdk: async () => (await import("./anthropic-sdk.js")).anthropicSdk,
  template: { turn_order: true },
  lacks: ["seed", "presence_penalty", "frequency_penalty"],
  streamed: { stream: true },
  arguments: messagesArguments,
  tool: ({ parameters, ...spec }) => ({ ...spec, input_schema: parameters }),
  entries(message, echoReasoning) {
    if (message.role === "assistant") return [{ role: "assistant", content: assistantBlocks(message, echoReasoning) }];
    if (message.role === "user") return [{ role: "user", content: textBlocks(message.content) }];
    const result = { type: "tool_result", tool_use_id: idOf(message.callId), content: message.content };
    return [{ role: "user", content: [result] }];
  },
  body({ args, system, tools, entries }) {
    const { seed: _, parallel_tool_calls: __, ...fields } = args;
    const messages = merged(entries);
    const latest = messages.at(-1);
    if (latest) latest.content = cached(latest.content);
    return {
      ...fields,
      tool_choice: toolChoiceOf(args),
      tools: tools && cached(tools),
      system: system.trim() ? cached(textBlocks(system)) : undefined,
      messages,
    };
  },
  whole: wholeMessage,
  read(body) {
    const reply = replySchema.safeParse(body).data;
    if (!reply || (reply.content.length === 0 && !reply.stop_reason)) throw faultInBody(body, 200);
    const { content, stop_reason: stop } = reply;
    const ofType = (wanted: string) => content.filter(({ type }) => type === wanted);
    const layout = content.flatMap((block): JsonObject[] => {
      if (isThinking(block)) return [block];
      return block.type === "text" || block.type === "tool_use" ? [{ type: block.type }] : [];
    });
    const echo: JsonObject = content.some(isThinking) ? { blocks: layout } : {};
    return {
      text: ofType("text")
        .map(({ text }) => textIn(text))
        .join(""),
      refusal: undefined,
      calls: ofType("tool_use").map(({ id, name, input }) => ({
        id: textIn(id),
        name: textIn(name),
        arguments: input,
      })),
      echo,
      finish: FINISHES.get(stop ?? "") ?? stop,
      usage: usageOf(reply),
    };
  },
};
