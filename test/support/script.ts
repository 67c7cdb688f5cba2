import type { ToolSpec } from "../../src/base/calls.js";
import type { Domain } from "../../src/env/domain.js";
import type { Message, PartyMessage } from "../../src/env/message.js";
import { type ScriptInput, scriptSchema } from "../../src/env/script.js";
import { scriptUser } from "../../src/sim/participants/script/script.js";

export interface Setting {
  from?: Message[];
  tools?: ToolSpec[];
  followRequest?: Domain["followRequest"];
}

/** Plays the agent's messages to a script. Every turn gets a new participant, as after a resume. */
export async function play(input: ScriptInput, agentSays: string[], { from, tools = [], followRequest }: Setting = {}) {
  const script = scriptSchema.parse(input);
  const messages: Message[] = structuredClone(from ?? []);
  const replies: PartyMessage[] = [];
  async function respond(): Promise<void> {
    const view = { episodeId: "e", instructions: "", messages, tools, signal: new AbortController().signal };
    const reply = await scriptUser(script, { followRequest }).respond(view);
    if (typeof reply === "string") throw new Error("a script keeps a memo in what it says");
    const [call] = reply.toolCalls ?? [];
    if (!call) {
      const said: PartyMessage = { role: "user", content: reply.content ?? null };
      replies.push(Object.assign(said, { memo: reply.memo, notes: reply.notes }));
      messages.push(said);
      return;
    }
    const content = JSON.stringify(call.arguments);
    messages.push(
      { role: "user", content: null, toolCalls: [{ id: "c", name: call.name, arguments: JSON.parse(content) }] },
      { role: "tool", caller: "user", callId: "c", name: call.name, content, error: false },
    );
    await respond();
  }
  await respond();
  for (const content of agentSays) {
    messages.push({ role: "agent", content });
    await respond();
  }
  return { messages, replies, said: replies.map(({ content }) => content) };
}
