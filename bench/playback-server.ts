// A Chat Completions endpoint that says again what the models "agent" and "user" said in a run file.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { Party } from "../src/env/message.js";
import { openAiMessages } from "../src/sim/openai-shape.js";
import { RunFile } from "../src/store/run-file.js";

interface Request {
  model: Party;
  messages: { role: string; content: string | null }[];
}

const { values, positionals } = parseArgs({ allowPositionals: true, options: { latency: { type: "string" } } });
const file = RunFile.open(positionals[0] ?? "");

const conversations = Array.from(file.records(), ({ taskId, messages }, at) => {
  // Openings repeat across tasks, so each gets a mark by which the agent's requests are recognised.
  const marked = messages.map((message, position) =>
    position === 1 ? { ...message, content: `${message.content} (${at})` } : message,
  );
  const saidBy = (party: Party) =>
    openAiMessages(
      party,
      marked.filter(({ role }) => role === party),
    );
  const scenario = file.task(taskId)?.scenario ?? "";
  return { scenario, opening: marked[1]?.content, agent: saidBy("agent"), user: saidBy("user") };
});

function replyTo({ model, messages }: Request): object | undefined {
  const conversation = conversations.find(({ scenario, opening }) =>
    model === "user" ? messages[0]?.content?.includes(scenario) : messages[2]?.content === opening,
  );
  return conversation?.[model][messages.filter(({ role }) => role === "assistant").length];
}

const server = createServer(async (request, response) => {
  const message = replyTo((await json(request)) as Request);
  if (Number(values.latency) > 0) await setTimeout(Number(values.latency));
  response.writeHead(message ? 200 : 400, { "content-type": "application/json" });
  response.end(JSON.stringify(message ? { choices: [{ message }] } : { error: "nothing was recorded for this" }));
});
server.keepAliveTimeout = 60_000;
server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }, () => {
  console.log(JSON.stringify({ baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` }));
});
