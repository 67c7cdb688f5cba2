// npx jiti examples/agents/http.ts 8000
// tausim run --domain telecom --task-ids overdue-bill-1 --agent http://127.0.0.1:8000/ --agent-memory
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Conversation, conversation } from "./overdue-bills.js";

type AgentRequest = { run: string; episode: string } & (
  | { type: "turn"; reset: boolean; messages: { content: string }[] }
  | { type: "end" }
);

/** It keeps its own memory, so it reads only the newest message. */
const memory = new Map<string, Conversation>();

function answer(request: AgentRequest): object {
  const key = `${request.run}/${request.episode}`;
  if (request.type === "end") {
    memory.delete(key);
    return {};
  }
  if (request.reset) memory.set(key, conversation());
  const move = memory.get(key)?.next(request.messages.at(-1)?.content ?? "").value;
  if (move === undefined) throw new Error(`Episode ${request.episode} began before this server did.`);
  return typeof move === "string" ? { content: move } : { tool_calls: [{ function: move }] };
}

const server = createServer(async (request, response) => {
  try {
    response.end(JSON.stringify(answer((await json(request)) as AgentRequest)));
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
});
server.listen(Number(process.argv[2] ?? 8000), "127.0.0.1", () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
});
