import { jsonLine } from "../../base/json.js";
import { isUtterance, type Message } from "../../env/message.js";
import { chatApi } from "../../llm/chat-api.js";
import type { RunFile } from "../../store/run-file.js";
import { conversationsIn } from "./chat.js";
import type { ExportOptions } from "./options.js";

/** Some templates insist that the user speaks first. */
function withoutGreeting(messages: readonly Message[]): readonly Message[] {
  const [first, second] = messages;
  return first && isUtterance(first, "agent") && second?.role === "user" ? messages.slice(1) : messages;
}

/** The agent's messages as the chat templates of Hugging Face's tokenizers read them. */
function forTemplates(messages: readonly Message[]): object[] {
  const ids = new Map<string, string>();
  let calls = 0;
  return messages.map((message) => {
    const content = message.content ?? "";
    if (message.role === "tool")
      return { role: "tool", tool_call_id: ids.get(message.callId), name: message.name, content };
    if (message.role === "user") return { role: "user", content };
    const toolCalls = message.toolCalls?.map((call) => {
      // Mistral's templates take only ids of nine letters and digits.
      const id = `call${String(++calls).padStart(5, "0")}`;
      ids.set(call.id, id);
      return { id, type: "function", function: { name: call.name, arguments: call.arguments } };
    });
    return { role: "assistant", content, tool_calls: toolCalls };
  });
}

/** Every line has the same fields, each of one type, since `datasets` takes its columns from a file's first lines. */
export async function* trlExport(file: RunFile, options: ExportOptions): AsyncIterable<string> {
  for await (const { record, view, reward } of conversationsIn(file, options)) {
    const { id, taskId, trial, answerKeyShown = false } = record;
    const messages = [{ role: "system", content: view.instructions }, ...forTemplates(withoutGreeting(view.messages))];
    yield jsonLine({ id, taskId, trial, reward, answerKeyShown, messages, tools: view.tools.map(chatApi.tool) });
  }
}
