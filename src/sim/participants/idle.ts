import { isUtterance } from "../../env/message.js";
import type { Participant } from "../../env/participant.js";
import { DONE_TOOL } from "../modes.js";
import { SIGNALS } from "../signals.js";

/** The baseline that does nothing. A task that it passes measures nothing. */
export const idleAgent: Participant = {
  respond: ({ tools }) => (tools.includes(DONE_TOOL) ? { toolCalls: [{ name: DONE_TOOL.name }] } : "Hm."),
};

/** A customer who needs no script: one line, and then goodbye. */
export const briefUser: Participant = {
  respond({ messages }) {
    const lastWords = messages.findLast((message) => isUtterance(message, "user"));
    const hasOpened = lastWords?.role === "user" && lastWords.memo === "opened";
    return hasOpened ? SIGNALS.goal_met : { content: "Hello, I need some help.", memo: "opened" };
  },
};
