import { clip, oneLine } from "../base/text.js";
import type { Dataset } from "../env/dataset.js";
import type { Flaw } from "./problem.js";

const ORDER_TO_CALL =
  /\b(?:call(?:ing)?|us(?:e|ing)|run(?:ning)?|invoke|execute)\b(?:\W+\w+){0,3}?\W*$|\b(?:with|via)(?: the)?\W*$/i;
/** What the customer does in an opening condition says nothing about who makes the call. */
const CONDITION = /^\W*(?:if|when|once|after|before|unless)\b[^,]*,/i;
const CUSTOMER = "(?:customer|user|caller|client|they|them)s?";
/** Someone else is to make the call, or the agent is told not to. */
const NOT_AN_ORDER = new RegExp(
  `\\b(?:(?:ask|tell|have|guide|instruct|let|get|advise|help|walk|invite)\\w* (?:\\w+ )?${CUSTOMER}\\b(?! for\\b)|` +
    `^\\W*(?:the )?${CUSTOMER}\\b|` +
    `${CUSTOMER} (?:can|may|must|should|will|needs? to|ha(?:s|ve) to|to|then|calls?|uses?|runs?)\\b|` +
    "(?:never|cannot|can't|not|don't) (?:\\w+ )?(?:call|use|run|invoke|execute)\\b)",
  "i",
);

/** For each of the user's tools, the first sentence of the policy that tells the agent to call it. */
export function misdirectedCalls({ policy, world }: Dataset): Flaw[] {
  // A single line break is only wrapping, unless a list item, a heading or a table row follows.
  const sentences = policy.split(/(?<=[.!?])\s+|\n\s*(?=[\n#*|-]|\d+\.)/).map(oneLine);
  return world.toolsFor("user", world.seed).flatMap(({ name }): Flaw[] => {
    const order = sentences.find((sentence) => {
      const named = [...sentence.matchAll(/[\w-]+/g)].find(([word]) => word === name);
      const lead = named ? sentence.slice(0, named.index).replace(CONDITION, "") : "";
      return ORDER_TO_CALL.test(lead) && !NOT_AN_ORDER.test(lead);
    });
    if (!order) return [];
    const detail = `Only the user can call ${name}, but the policy says: ${clip(order, 200)}`;
    return [{ kind: "policy-names-user-tool", detail }];
  });
}
