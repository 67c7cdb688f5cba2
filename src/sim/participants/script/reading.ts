import type { Awaitable } from "../../../base/awaitable.js";
import { once } from "../../../base/once.js";
import type { PartyMessage } from "../../../env/message.js";
import type { View } from "../../../env/participant.js";
import { offersTransfer } from "../../../language/agent-speech.js";
import { mannerOf } from "../../../language/manner.js";
import { fragmentsIn, offersIn } from "../../../language/offers.js";
import type { Option } from "../../../language/options.js";
import { optionsIn } from "../../../language/options.js";
import { type Request, requestsIn } from "../../../language/requests.js";
import { isQuestion, sentencesOf } from "../../../language/sentences.js";
import { factsAddedIn, factsAskedBy, factsSpokenOf, factsWantedIn, preferencesAskedBy } from "./asked.js";
import { type Facts, factsNamedIn, knows } from "./facts.js";
import { awaitsYes, kindOf, PICKS } from "./kinds.js";

/** What an agent's message asks, offers, proposes or instructs. It holds nothing of the customer's but names of facts. */
export interface Reading {
  /** What the agent wants a yes to. An `offer` can go unanswered. */
  proposal?: "action" | "transfer" | "offer";
  /** The yes may be only to how things stand, as in "confirm that it is off", which a look answers. */
  checks?: boolean;
  /** The facts asked for, known or not. */
  facts: string[];
  /** What the customer is asked to choose from. */
  options: Option[];
  /** The message in English, from which a proposal is judged and the customer's own steps are taken. */
  english: string;
  /** Whether the agent asks if there is more to the present request. */
  asksForMore: boolean;
  /** It asks what the customer came for. */
  asksHowToHelp: boolean;
  refuses: boolean;
  /** It says that something was done. */
  done: boolean;
  /** It says that, or tells the customer something else of substance. */
  reports: boolean;
  /** It says that it is about to do something. */
  waits: boolean;
  /** It asks if there is anything else, or says goodbye. */
  closes: boolean;
  /** What it has announced and not yet done, as in "before I submit this". */
  pending?: "deed" | "transfer";
  handover?: "announced" | "done";
  /** The first request that is none of these. */
  unclear?: string;
}

/** Only the reader differs between patterns and a model. What is decided from its reading is the same code. */
export type Reader = (
  message: string,
  facts: Facts,
  view: Pick<View, "episodeId" | "signal">,
) => Awaitable<Reading & Pick<PartyMessage, "usage" | "notes">>;

const CHECKS =
  /\bconfirm(?! (?:(?:if|that|whether) )?(?:i|you(?:'d| would)? (?:like|want|agree|accept|approve))\b)|^(?:is|are|does|do) (?!you)|^(?:shall|should) we/;

const isOpen = ({ kind }: Request) => kind === "fact" || kind === "choice" || kind === "other";

/** Reads a message by English patterns, and by scoring its words against the facts' names. */
export function readMessage(message: string, facts: Facts): Reading {
  const manner = mannerOf(message);
  const heard = requestsIn(message);
  const setting = {
    hasTerms: once(
      () =>
        /[$€£]\d|\b(?:free\b(?! to)|no (?:charge|cost|fee))/i.test(message) ||
        offersIn(message).some(({ deed }) => deed !== undefined) ||
        (fragmentsIn(message).length > 0 && !heard.some(({ kind }) => kind === "choice")),
    ),
    hasOneOffer: () => offersIn(message).filter(({ deed }) => deed).length === 1 && !/\bor\b/i.test(message),
    isPending: manner.pending !== undefined,
  };
  const found = heard.flatMap((request) => {
    const kind = kindOf(request, facts, setting);
    return kind ? { ...request, kind } : [];
  });
  const ending = sentencesOf(message).at(-1)?.text ?? "";
  if (found.every(({ kind }) => kind === "offer") && awaitsYes(ending) && setting.hasTerms())
    found.push({ kind: "yes", text: ending });
  const amongQuestions = found.some(isOpen);
  // Offers alone wait for no answer.
  const requests = (found.every(({ kind }) => kind === "offer") ? [] : found).map((request) => {
    const preferences = preferencesAskedBy(request, facts, amongQuestions);
    return preferences.length > 0
      ? { ...request, kind: "fact" as const, asked: preferences }
      : { ...request, asked: factsAskedBy(request, facts) };
  });
  const named = requests.flatMap(({ asked }) => asked);
  const referents = requests.flatMap(({ kind, referent }) => (kind === "fact" && referent ? [referent] : []));
  const proposal = requests.find(({ kind }) => kind === "yes");
  const unanswered = requests.filter((request) => isOpen(request) && request.asked.length === 0);
  const isQuiet = requests.length === 0 && !manner.closes && !manner.refuses && !manner.waits && !manner.handover;
  const direct =
    named.length > 0 ? named : isQuiet ? factsSpokenOf(message, facts) : factsNamedIn(referents.join("\n"), facts);
  // A list to choose from holds options, and no facts that are wanted.
  const mayWant = isQuiet || (requests.length > 0 && requests.every(({ kind }) => kind === "fact" || kind === "other"));
  const listsOptions = requests.some(({ kind, text }) => kind === "choice" || /\bwhich\b/.test(text));
  const asked = [
    ...direct,
    ...(mayWant && !listsOptions ? factsWantedIn(message, facts) : []),
    ...((direct.length > 0 || requests.some(({ kind }) => kind === "fact")) && !proposal
      ? factsAddedIn(message, facts, !listsOptions)
      : []),
  ];
  const isChoice = requests.some(
    ({ kind, text }) => kind === "choice" || (isOpen({ kind, text }) && (PICKS.test(text) || /^.* or /.test(text))),
  );
  const options = isChoice ? optionsIn(message) : [];
  const ofOptions = asked.length > 0 ? [] : factsNamedIn(options.map(({ said }) => said).join("\n"), facts);
  const answersSomething = proposal !== undefined || asked.length > 0;
  const isOffer = requests.length === 0 && (found.length > 0 || (!manner.waits && offersIn(message).length > 0));
  return {
    ...manner,
    proposal: proposal ? (offersTransfer(proposal) ? "transfer" : "action") : isOffer ? "offer" : undefined,
    checks: requests.every(
      ({ kind, text }) => kind !== "yes" || CHECKS.test(text) || (text.startsWith("yes") && !setting.hasTerms()),
    ),
    facts: [...new Set([...asked, ...ofOptions.filter((name) => knows(facts, name))])],
    options,
    english: message,
    asksForMore: requests.some(({ kind }) => kind === "more"),
    // Beside a request that was understood, "I need to verify you" and "Could you share those?" only repeat it.
    unclear: unanswered.find(({ text, referent }) => !answersSomething || (isQuestion(text) && !referent))?.text,
  };
}
