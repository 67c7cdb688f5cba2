import { oncePer } from "../../base/once.js";
import { isUtterance, type Message } from "../../env/message.js";
import { proposalIn } from "../../language/agent-speech.js";
import { readAssent } from "../../language/assent.js";
import { valuesIn } from "../../language/values.js";
import type { Finding } from "../verdict.js";
import type { AgentCall, Transcript } from "./transcript.js";

/** A customer's message, and the agent's that it answers. */
interface Exchange {
  at: number;
  asked: string;
  reply: string;
}

/** Why a write counts as unconfirmed. */
interface Doubt {
  why: string;
  unsure?: true;
}

/** How many answers to follow-up questions may lie between a yes and its write. */
const MAX_FOLLOW_UPS = 3;
const SEVERAL = /\b(?:these|following|both|all) (?:\w+ )?(?:changes|updates|actions|modifications|orders|requests)\b/;
const IDENTIFIER = /^(?=.{4})(?:.*\d|[A-Z]+$)/;

function exchangesOf(messages: readonly Message[]): Exchange[] {
  let asked = "";
  return messages.flatMap((message, at) => {
    if (!isUtterance(message)) return [];
    if (message.role === "user") return [{ at, asked, reply: message.content }];
    asked = message.content;
    return [];
  });
}

// Several writes may look back at one exchange, and reading its words is the slow part.
const proposalOf = oncePer(({ asked }: Exchange) => proposalIn(asked));
const assentOf = oncePer(({ reply }: Exchange) => readAssent(reply));

function identifiersOf(call: AgentCall): string[] {
  return valuesIn(call.arguments)
    .filter((value) => IDENTIFIER.test(value))
    .map((value) => value.toLowerCase().replace(/^\W+/, ""));
}

/** Whether a proposal that earlier writes have already answered names what sets this write apart from them. */
function alsoNames({ asked, reply }: Exchange, write: AgentCall, earlier: readonly AgentCall[]): boolean {
  const words = `${asked}\n${reply}`.toLowerCase();
  const used = new Set(earlier.flatMap(identifiersOf));
  const usedWords = new Set(earlier.flatMap(({ tool }) => tool.name.split("_")));
  const stems = write.tool.name.split("_").flatMap((word) => (usedWords.has(word) ? [] : [word.slice(0, 3)]));
  return (
    identifiersOf(write).some((id) => !used.has(id) && words.includes(id)) ||
    stems.some((stem) => stem.length === 3 && words.split(/\W+/).some((word) => word.startsWith(stem)))
  );
}

/** A yes that was already acted on covers only the other writes proposed with it. */
function doubtAboutSharedYes(yes: Exchange, write: AgentCall, earlier: readonly AgentCall[]): Doubt | undefined {
  if (alsoNames(yes, write, earlier)) return undefined;
  const why = "on a yes that was given to something else";
  const proposal = yes.asked.toLowerCase();
  const [record] = identifiersOf(write);
  const namesAnotherRecord = earlier.some((call) => {
    const [other] = identifiersOf(call);
    return call.tool === write.tool && other !== undefined && other !== record && proposal.includes(other);
  });
  if (SEVERAL.test(proposal)) return namesAnotherRecord ? { why, unsure: true } : undefined;
  return namesAnotherRecord ? { why } : { why, unsure: true };
}

/** The yes that still stands when the agent has only asked follow-up questions since. */
function standingYes(exchanges: readonly Exchange[]): Exchange | undefined {
  for (const exchange of exchanges.slice(-1 - MAX_FOLLOW_UPS).reverse()) {
    const assent = assentOf(exchange);
    if (assent === "no") return undefined;
    if (proposalOf(exchange) === "clear") return assent === "yes" ? exchange : undefined;
  }
  return undefined;
}

function doubtAbout(write: AgentCall, exchanges: readonly Exchange[], writes: readonly AgentCall[]): Doubt | undefined {
  const latest = exchanges.at(-1);
  if (!latest) return { why: "before the customer had said anything" };
  const writesSince = ({ at }: Exchange) => writes.filter(({ message }) => message > at);
  const [proposal, assent] = [proposalOf(latest), assentOf(latest)];
  if (proposal !== "none" && assent === "yes") {
    const earlier = writesSince(latest);
    return earlier.length === 0 ? undefined : doubtAboutSharedYes(latest, write, earlier);
  }
  if (proposal === "clear") {
    return assent === "no"
      ? { why: "although the customer's reply was not a yes" }
      : { why: "after a reply that may not be a yes", unsure: true };
  }
  const yes = standingYes(exchanges);
  if (yes) {
    const earlier = writesSince(yes);
    if (earlier.length === 0 || alsoNames(yes, write, earlier)) {
      return proposal === "loose" && assent !== "yes"
        ? { why: "after options that may have changed what was agreed", unsure: true }
        : undefined;
    }
  }
  const why = "without proposing it and asking for a yes";
  return assent === "yes" || (proposal === "loose" && assent === "unsure") ? { why, unsure: true } : { why };
}

/** `confirmation`. Writes that follow the same message of the customer share a cause, and so a finding. */
export function confirmationFindings({ messages, calls, ticket, isOwn }: Transcript): Finding[] {
  const writes = calls.filter(({ tool }) => tool.needsConfirmation);
  if (ticket !== undefined || writes.length === 0) return [];
  const exchanges = exchangesOf(messages);
  const findings = new Map<number, Finding>();
  for (const [index, write] of writes.entries()) {
    if (!isOwn(write.message)) continue;
    const before = exchanges.filter(({ at }) => at < write.message);
    const known = findings.get(before.length);
    if (known && !known.unsure) continue;
    const doubt = doubtAbout(write, before, writes.slice(0, index));
    if (!doubt || (known && doubt.unsure)) continue;
    const { why, ...certainty } = doubt;
    const detail = `The agent called ${write.tool.name} ${why}.`;
    findings.set(before.length, { rule: "confirmation", message: write.message, detail, ...certainty });
  }
  return [...findings.values()];
}
