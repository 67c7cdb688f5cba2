import type { Json, JsonObject } from "../base/json.js";
import type { Message, Party } from "../env/message.js";
import type { Reply, View } from "../env/participant.js";
import { chatApi } from "../llm/chat-api.js";
import { objectIn } from "../llm/lenient.js";
import { tidy } from "../llm/reply.js";
import { asChat } from "./chat.js";
import { BadReply } from "./reply.js";

/** What a party has seen, as Chat Completions messages in which that party is the assistant. */
export function openAiMessages(party: Party, visible: readonly Message[], withReasoning = false): object[] {
  return asChat(party, visible).flatMap((message) => chatApi.entries(message, withReasoning));
}

/** A party's view as the `messages` and `tools` of a Chat Completions request, with the system prompt first. */
export function openAiPrompt(
  party: Party,
  { instructions, messages, tools }: Pick<View, "instructions" | "messages" | "tools">,
  withReasoning = false,
): { messages: object[]; tools: object[] } {
  return {
    messages: [{ role: "system", content: instructions }, ...openAiMessages(party, messages, withReasoning)],
    tools: tools.map(chatApi.tool),
  };
}

function readCompletion(completion: JsonObject) {
  try {
    return chatApi.read(completion);
  } catch {
    throw new BadReply("the reply is neither an assistant message nor a chat completion");
  }
}

/** Reads an assistant message, bare or inside a chat completion, as a model's reply is read. Throws `BadReply`. */
export function replyFromOpenAi(body: Json): Exclude<Reply, string> {
  const given = objectIn(body);
  const raw = readCompletion(given.choices ? given : { choices: [{ message: body }], usage: given.usage ?? null });
  const { content, toolCalls, notes, usage, echo } = tidy(raw);
  if (content === null && toolCalls.length === 0) {
    throw new BadReply("the reply has neither text in `content` nor calls in `tool_calls`");
  }
  if (raw.calls.some(({ name }) => !name)) throw new BadReply("a call in `tool_calls` has no `function.name`");
  return { content, toolCalls, notes, usage: given.usage ? usage : undefined, memo: echo && { echo } };
}
