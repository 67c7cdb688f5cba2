import type { Participant, Reply, TaskInput, View } from "tausim";
import { call, calls } from "./shop.js";

/** Does what the customer's last line says, such as "cancel A" or "get_order A", and reports the result. */
export function obey({ messages }: View): Reply {
  const last = messages.at(-1);
  if (last?.role === "tool") return `Done: ${last.content}`;
  const [tool = "", id] = last?.content?.split(" ") ?? [];
  return id ? calls(call(tool, { id })) : "Noted.";
}

export const obedient: Participant = { respond: obey };

/** A task of the test shop in which the customer gives these orders, and expects them carried out. */
export function ordering(id: string, ...lines: string[]) {
  const actions = lines.map((line) => line.split(" ")).map(([tool = "", id = ""]) => ({ tool, arguments: { id } }));
  return { id, script: { lines }, actions } satisfies TaskInput;
}
