import { onTestFinished } from "vitest";
import { startModelServer, type WireMessage, type WireRequest } from "./model-server.js";

/** An interpreter that has τ²-bench installed. Tests that need one skip without it. */
export const PYTHON = process.env.TAUSIM_TEST_TAU2_PYTHON;

/** A reply that calls one tool, with arguments exactly as given here. */
export const calling = (name: string, args = "{}", more: WireMessage = {}): WireMessage => ({
  tool_calls: [{ id: `call-${name}`, type: "function", function: { name, arguments: args } }],
  ...more,
});

type Line = string | WireMessage;

export interface Lines {
  agent: Line[];
  user?: Line[];
  judge?: string;
}

const embedded = (text: string, index: number) => ({ index, embedding: [text.length % 97, text.length % 89, 1] });

/** A server at which the models `agent` and `user` say their lines in turn, and any other model is the judge. It embeds too. */
export async function reciting({ agent, user = ["I need help."], judge = "" }: Lines) {
  const lineFor = ({ model, messages }: WireRequest): Line => {
    const said = messages.filter(({ role }) => role === "assistant").length;
    if (model === "user") return user[said] ?? "###STOP###";
    // The greeting, where there is one, is not the model's.
    const isGreeted = messages[1]?.role === "assistant" && !messages[1].tool_calls;
    return model === "agent" ? (agent[said - Number(isGreeted)] ?? "That is all.") : judge;
  };
  const server = await startModelServer((request) => {
    if (Array.isArray(request.input)) return { status: 200, body: { data: request.input.map(embedded) } };
    const line = lineFor(request);
    const message = { role: "assistant", content: null, ...(typeof line === "string" ? { content: line } : line) };
    const choices = [{ index: 0, message, finish_reason: "stop" }];
    // τ²-bench needs the name of the model in a reply.
    return { status: 200, body: { id: "r", object: "chat.completion", created: 0, model: request.model, choices } };
  });
  onTestFinished(server.close);
  const flagsOf = (role: string, model = role) => [`--${role}-llm`, model, `--${role}-base-url`, server.baseUrl];
  return { ...server, flagsOf, flags: [...flagsOf("agent"), ...flagsOf("user")] };
}
