import type { JsonObject, Message, Participant, Reply } from "tausim";

interface Line {
  id: string;
  plan: string;
  paused: boolean;
  inContract: boolean;
}

const ANYTHING_ELSE = "Is there anything else?";

const call = (name: string, args: JsonObject): Reply => ({ toolCalls: [{ name, arguments: args }] });

function resultOf<Result>(messages: readonly Message[], tool: string): Result | undefined {
  const found = messages.findLast((message) => message.role === "tool" && message.name === tool && !message.error);
  return found?.content ? JSON.parse(found.content) : undefined;
}

function respond(messages: readonly Message[]): Reply {
  const last = messages.at(-1);
  const heard = messages.flatMap(({ role, content }) => (role === "user" && content ? [content] : []));
  if (last?.role === "tool" && last.error) return `I cannot do that. ${last.content}`;

  const customer = resultOf<{ id: string }>(messages, "find_customer");
  if (!customer) {
    const email = heard.at(-1)?.match(/[\w.+-]+@[\w.-]+\w/)?.[0];
    return email ? call("find_customer", { email }) : "What is your email address?";
  }
  const line = resultOf<Line>(messages, "get_line");
  if (!line) return call("get_line", { customerId: customer.id });

  if (last?.role === "tool" && last.name === "resume_line") return "Your line is back. Please use restart_router now.";
  if (last?.role === "tool" && last.name === "change_plan") {
    return `Done. You now pay $${JSON.parse(last.content).monthlyPrice} a month. ${ANYTHING_ELSE}`;
  }
  if (last?.content?.includes("light is green")) return `You are online again. ${ANYTHING_ELSE}`;
  return serve(heard, line);
}

/** Proposes what the latest request asks for, and does it after a yes. */
function serve(heard: string[], line: Line): Reply {
  const request = heard.findLast((text) => /\b(basic|fast|internet)\b/i.test(text))?.toLowerCase() ?? "";
  const agreed = /^yes\b/i.test(heard.at(-1) ?? "");
  const plan = request.match(/\b(basic|fast)\b/)?.[0];
  if (plan === "basic" && line.inContract) return "I cannot move you to a cheaper plan before your contract ends.";
  if (plan) {
    if (agreed) return call("change_plan", { lineId: line.id, plan });
    return `I will change line ${line.id} to the ${plan} plan. Shall I proceed?`;
  }
  if (!line.paused) return "I cannot find anything wrong with your line.";
  return agreed ? call("resume_line", { lineId: line.id }) : `I will resume line ${line.id}. Shall I proceed?`;
}

/** Rules in place of a model, so that the domain runs without a key. Each reply follows from the messages alone. */
export function referenceAgent(): Participant {
  return { respond: ({ messages }) => respond(messages) };
}
