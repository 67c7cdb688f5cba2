import { anyOf, isQuestion, type Sentence, sentencesOf } from "./sentences.js";

/**
 * Something that an agent asks of the customer.
 * - `yes`: agreement to a proposal
 * - `offer`: the same, put so softly that it can go unanswered ("If you like, I can…")
 * - `choice`: one of several alternatives
 * - `fact`: information
 * - `other`: a question of any other form
 */
export interface Request {
  kind: "yes" | "offer" | "choice" | "fact" | "other";
  /** The words that ask, with the list that they introduce. */
  text: string;
}

const WANT = "(?:'d| would)? (?:still )?(?:like|want|wish|prefer|agree|are (?:ready|okay|ok|happy|sure))";

const CLOSING = anyOf(
  "anything else",
  "something else",
  "(?:what|how) else",
  "any(?:thing)? (?:other|further|more|additional) (?:questions?|requests?|help|assistance|concerns?|issues?)",
  "(?:further|additional|more) (?:help|assistance)",
  "any questions",
  "(?:how|what) (?:can|may) i (?:help|assist|do for)",
  "will that be all",
);

const YES = [
  "would you (?:still |also )?(?:like|prefer|want|be (?:ok|okay|interested|willing))",
  "do you (?:still |also )?(?:want|wish|confirm|agree|approve|accept|authori[sz]e|consent)",
  "(?:shall|should) (?:i|we)",
  "(?:may|can) (?:i|we) (?:go ahead|proceed|continue)",
  "(?:is|are) (?:that|this|these|everything|all|the above)(?: \\w+){0,3} (?:correct|right|ok|okay|alright|acceptable|fine)",
  "(?:does|do|would) (?:that|this|these|everything)(?: \\w+){0,2} (?:work|look|sound)",
  "are you (?:sure|ready|ok|okay|happy)",
  "(?:reply|respond|say|type|answer|confirm)(?: with)?(?: an?)? \\W?yes",
  "yes ?(?:/|or) ?no",
  "(?:need|provide|give|have|await)(?: me)? your (?:\\w+ )?(?:confirmation|approval|consent|permission|go-ahead)(?! (?:number|code|email))",
  "(?:please|you|kindly|to|and|just) (?:\\w+ly |also )?confirm(?= (?:if|that|whether|you|to|so|by|with|this|these|all|everything|before|and|the (?:above|details|following|cancellation|change|exchange|return|booking|update))\\b|[.?!:,]|$)",
  "^confirm(?=\\?| (?:if|that|you|to)\\b)",
  "(?:ok|okay|ready|want me) to \\w+(?=.{0,200}\\?)",
  "^proceed(?=.{0,200}\\?)",
  `let me know if you${WANT} (?:me )?to (?:proceed|go ahead)`,
];
const OFFER = [`let me know (?:if|whether) you${WANT}`, `if you${WANT}, i can`];
const FACT = [
  "(?:please|you|kindly|and|also) (?:\\w+ )?(?:provide|share|specify|supply|enter|give me|tell me|send me|state|clarify|indicate|choose|select|list)",
  "^(?:provide|share|specify|tell me|give me)",
  "(?:please|you|kindly|to|and|also) (?:confirm|verify|double-check) (?=your|the|which|what)",
  "let me know(?= (?:the|your|which|what|how many|where|when|why)\\b|:)",
  "(?:i|we)(?:'ll| will|'d| would)? (?:\\w+ )?(?:need|require)(?= (?:your|the|a|an|some|either|to know|to (?:verify|authenticate|identify|collect|gather))\\b|:)",
  "(?:may|can|could) i (?:please )?(?:have|get|ask|know)",
  "do you (?:\\w+ ){0,2}(?:have|know|remember|recall)",
  "(?<=^|[,:;—–-] ?|\\b(?:and|also|so|to|for|on|from|with) )(?:what|which|why|when|where|who|how)(?=.{0,300}\\?)",
];
const CUE = new RegExp(`\\b(?:(${YES.join("|")})|(${OFFER.join("|")})|(${FACT.join("|")}))\\b`, "g");
const OPEN_WORD = anyOf("what", "which", "how", "where", "when");
const GOES_AHEAD = anyOf("proceed", "go ahead", "confirm", "yes");
const INTRODUCES_LIST = /:$|\bfollowing\b/;

function requestsInSentence(text: string): Request[] {
  const cues = [...text.matchAll(CUE)];
  if (cues.length === 0) return isQuestion(text) && !CLOSING.test(text) ? [{ kind: "other", text }] : [];
  const requests: Request[] = [];
  cues.forEach((cue, at) => {
    const clause = text.slice(cue.index, cues[at + 1]?.index);
    const previous = requests.at(-1);
    if (cue[3]) requests.push({ kind: "fact", text: clause });
    // "Which card would you like to use?" wants a card, not a yes.
    else if (previous?.kind === "fact" && OPEN_WORD.test(previous.text) && !/(?:,|\band) $/.test(previous.text)) {
      previous.text += clause;
    } else requests.push({ kind: cue[1] ? yesOrChoice(clause) : "offer", text: clause });
  });
  return requests.filter(({ text }) => !CLOSING.test(text.split(/,? or /, 1)[0] ?? ""));
}

function yesOrChoice(clause: string): Request["kind"] {
  const [first = "", second] = clause.split(" or ", 2);
  return second === undefined || GOES_AHEAD.test(first) || CLOSING.test(second) ? "yes" : "choice";
}

function listAfter(sentences: readonly Sentence[], at: number): string {
  let list = "";
  for (let next = at + 1; sentences[next]?.listed; next++) list += `\n${sentences[next]?.text}`;
  return list;
}

/** What an agent's message asks of the customer, in order. "Anything else?" asks for nothing. */
export function requestsIn(message: string): Request[] {
  const sentences = sentencesOf(message);
  return sentences.flatMap(({ text, listed }, at) => {
    const requests = requestsInSentence(text);
    const last = requests.at(-1);
    if (last && !listed && INTRODUCES_LIST.test(text)) last.text += listAfter(sentences, at);
    return requests;
  });
}
