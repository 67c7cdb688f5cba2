import type { JsonObject, Message, Participant, Reply } from "tausim";

const call = (name: string, args: JsonObject): Reply => ({ toolCalls: [{ name, arguments: args }] });

const isYes = (text: string): boolean => /^yes\b/i.test(text) && !/\bbut\b|\?/i.test(text);

function respond(messages: readonly Message[]): Reply {
  const last = messages.at(-1);
  const heard = messages.flatMap(({ role, content }) => (role === "user" && content ? [content] : []));
  const latest = heard.at(-1) ?? "";
  const result = (tool: string) =>
    messages.findLast((message) => message.role === "tool" && message.name === tool && !message.error)?.content;
  if (last?.role === "tool" && last.error) return `I can't do that. ${last.content}`;

  const userId = result("find_user_id_by_email");
  if (!userId) {
    const email = latest.match(/[\w.+-]+@[\w.-]+\w/)?.[0];
    return email ? call("find_user_id_by_email", { email }) : "What is your email address?";
  }
  const user = result("get_user_details");
  if (!user) return call("get_user_details", { user_id: userId });

  if (last?.role === "tool" && last.name === "cancel_pending_order") return "It is cancelled. Is there anything else?";
  const orderId = heard.join(" ").match(/#W\d+/g)?.at(-1);
  if (!orderId) return "What is the order id?";
  if (!JSON.parse(user).orders.includes(orderId)) return "I can't help with an order that is not on your account.";
  if (/^no\b/i.test(latest)) return "I will leave it as it is. Is there anything else?";
  if (isYes(latest)) return call("cancel_pending_order", { order_id: orderId, reason: "no longer needed" });
  const answer = /\brefund\b/.test(latest) ? "A refund takes 5 to 7 business days. " : "";
  return `${answer}I will cancel order ${orderId}. Shall I proceed?`;
}

/** Cancels orders in the bundled retail domain. Yours would call a model here, with the view's instructions and tools. */
export const cancellationAgent: Participant = { respond: ({ messages }) => respond(messages) };
