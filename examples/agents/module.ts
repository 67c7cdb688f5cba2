// tausim run --domain telecom --task-ids overdue-bill-1 --agent examples/agents/module.ts
import type { Reply, View } from "tausim";
import { conversation, type Move } from "./overdue-bills.js";

/** Stateless: each reply follows from the view alone, so an episode can be resumed or forked anywhere. */
export default function respond({ messages }: View): Reply {
  const rules = conversation();
  let move: Move = "";
  for (const { role, content } of messages) if (role !== "agent") move = rules.next(content ?? "").value;
  return typeof move === "string" ? move : { toolCalls: [move] };
}
