import { participlesOf, type Verbs } from "./deeds.js";
import { anyOf, isQuestion } from "./sentences.js";

/**
 * How a clause puts its verb. `done` is news: "I cancelled it", "it has been cancelled". `so` may be an earlier state:
 * "it is cancelled", "it was cancelled". `terse` has no auxiliary, `will` is a promise, and `other` has no deed's verb.
 */
export type Form = "done" | "so" | "terse" | "will" | "other";

export interface Clause {
  text: string;
  form: Form;
  /** Whether the speaker says so, and does not ask, deny, suppose or quote it. */
  asserted: boolean;
  /** Whether the speaker is the subject. */
  active: boolean;
  /** The participle, and the words on each side of it. */
  verb: string;
  before: string;
  after: string;
}

const ADVERBS = "(?:(?:\\w+ly|now|just|also|already|all|both|since|then|indeed|each) ){0,3}";
const MANAGED = "(?:(?:gone|went) ahead and |been able to |(?:was|were) able to |managed to |did )";
/** What stands before a participle, tried in this order. */
const LEADS: [RegExp, Form, active?: true][] = [
  [new RegExp(`\\b(?:i|we) ?${ADVERBS}(?:'ve |have |had )?${ADVERBS}${MANAGED}?${ADVERBS}$`), "done", true],
  [new RegExp(`(?:\\bhas|\\bhave|'s|'ve) ${ADVERBS}been ${ADVERBS}$`), "done"],
  [new RegExp(`(?:\\bwill|'ll|\\bgoing to) ${ADVERBS}be ${ADVERBS}$`), "will"],
  [new RegExp(`(?:\\b(?:is|are|was|were|got|(?:shows?|marked) as)|'s|'re|') ?${ADVERBS}(?:being )?${ADVERBS}$`), "so"],
];
const ABLE = new RegExp(`\\b(?:i|we)(?:'ve| have)? ${ADVERBS}${MANAGED}${ADVERBS}([a-z]+)`);
const AUXILIARY = anyOf(
  "is|are|was|were|am|has|have|had|will|would|should|could|can|cannot|may(?! \\d)|might|must|do|does|did|be|got|[a-z]+n't",
  "(?:i|we|you|it|that|they|there|here|let|everything)'[a-z]+",
  "goes|went|comes|remains?|stays|takes|please|let|i|we",
);
const SEPARATOR =
  /(,? (?<!ahead )(?:and|plus) |,? (?:but|so|while|although|though|because|whereas) |[;,:] | ?[—–] ?| - )/;
const FRESH_START = /,.*[a-z]|;|[—–]|but|so|while|though|because|whereas/;
const CONDITION = anyOf(
  "if|once|when(?:ever)?|after|until|unless|before|whether|as soon as|upon|assuming|provided|as long as|in case|suppose",
);
/** These only say when a promise falls due. */
const WHEN = /\b(?:once|when|after|as soon as|upon)\b(?! you)/g;
const DENIAL = anyOf("not|never|no|none|nothing|neither|nor|unable|cannot|[a-z]+n't|zero");
const SUPPOSED = anyOf(
  "would|could|might|should|[a-z]+'d|make sure|ensure|(?:(?<!pleased |happy |glad |delighted |writing )to|please|you|me|must|let's|'ll|will) (?:confirm|verify|check)(?! that i)|^(?:confirm|verify|check)",
  "you(?:'ve| have)? (?:said|mentioned|say|mention|believe|think|thought|indicated?|stated?|were told|been told|wanted|want|asked)",
  "(?:i|we) (?:\\w+ly )?(?:said|told|stated|thought|mentioned|wrote|claimed)",
  "(?:may|must) (?:\\w+ )?have|(?:(?<!able |managed )to|let's|let me|help(?: you)?) get",
  "requir(?:es?|ed|ement)(?: is)? that|(?:only|available|eligible|applies|apply) (?:\\w+ )?(?:where|because)|(?:proof|evidence|sign|indication|condition|claim) that",
  "sorry|understand|hear|seems?|appears|sounds|hope|mistakenly|incorrectly|saying|stating",
);
const INVERTED = /^(?:has|have|is|are|was|were|did|do|does|can|could|would|shall|should|will|may|wh\w+|how)\b/;
const WORD = /[a-z]+(?:-[a-z]+)*/g;
/** A participle after one of these is an adjective: "the cancelled order". */
const ATTRIBUTIVE =
  /\b(?:the|a|an|your|any|of|for|as|be|being|get|to|this|my|our|with|previously|originally|you|they) $/;
/** The longest run of words that stands between an auxiliary and its verb. */
const LEAD_LENGTH = 80;

type Predicate = Pick<Clause, "form" | "active" | "verb" | "before" | "after">;

function predicateIn(piece: string, verbs: Verbs): Predicate | undefined {
  const able = ABLE.exec(piece);
  const managed = able?.[1] && participlesOf(able[1]).find((form) => verbs.has(form));
  if (able && managed) {
    const [before, after] = [piece.slice(0, able.index), piece.slice(able.index + able[0].length)];
    return { form: "done", active: true, verb: managed, before, after };
  }
  const hasAuxiliary = AUXILIARY.test(piece);
  for (const { 0: verb, index } of piece.matchAll(WORD)) {
    if (!verbs.has(verb)) continue;
    const lead = piece.slice(Math.max(0, index - LEAD_LENGTH), index);
    const found = { verb, before: piece.slice(0, index), after: piece.slice(index + verb.length) };
    const [, form, active = false] = LEADS.find(([pattern]) => pattern.test(lead)) ?? [];
    if (form) return { ...found, form, active };
    if (verb === "given") continue;
    const opens = /^\W*(?:(?:\w+ly|also|then|just) )?$/.test(lead);
    if (opens || (!hasAuxiliary && !ATTRIBUTIVE.test(lead))) return { ...found, form: "terse", active: false };
  }
  return hasAuxiliary ? { form: "other", active: false, verb: "", before: piece, after: "" } : undefined;
}

/** A sentence in lower case, cut into one clause for each verb. */
export function clausesOf(sentence: string, verbs: Verbs): Clause[] {
  const parts = sentence.split(SEPARATOR);
  const clauses: Clause[] = [];
  const isOnlyTimed = ![CONDITION, SUPPOSED].some((pattern) => pattern.test(sentence.replace(WHEN, "")));
  let [subject, isSupposed] = ["", false];
  for (let at = 0; at < parts.length; at += 2) {
    const [joint = "", piece = ""] = [parts[at - 1], parts[at]];
    const previous = clauses.at(-1);
    const found = predicateIn(piece, verbs);
    if (!found) {
      if (previous && !subject && !FRESH_START.test(joint)) extend(previous, joint + piece);
      else subject += joint + piece;
      continue;
    }
    const head = found.form === "other" ? piece : found.before;
    const before = subject + joint + found.before;
    const isAsked = isQuestion(sentence) && (INVERTED.test(piece) || (found.form === "so" && at === parts.length - 1));
    const isConditional = CONDITION.test(head) || SUPPOSED.test(head);
    const isDenied = DENIAL.test(head) || /\b(?:none|neither)\b/.test(subject);
    isSupposed ||= isConditional || CONDITION.test(subject);
    const isJoined = /and|^, $/.test(joint);
    const isTimed = /\bwill\b|'ll/.test(piece) && isOnlyTimed;
    const asserted = !isAsked && !isDenied && !isConditional && (found.form === "done" || !isSupposed || isTimed);
    const clause = { ...found, before, text: subject + joint + piece, asserted };
    // "It was cancelled and refunded": the second verb is said in the same breath as the first.
    if (
      previous &&
      isJoined &&
      !subject &&
      found.form === "terse" &&
      (previous.form !== "other" || !previous.asserted)
    ) {
      const sharesSubject = !previous.active && !/[a-z]/.test(found.before.replace(/\w+ly|also|then/, ""));
      Object.assign(clause, { form: previous.form, active: previous.active, asserted: previous.asserted && !isDenied });
      if (sharesSubject) clause.before = previous.before;
    } else if (
      previous &&
      joint.includes("and") &&
      !previous.asserted &&
      CONDITION.test(previous.before) &&
      !joint.includes(",")
    ) {
      clause.asserted = false;
    }
    // In "you have signal and data enabled", the participle only describes.
    if (
      clause.form === "terse" &&
      (/\bwith\b/.test(before) || (previous?.form === "other" && isJoined && /[a-z]/.test(found.before)))
    )
      clause.asserted = false;
    clauses.push(clause);
    subject = "";
  }
  const last = clauses.at(-1);
  if (last) extend(last, subject);
  const verbless = { form: "other", active: false, verb: "", before: sentence, after: "", text: sentence } as const;
  const isPlain = !isQuestion(sentence) && ![CONDITION, DENIAL].some((pattern) => pattern.test(sentence));
  return last ? clauses : [{ ...verbless, asserted: isPlain }];
}

function extend(clause: Clause, words: string): void {
  clause.text += words;
  clause.after += words;
}
