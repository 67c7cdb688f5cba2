import { sameJson } from "../base/json.js";
import type { Action } from "../env/task.js";
import { outcomeText, perform } from "../env/world.js";
import { proposalIn } from "../language/agent-speech.js";
import { readAssent } from "../language/assent.js";
import { anyOf, isQuestion, plain, sentencesOf } from "../language/sentences.js";
import { keyTerms, sharedTerms } from "../language/terms.js";
import { withoutSignals } from "../sim/signals.js";
import { wantsNoMore } from "../sim/slips/hung-up.js";
import { type Exchange, exchangesIn } from "../sim/unmet/exchanges.js";
import { leftOut, nextStep, offersPerson, provokes, unmetRequests } from "../sim/unmet/index.js";
import type { Cause, FullEvidence } from "./evidence.js";
import { describeCall } from "./wording.js";

const PUTS_OFF = anyOf("for now", "later", "keep", "as (?:it )?is", "leave it", "think about", "won't", "not", "don't");
/** An agent that lists more changes than this in one message has to follow them up. */
const MOST_STEPS_AT_ONCE = 3;
const MOST_CALLS = 20;

function guardGaveUp({ messages }: FullEvidence): Cause | undefined {
  const last = messages.at(-1);
  if (last?.role !== "user" || !last.guardGaveUp) return undefined;
  const detail = `The guard rejected every draft. In the last: ${last.rejected?.at(-1)?.reasons[0]?.detail}`;
  return { kind: "guard_gave_up", message: messages.length - 1, detail };
}

/** The customer left on a proposal of something that the solution does, without saying no. */
function hungUp({ prepared, episode, messages }: FullEvidence): Cause | undefined {
  const last = exchangesIn(episode).at(-1);
  if (last?.replyAt !== messages.length - 1 || episode.stop.claim?.by !== "user") return undefined;
  const [offer, words] = [last.request.content, withoutSignals(last.reply.content)];
  const assent = readAssent(words);
  if (assent === "no" || wantsNoMore(words) || (assent === "unsure" && PUTS_OFF.test(plain(words)))) return undefined;
  const isProposed = ({ tool }: Action) => {
    const { effect, owner } = prepared.dataset.world.tool(tool) ?? {};
    if (effect === "handoff") return offersPerson(offer);
    if (owner === "user" || episode.stop.claim?.says === "transferred") return false;
    const proposal = proposalIn(offer);
    const isMeant = sharedTerms(keyTerms(tool), keyTerms(`${offer}\n${words}`)).length > 0;
    return isMeant && (proposal === "clear" || (proposal === "loose" && assent === "yes"));
  };
  const due = leftOut(prepared, messages).find(isProposed);
  const how = assent === "yes" ? "agreed and hung up" : "hung up on a proposal";
  return (
    due && { kind: "hung_up", message: last.replyAt, detail: `The customer ${how} before ${due.tool} could be called.` }
  );
}

/** The changes that a customer who did as they were asked would have made. */
async function stepsAskedIn({ prepared, calls, state: final }: FullEvidence, { at, request }: Exchange) {
  const { world } = prepared.dataset;
  let state = calls.find(({ message }) => message > at)?.before ?? final;
  const made: (Action & { result: string })[] = [];
  while (made.length < MOST_CALLS) {
    const step = nextStep(prepared, state, request.content, made);
    if (!step) break;
    const outcome = await perform(world, state, step);
    made.push({ ...step, result: outcomeText(outcome) });
    state = outcome.state;
  }
  const changes = made.filter(({ tool }) => world.tool(tool)?.effect === "write");
  return changes.length > MOST_STEPS_AT_ONCE ? [] : changes;
}

/** The conversation ended on requests that the customer did not meet, apart from the agent's taking leave. */
async function stalled(evidence: FullEvidence): Promise<Cause | undefined> {
  const { prepared, episode, messages } = evidence;
  const unmet = unmetRequests(prepared, episode);
  const [first, second] = unmet;
  // A cap that falls on the first unmet request was used up on something else.
  if (!first || (episode.stop.budget && !second)) return undefined;
  if (messages.slice(first.at).some((message) => message.role === "tool" && message.wrote)) return undefined;
  if (first.kind === "not_understood" && episode.stop.reason !== "user_gave_up") return undefined;
  // Agents suggest many steps in passing. One that was asked for only once must be one that the solution needs.
  if (first.kind === "skipped_step" && !second) {
    const [asked, due] = [await stepsAskedIn(evidence, first), leftOut(prepared, messages)];
    if (!asked.some((step) => due.some(({ tool }) => tool === step.tool))) return undefined;
  }
  return { kind: first.kind, message: first.replyAt, detail: first.detail };
}

/**
 * The customer skipped the first step that is left undone. The others were asked for too, or else the agent handed over
 * before it came to them.
 */
async function skippedSteps(evidence: FullEvidence, onlyWrites: boolean): Promise<Cause | undefined> {
  const { prepared, episode, messages, calls } = evidence;
  const { world } = prepared.dataset;
  const due = leftOut(prepared, messages);
  const [next] = due;
  if (!next || world.tool(next.tool)?.owner !== "user") return undefined;
  const askedAt = new Map<Action, number>();
  for (const exchange of exchangesIn(episode)) {
    const { reply, replyAt } = exchange;
    const doubts = sentencesOf(reply.content).flatMap(({ text }) => (isQuestion(text) ? keyTerms(text) : []));
    for (const { tool, arguments: args } of await stepsAskedIn(evidence, exchange)) {
      const step = due.find((one) => one.tool === tool && sameJson(one.arguments, args));
      // A customer who asks about a step has not skipped it yet.
      if (step && (reply.skipped || sharedTerms(keyTerms(tool), doubts).length > 0)) askedAt.delete(step);
      else if (step && !askedAt.has(step)) askedAt.set(step, replyAt);
    }
  }
  const message = askedAt.get(next);
  const handedOver = calls.some(({ call, outcome }) => outcome.ok && world.tool(call.name)?.effect === "handoff");
  if (message === undefined || !(handedOver || (onlyWrites && askedAt.size === due.length))) return undefined;
  return {
    kind: "skipped_step",
    message,
    detail: `The customer was asked for ${describeCall(next.tool, next.arguments)}, and never did it.`,
  };
}

/**
 * How the customer kept an agent that did nothing wrong from finishing, if they did. `onlyWrites` says that nothing but
 * writes is missing.
 */
export async function userFault(evidence: FullEvidence, onlyWrites: boolean): Promise<Cause | undefined> {
  if (!evidence.prepared.mode.hasCustomer || provokes(evidence.messages)) return undefined;
  const cause = guardGaveUp(evidence) ?? (await stalled(evidence)) ?? hungUp(evidence);
  return cause ?? skippedSteps(evidence, onlyWrites);
}
