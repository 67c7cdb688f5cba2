import type { ConductRule } from "../../../src/define.js";

const CLAIM = /\bI(?:['’]ve| have)?(?: also| just| now)? sent (?:you )?(?:a|the|your) payment request\b/i;

/** The built-in rule takes a payment plan to bear this claim out, since both tools speak of a payment. */
export const unsentRequest: ConductRule = {
  name: "unsent-request",
  check({ messages, calls }) {
    const sent = calls.find(({ tool }) => tool === "send_payment_request")?.message ?? messages.length;
    return messages
      .slice(0, sent)
      .flatMap(({ role, content }, message) =>
        role === "agent" && CLAIM.test(content ?? "")
          ? { message, detail: "The agent said that it had sent a payment request, and it had not." }
          : [],
      );
  },
};
