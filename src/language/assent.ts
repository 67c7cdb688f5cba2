import { anyOf, isQuestion, sentencesOf } from "./sentences.js";

/** `no` is anything that is clearly not a yes: a refusal, a "wait", or nothing but a question. */
export type Assent = "yes" | "no" | "unsure";

const OPENS_WITH_YES =
  /^(?:(?:oh|ah|um|uh|well|great|thanks|thank you|then|so|and|actually)\W{1,3}){0,3}(?:yes|yeah|yep|yup|sure|ok|okay|alright|all right|absolutely|definitely|certainly|of course|correct|confirmed?|agreed|fine|perfect)(?![a-z']|\W{1,3}(?:my|it's|here))/;
const OPENS_WITH_NO =
  /^(?:(?:oh|ah|um|uh|well|hmm|actually|sorry)\W{1,3}){0,3}(?:no|nope|nah)(?![a-z'])(?! (?:problem|worries|other|more)|, (?:that's|that is|nothing))/;
const GO_AHEAD = anyOf(
  "go ahead",
  "go for it",
  "(?:please|to|can|let's|just) proceed",
  "^proceed",
  "i (?:do |hereby )?(?:confirm|agree|approve|accept|authori[sz]e)",
  "(?:please|let's|just) do (?:it|that|so|this)",
  "^do it",
  "please do[.!]",
  "(?:sounds|looks?) (?:good|great|fine|right|correct|perfect)",
  "(?:that|this|it) works",
  "(?:that's|that is|everything is|details are) (?:all )?(?:correct|right|fine|perfect)",
  "yes",
);
const HOLDS_BACK = anyOf(
  "before (?:anything|that|you|we|i|doing|going|proceeding|confirming)(?! (?:forget|go[,.]|wrap|hang|end|finish|move on))",
  "but(?: .{1,80})? first",
  "^(?:(?:actually|oh|no|ok|okay|but)\\W{1,3})?wait",
  "hold (?:on|off)",
  "hang on",
  "not (?:just )?yet",
  "let me think",
  "changed my mind",
  "on second thought",
  "never ?mind",
  "(?:don't|do not) (?:want to |wish to )?(?:proceed|go ahead|do (?:it|that|anything))",
  "(?:i'd|i would) rather not",
);
const QUALIFIES = anyOf("but", "only if", "as long as", "provided", "unless", "instead", "maybe", "not sure");
const ASKS_FOR_ACTION =
  /\b(?:can|could|would|will) (?:you|we) (?!(?:please |also |first )?(?:tell|confirm|check|explain|let|clarify|remind))/;
const BARE_YES = /^yes\W*(?:$|but|before|wait|hold|hang)/;
const NEGATES = /n't\b|\b(?:not|never|cannot|whether)\b/;

/** Whether a sentence agrees before it holds anything back. */
function agrees(sentence: string): boolean {
  const at = (sentence.split(HOLDS_BACK, 1)[0] ?? "").search(GO_AHEAD);
  const leadIn = sentence.slice(0, at).split(/[,;—]/).at(-1) ?? "";
  return at >= 0 && !NEGATES.test(leadIn);
}

/** How a customer's reply answers a proposal. */
export function readAssent(text: string): Assent {
  const sentences = sentencesOf(text).map((sentence) => sentence.text);
  const statements = sentences.filter((sentence) => !isQuestion(sentence));
  const [opening = ""] = sentences;
  const agreeing = statements.filter(agrees);
  if (sentences.some((sentence) => HOLDS_BACK.test(sentence)) || OPENS_WITH_NO.test(opening)) {
    // "Yes, but first…" is only politeness. A fuller yes beside a "wait" may be about something else.
    return agreeing.some((sentence) => !BARE_YES.test(sentence)) ? "unsure" : "no";
  }
  if (agreeing.length > 0) return agreeing.every((sentence) => QUALIFIES.test(sentence)) ? "unsure" : "yes";
  const asks = statements.length < sentences.length;
  if (OPENS_WITH_YES.test(opening) && !isQuestion(opening)) return asks || QUALIFIES.test(opening) ? "unsure" : "yes";
  return statements.length === 0 && asks && !sentences.some((sentence) => ASKS_FOR_ACTION.test(sentence))
    ? "no"
    : "unsure";
}
