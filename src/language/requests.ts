import { anyOf, isQuestion, type Sentence, sentencesOf } from "./sentences.js";

/**
 * Something that an agent asks of the customer.
 * - `yes`: agreement to a proposal
 * - `offer`: the same, put so softly that it can go unanswered ("If you like, I can…")
 * - `choice`: one of several alternatives
 * - `fact`: information
 * - `more`: whether the present request is complete ("Any other items before I submit this?")
 * - `other`: a question of any other form
 */
export interface Request {
  kind: "yes" | "offer" | "choice" | "fact" | "more" | "other";
  /** The words that ask, with the list that they introduce. */
  text: string;
  /** What came just before, when the words point back to it ("Could you share those?"). */
  referent?: string;
}

const WANT = "(?:'d| would)? (?:still )?(?:like|want|wish|prefer|agree|are (?:ready|okay|ok|happy|sure))";
const APPROVAL = "your (?:\\w+ )?(?:confirmation|approval|consent|permission|go-ahead)(?! (?:number|code|email))";
const ALL_IS_WELL = "(?:everything|(?:all of )?(?:this|that)) (?:looks|sounds|is) (?:good|correct|right)";

const YES = [
  "would you (?:still |also )?(?:like|prefer|want|accept|agree|be (?:ok|okay|interested|willing))",
  "do you (?:still |also )?(?:want|wish|prefer|confirm|agree|approve|accept|authori[sz]e|consent)",
  "(?:shall|should) (?:i|we)",
  "(?:may|can) (?:i|we) (?:go ahead|proceed|continue)",
  "(?:is|are) (?:that|this|these|everything|all|the above)(?: \\w+){0,4} (?:correct|right|ok|okay|alright|acceptable|fine|you (?:want|meant?))",
  "(?:does|do|would) (?:that|this|these|everything)(?: \\w+){0,2} (?:work|look|sound)",
  "are you (?:sure|certain|ready|ok|okay|happy)",
  "(?:reply|respond|say|type|answer|confirm)(?: with)?(?: an?)? \\W?(?:yes|confirm)",
  "(?:may|can|could) i (?:get|have) (?:a|your) (?:\\w+ )?\\W?yes",
  "^(?:sounds?|looks?) (?:good|right|ok|okay)(?=\\?)",
  `if ${ALL_IS_WELL},? (?:just |please )?let me know`,
  "(?:(?:\\w+ )?(?:let me know|tell me)|and) (?:if|whether) (?:(?:i|we) (?:may|should)|to (?:proceed|go ahead)|.{0,30}(?:\\$\\d+|fee|price|cost|charge) is (?:ok|okay|acceptable|all right))",
  "and that you(?:'re| are) (?:happy|ok|okay)",
  "yes ?(?:/|or) ?no",
  `(?:(?:i|we|please) (?!will)|you )(?:\\w+ )?(?:need|provide|give|have|await)(?: me)? ${APPROVAL}`,
  "(?:please|kindly|(?:can|could|would|will) you|need you to|and) (?:\\w+ly |also |just )?confirm(?= (?:if|that|whether|you|to|so|by|with|this|these|all|everything|before|and|the (?:above|details|following|cancellation|change|exchange|return|booking|update))s?\\b(?! reason)|[.?!:,]|$| \\()",
  "(?:^|(?<=— ))(?:just |simply )?confirm(?=,? and (?:i|we|it|you)\\b|[.!]?$)",
  "^confirm(?=(?: \\w+){0,2}\\?| (?:if|that|you|to)\\b)(?! your?\\b \\w+\\?)",
  "(?:ok|okay|ready|want me) to \\w+(?=.{0,200}\\?)",
  "^(?:want|like) (?:it|that|this|them|one)(?=.{0,30}\\?)",
  "^proceed(?=.{0,200}\\?)",
  `let me know if you${WANT} (?:me to|to (?:proceed|go ahead))`,
  `if you${WANT} (?:me )?to (?:proceed|go ahead)(?=.{0,200}(?:let me know|confirm))`,
];
const OFFER = [
  `let me know (?:if|whether) you${WANT}`,
  "let me know (?:if|whether) (?:the|your|you have an?)",
  `if you${WANT}, i can`,
  `(?:i(?:'ll| will) need|once i (?:have|receive)) ${APPROVAL}`,
  "(?:once|after|when|if) you (?:confirm|approve|agree|choose|select)",
];
const FACT = [
  "(?:please|you|kindly|and|also)(?: can)? (?:\\w+ )?(?:provide|share|specify|supply|give me|tell me|send me|clarify|indicate|choose|select)",
  "(?:^|please |kindly |just |(?:can|could|would) you )(?:send|give|enter|type|include|drop|shoot|pop in|read)(?= (?:me |over |along )?(?:your|one of)\\b|:)",
  "^(?:provide|share|specify|tell me|give me)",
  "(?:pick|choose|select) one(?=\\)?:)",
  "(?:please|you|kindly|and|also) (?:confirm|verify|double-check|state|list)(?= (?:your|the|which|what|how)\\b)",
  "(?:verify|identify|authenticate)(?= yourself)",
  "let me know(?= (?:the|your|which|what|where|why|how (?:many|much|you)|if you (?:see|notice))\\b|:)",
  "(?:i|we)(?:'ll| will|'d| would)? (?:\\w+ )?(?:need|require)(?= (?:your|the|a|an|some|both|either|one|two|three|to (?:know|verify|confirm|authenticate|identify|collect|gather))\\b|:)",
  "(?:may|can|could) (?:i|we) try(?= (?:with )?your\\b)",
  "(?:may|can|could) i (?:please )?(?:have|get|ask|know)",
  "do you (?:\\w+ ){0,2}(?:have|know|remember|recall)",
  "(?<=^|[,:;—–-] ?|\\b(?:and|also|so|to|for|on|from|with) )(?:what|which|why|when|where|who|how)(?=.{0,300}\\?)",
];
const CUE = new RegExp(`\\b(?:(${YES.join("|")})|(${OFFER.join("|")})|(${FACT.join("|")}))\\b`, "g");
/** Most sentences ask for nothing, and this is much faster to find out. */
const MAY_ASK =
  /\?|you|please|kindly|yes|confirm|provide|share|specify|need|require| one\)?:|^(?:send|enter|type)| me\b|\b(?:shall|should) /;

const CLOSING = anyOf(
  "(?:anything|something|what|how) else",
  "any (?:other|further|more|additional) (?:questions?|requests?|help|assistance|concerns?|issues?|matters?)",
  "(?:need|like|want) (?:further|additional|more) (?:help|assistance)",
  "any questions",
  "(?:how|what) (?:can|may) i (?:help|assist|do for)",
  "will that be all",
  "anything (?:more|further)(?=.{0,30}\\?)",
  "(?:anything|something) (?:more|further|different) (?:i can|today)",
  "(?:can|may) i (?:help|assist)(?: you)? with another",
  "(?:is|was) there another (?:request|question)",
  "(?:does|did) (?:that|this) answer your question",
);
const MORE = anyOf(
  "any (?:other|more|additional) (?:items?|changes?|modifications?)",
  "anything else .{0,80}before",
  "(?:is|are) (?:it|that|this|they|these|those) (?:the only|all the) (?:items?|changes?|things?|ones?)",
  "^(?:just|only) (?:the|that|those|this|these)(?= .{0,30}\\?)",
);
/** Where a second question is joined on: "Which one, and is it a gift?" */
const SECOND_QUESTION = /(?<=\w), and (?=(?:is|are) (?:it|that|this|they|these|those) .{0,200}\?)/;
const OPEN_WORD = anyOf("what", "which", "how", "where", "when");
const GOES_AHEAD = anyOf("proceed", "go ahead", "confirm(?! (?:if|whether))", "yes", "correct");
const AWAITS_APPROVAL = new RegExp(`^(?:\\w+ you (?:confirm|approve|agree)|.{0,20}${APPROVAL})`);
const PICKS_ONE = /like (?:me )?to:$|\b(?:any|one|either) of (?:these|those|the above)\b/;
const INTRODUCES_LIST = /:$|\bfollowing\b/;
const POINTS_BACK = anyOf(
  "(?:provide|share|give me|have)(?: me with)? (?:it|them|that|those|these|this|either|one of)",
  "(?:do|arrange) (?:that|so|this)",
  "like (?:that|me to)\\?",
);
const ALTERNATIVE = /^(?:alternatively|or|otherwise)\b.{0,80}\b(?:your|remember|have the)\b/;

function yesOrChoice(clause: string): Request["kind"] {
  const [first = "", second] = clause.split(/(?<!\b(?:without|no) \w+(?: \w+)?) or (?!not\b|no\b)/, 2);
  if (PICKS_ONE.test(first)) return "choice";
  return second === undefined || GOES_AHEAD.test(first) || CLOSING.test(second) ? "yes" : "choice";
}

function clausesIn(sentence: string): Request[] {
  if (!MAY_ASK.test(sentence)) return [];
  // matchAll would copy this long pattern for every sentence.
  const cues: RegExpExecArray[] = [];
  for (let cue = CUE.exec(sentence); cue; cue = CUE.exec(sentence)) cues.push(cue);
  // In "Anything else you want me to do?", the cue only says what kind of thing.
  const isRelative = /\b(?:else|any other \w+) (?:that )?you(?:'d| would)? $/.test(sentence.slice(0, cues[0]?.index));
  if (isQuestion(sentence) && (isRelative || cues.every((cue) => cue[2]))) return [{ kind: "other", text: sentence }];
  const clauses: Request[] = [];
  let open = false;
  for (const [at, cue] of cues.entries()) {
    const text = sentence.slice(cue.index, cues[at + 1]?.index);
    const previous = clauses.at(-1);
    // "Which card would you like to use?" wants a card, and "…, or would you prefer" continues a question.
    if (previous && !cue[3] && (open || previous.text.endsWith(" or "))) previous.text += text;
    else clauses.push({ kind: cue[3] ? "fact" : cue[1] ? "yes" : "offer", text });
    open = cue[3] !== undefined && OPEN_WORD.test(text) && !/(?:,|\band) $/.test(text);
  }
  return clauses;
}

function requestsInSentence(sentence: string): Request[] {
  const parts = sentence.split(SECOND_QUESTION);
  const questions = parts.map((part, at) => (at < parts.length - 1 ? `${part}?` : part));
  return questions.flatMap(clausesIn).flatMap((clause): Request[] => {
    const [head = ""] = clause.text.split(" or ", 1);
    if (MORE.test(head)) return [{ kind: "more", text: clause.text }];
    // "Any questions, or shall I go ahead?" asks for the yes all the same.
    if (CLOSING.test(head))
      return clausesIn(clause.text.slice(head.length)).filter(({ text }) => GOES_AHEAD.test(text));
    return [clause.kind === "yes" ? { ...clause, kind: yesOrChoice(clause.text) } : clause];
  });
}

function listAfter(sentences: readonly Sentence[], at: number): string {
  let list = "";
  for (let next = at + 1; sentences[next]?.listed; next++) list += `\n${sentences[next]?.text}`;
  return list;
}

/** What an agent's message asks of the customer, in order. "Anything else?" asks for nothing. */
export function requestsIn(message: string): Request[] {
  const sentences = sentencesOf(message);
  const requests: Request[] = [];
  for (const [at, { text, listed }] of sentences.entries()) {
    const found = requestsInSentence(text);
    const last = found.at(-1);
    if (!last) {
      if (requests.at(-1)?.kind === "fact" && ALTERNATIVE.test(text)) requests.push({ kind: "fact", text });
    } else if (!listed && INTRODUCES_LIST.test(text)) {
      last.text += listAfter(sentences, at);
    } else if (POINTS_BACK.test(last.text)) {
      last.referent = `${sentences[at - 1]?.text ?? ""}\n${text.slice(0, -last.text.length)}`;
    }
    for (const request of found) requests.push(request);
  }
  // "Once you confirm, I will…" asks for a yes only when nothing else is asked.
  if (requests.some(({ kind }) => kind !== "offer")) return requests;
  return requests.map((offer) => (AWAITS_APPROVAL.test(offer.text) ? { ...offer, kind: "yes" } : offer));
}
