import { randomUUID } from "node:crypto";
import { type Message, type Part, SendMessageRequest, type Task, TaskState, taskStateToJSON } from "@a2a-js/sdk";
import { InputError } from "../../base/errors.js";
import { sleep } from "../../llm/abort.js";
import type { Scrubber } from "../../llm/scrub.js";
import { type Channel, excerpt, type WireRequest } from "../wire.js";
import { clientFor } from "./client.js";

const POLL_MS = 250;
const UNDER_WAY: readonly unknown[] = [TaskState.TASK_STATE_SUBMITTED, TaskState.TASK_STATE_WORKING];

/** Where an episode's conversation stands with the agent. */
interface Thread {
  contextId?: string;
  /** A task that waits for the customer's answer. */
  taskId?: string;
  /** A task repeats its artifacts with every reply. */
  heard: Set<string>;
}

/** The text is what followed the agent's last reply. Everything that a URL would be sent goes in the metadata. */
function messageFor(request: WireRequest, { contextId, taskId }: Thread): SendMessageRequest {
  const messages: { role?: string; content?: string }[] = request.messages ?? [];
  const news = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  const parts = news.map(({ content }) => ({ text: content }));
  const message = {
    messageId: randomUUID(),
    contextId,
    taskId,
    role: "ROLE_USER",
    parts,
    metadata: { tausim: request },
  };
  return SendMessageRequest.fromJSON({ message });
}

const textIn = (parts: readonly Part[]): string =>
  parts.flatMap(({ content }) => (content?.$case === "text" ? content.value : [])).join("\n");

/** Text parts are the agent's words. A data part may hold the other fields of a reply, such as its calls. */
function replyIn(parts: readonly Part[]): string {
  const data = parts.flatMap(({ content }) => (content?.$case === "data" ? [content.value] : []));
  const { tool_calls, usage } = Object.assign({}, ...data);
  return JSON.stringify({ content: textIn(parts), tool_calls, usage });
}

/** A finished task's answer is in its artifacts, and its status then only says "done". One that waits asks in its status. */
function partsOf({ status, artifacts }: Task, thread: Thread, scrub: Scrubber): Part[] {
  const { state = TaskState.TASK_STATE_UNSPECIFIED, message } = status ?? {};
  const said = message?.parts ?? [];
  const fresh = artifacts.filter((artifact) => !thread.heard.has(JSON.stringify(artifact)));
  const made = fresh.flatMap(({ parts }) => parts);
  const waits = state === TaskState.TASK_STATE_INPUT_REQUIRED;
  thread.heard = new Set(waits ? artifacts.map((artifact) => JSON.stringify(artifact)) : []);
  if (waits) return [...made, ...said];
  // An agent may reject a request that its policy forbids.
  if (state === TaskState.TASK_STATE_COMPLETED || state === TaskState.TASK_STATE_REJECTED) {
    return textIn(made) ? made : [...made, ...said];
  }
  const problem = `its task ended in ${taskStateToJSON(state)}: ${excerpt(textIn(said), scrub)}`;
  if (state !== TaskState.TASK_STATE_AUTH_REQUIRED) throw new Error(problem);
  throw new InputError({ field: "agent", problem, fix: "Give the agent the credentials that it asks for." });
}

/** Talks to an A2A agent, with one context for each episode. */
export async function a2aChannel(address: string, scrub: Scrubber): Promise<Channel> {
  const client = await clientFor(address, scrub);
  const threads = new Map<string, Thread>();
  return {
    async ask(episodeId, request, signal) {
      const thread = threads.get(episodeId) ?? { heard: new Set<string>() };
      threads.set(episodeId, thread);
      let result: Message | Task = await client.sendMessage(messageFor(request, thread), { signal });
      while ("status" in result && UNDER_WAY.includes(result.status?.state)) {
        await sleep(POLL_MS, signal);
        result = await client.getTask({ tenant: "", id: result.id }, { signal });
      }
      thread.contextId = result.contextId || thread.contextId;
      if ("messageId" in result) return replyIn(result.parts);
      thread.taskId = result.status?.state === TaskState.TASK_STATE_INPUT_REQUIRED ? result.id : undefined;
      return replyIn(partsOf(result, thread, scrub));
    },
    close: async (episodeId) => void threads.delete(episodeId),
  };
}
