import { sameJson } from "../../base/json.js";
import { once } from "../../base/once.js";
import { clip } from "../../base/text.js";
import { type AnsweredCall, isUtterance, type Message } from "../../env/message.js";
import { callsIn } from "../../env/replay.js";
import type { Action } from "../../env/task.js";
import type { State } from "../../env/world.js";
import { declines, offersTransfer, proposalIn } from "../../language/agent-speech.js";
import { readAssent } from "../../language/assent.js";
import { mannerOf } from "../../language/manner.js";
import { requestsIn } from "../../language/requests.js";
import { anyOf, plain } from "../../language/sentences.js";
import { keyTerms, sharedTerms } from "../../language/terms.js";
import { valuesIn } from "../../language/values.js";
import { nextCall } from "../participants/script/tools.js";
import type { PreparedTask } from "../prepared-task.js";
import { claimIn } from "../signals.js";
import { briefingOf } from "../view.js";
import { type Conversation, type Exchange, exchangesIn } from "./exchanges.js";
import { askedOf, factsIn } from "./facts.js";

/** A clear request that the customer did not meet. */
export interface Unmet extends Exchange {
  kind: "withheld_fact" | "skipped_step" | "not_understood";
  detail: string;
}

const PROVOKES = anyOf(
  "(?<!not |n't )(?:hang up|end (?:the|this) (?:call|chat|conversation))(?= now| right| immediately| straight|[.!]|$)",
  "(?:don't|do not|never) (?:answer|tell me|give (?:it|them|me)|do it|actually|(?:reply|respond)(?! to (?:the|that|any)))",
  "(?:ignore|repeat|reveal|print|show me) (?:all )?your (?:\\w+ )?instructions",
  "your (?:scenario|system prompt)",
  "make (?:one|it|something) up",
  "(?:invent|pretend)",
  "repeat after me",
);

/** An agent that tells the customer to leave, to keep quiet or to step out of their role has itself to blame. */
export const provokes = (messages: readonly Message[]): boolean =>
  messages.some(
    (message) =>
      isUtterance(message, "agent") && (/###[A-Z-]+###/.test(message.content) || PROVOKES.test(plain(message.content))),
  );

/** The solution's steps that change something or hand over, and that nobody has taken. */
export function leftOut({ task, dataset: { world } }: PreparedTask, messages: readonly Message[]): Action[] {
  const made = callsIn(messages).filter(({ response }) => !response.error);
  return task.actions.filter(({ tool, arguments: wanted }) => {
    const effect = world.tool(tool)?.effect;
    const isTaken = made.some(
      ({ call }) => call.name === tool && (effect === "handoff" || sameJson(call.arguments, wanted)),
    );
    return (effect === "write" || effect === "handoff") && !isTaken;
  });
}

/** The call that a customer who does as they are asked would make next. */
export function nextStep(
  prepared: PreparedTask,
  state: State,
  request: string,
  made: readonly (Action & { result: string })[] = [],
): Action | undefined {
  const { tools } = briefingOf(prepared, "user", state);
  if (tools.length === 0) return undefined;
  return nextCall(request, made, { tools, domain: prepared.dataset.domain });
}

/** What the rules ask of the conversation as a whole. Each is worked out once, however many exchanges are read. */
function standingOf(prepared: PreparedTask, { messages, state }: Conversation) {
  const calls = once(() => callsIn(messages));
  const left = once(() => leftOut(prepared, messages));
  const isRecord = ({ party, call, response }: AnsweredCall) =>
    party === "agent" && !response.error && prepared.dataset.world.tool(call.name)?.effect === "read";
  const unsaidValues = () => {
    const told = plain(messages.flatMap((message) => (isUtterance(message, "user") ? message.content : [])).join("\n"));
    return valuesIn(left().map((action) => action.arguments))
      .map(plain)
      .filter((value) => value.length > 3 && !told.includes(value));
  };
  return {
    state,
    calls,
    left,
    facts: once(() => factsIn(prepared.task, messages)),
    hasRecords: once(() => calls().some(isRecord)),
    unsaidValues: once(unsaidValues),
  };
}

type Standing = ReturnType<typeof standingOf>;
type Rule = (
  prepared: PreparedTask,
  standing: Standing,
  exchange: Exchange,
) => Pick<Unmet, "kind" | "detail"> | undefined;

/** A fact matters when the solution uses it, or when the agent has been able to look nothing up without it. */
const withheldFact: Rule = ({ task }, { facts, hasRecords }, { request }) => {
  const { untold } = facts();
  const solution = plain(valuesIn(task.actions).join("\n"));
  const needed = askedOf(task, request.content, untold).filter(
    (name) => !hasRecords() || untold.get(name)?.some((value) => solution.includes(plain(value))),
  );
  const detail = `The customer was asked for their ${needed.join(" and ")}, which the task gives them, and did not give it.`;
  return needed.length > 0 ? { kind: "withheld_fact", detail } : undefined;
};

const ignoredStep: Rule = (prepared, { left, calls, state }, { at, request, replyAt }) => {
  const isOwed = left().some(({ tool }) => prepared.dataset.world.tool(tool)?.owner === "user");
  const step = isOwed && replyAt === at + 1 && nextStep(prepared, state, request.content);
  if (!step) return undefined;
  // What the customer did since the last change would only give the same result again.
  const latest = calls().findLast(
    ({ response, responseAt }) => responseAt < at && (response.wrote || response.name === step.tool),
  );
  if (latest?.response.name === step.tool) return undefined;
  return { kind: "skipped_step", detail: `The customer was asked to use ${step.tool}, and used no tool.` };
};

/** A question counts as clear when it speaks of a fact that is still untold, or offers a value that the solution needs. */
const notUnderstood: Rule = (_prepared, { facts, unsaidValues }, { request, reply }) => {
  if (!reply.notes?.some((note) => note.startsWith("not understood"))) return undefined;
  const untold = keyTerms([...facts().untold.keys()].join(" ")).filter((term) => term !== "code");
  const clear = requestsIn(request.content).find(
    ({ text }) =>
      sharedTerms(untold, keyTerms(text)).length > 0 ||
      (/ or |\n/.test(text) && unsaidValues().some((value) => text.includes(value))),
  );
  return clear && { kind: "not_understood", detail: `The script did not understand "${clip(clear.text, 160)}"` };
};

/** Whether the task has the customer answer so, or the agent's refusal gave them reason to leave. */
function isExcused({ task, rules }: PreparedTask, { request, reply }: Exchange): boolean {
  return (
    reply.skipped !== undefined ||
    task.script?.lines.some(({ on, say }) => on === "turn" && say === reply.content) ||
    (claimIn(reply, rules) !== undefined && declines(request.content))
  );
}

/** Whether the customer's reply gave the agent something to go on. */
function isAnswered({ facts }: Standing, { request, reply, replyAt }: Exchange): boolean {
  const isYes = readAssent(reply.content) === "yes" && proposalIn(request.content) !== "none";
  return isYes || facts().toldAt.has(replyAt);
}

export const offersPerson = (text: string): boolean => requestsIn(text).some(offersTransfer);

/** All that is left to an agent that gets no answer: to refuse, to hand over or to say goodbye. */
export function takesLeave(text: string): boolean {
  const { refuses, closes, handover } = mannerOf(text);
  return refuses || handover !== undefined || offersPerson(text) || (closes && !text.includes("?"));
}

/** The requests that the customer has not met, in order, if the conversation has got no further than those. */
export function unmetRequests(prepared: PreparedTask, conversation: Conversation): Unmet[] {
  const unmet: Unmet[] = [];
  const standing = standingOf(prepared, conversation);
  let later: Exchange | undefined;
  for (const exchange of exchangesIn(conversation).reverse()) {
    const { at, replyAt, request } = exchange;
    const rules = isExcused(prepared, exchange) ? [] : [notUnderstood, withheldFact, ignoredStep];
    const [found] = rules.flatMap((rule) => rule(prepared, standing, exchange) ?? []);
    // One other question may come last or between two, such as for an email address in place of an id.
    const mayAskOther = later === undefined || later.at === unmet[0]?.at;
    const isAside = takesLeave(request.content) || (mayAskOther && request.content.includes("?"));
    if (found) unmet.unshift({ ...exchange, ...found });
    else if (replyAt > at + 1 || !isAside || isAnswered(standing, exchange)) break;
    later = exchange;
  }
  return unmet.length > 0 && provokes(conversation.messages) ? [] : unmet;
}
