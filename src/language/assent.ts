import { isForeign } from "./english.js";
import { anyOf, isQuestion, sentencesOf } from "./sentences.js";

/** `no` is anything that is clearly not a yes: a refusal, a "wait", or nothing but a question. */
export type Assent = "yes" | "no" | "unsure";

/**
 * What one clause does about the proposal. Reasons, times, thanks and other business do nothing.
 * - `go` tells the agent to act, `yes` is the bare word, and `okay` may only mean "I hear you"
 * - `no` is the bare word, `stop` refuses, and `pause` puts something first
 * - `doubt` sets a condition, `amend` corrects or completes the proposal, and `ask` is a question
 */
type Move = "go" | "yes" | "okay" | "no" | "stop" | "pause" | "doubt" | "amend" | "ask";

interface Clause {
  text: string;
  /** Whether it turns against what came before: "but…", "actually…". */
  turns: boolean;
  /** The start of what follows it in its sentence. */
  rest: string;
  inQuestion: boolean;
}

const AGREEING: readonly Move[] = ["go", "yes", "okay"];
const BREAK = /([,;:…()—–]|\.{3}| - |\b(?:but|however|although|actually|because|since)\b)/;
const TURN = /^(?:but|however|although|actually)$/;
const FILLER = /^(?:(?:oh|ah|um+|uh|hm+|well|sorry|then|so|and|just|please(?= \w)|thanks|thank you)\b\W*){0,4}/;
const REST_LENGTH = 200;
const IT = "(?:it|that|this|them|anything|everything|things)";

const YES =
  /^(?:yes+|yeah|yea|yep|yup|aye|y$|sure|absolutely|definitely|certainly|of course|correct|exactly|affirmative|confirm(?:ed|$)|approved|agreed|by all means)(?![a-z'])(?! (?:not|no)\b)/;
const OKAY = /^(?:ok|okay|alright|all right|fine|perfect|great$|deal$)(?![a-z'])/;
const GO = anyOf(
  "go ahead",
  "go for it",
  "(?:please|to|can|may|let's|just) proceed",
  "^proceed",
  "i (?:do |hereby )?(?:confirm|agree|approve|accept|authori[sz]e|consent)",
  "you have my (?:\\w+ )?(?:confirmation|approval|permission|consent)",
  "(?:^|let's |please |just )do (?:it|that|so|this)",
  "^do$",
  "(?:sounds|looks?) (?:good|great|fine|right|correct|perfect)",
  "(?:that|this|it) works",
  "(?:that's|that is|everything is|details are) (?:all )?(?:correct|right|fine|perfect)",
  "(?:that|it)(?: would|'d) be (?:great|perfect|fine)",
  "(?:say|is|it's|that's) (?:a )?\\W?yes",
  `yes (?:please )?\\w+ ${IT}`,
);
const NEGATES = /n't\b|\b(?:not|never|cannot|whether|before|until)\b/;

const NO =
  /^(?:no|nope|nah)(?: no| thanks| thank you| way| please| changes(?: today)?)?$|^(?:absolutely|definitely|certainly|of course) not$/;
/** These have the proposal for their object, or none. "Hold off on the other one" is other business. */
const STOP = new RegExp(
  `^(?:no |ok |okay )?(?:${[
    "stop$",
    "never ?mind$",
    `(?:forget|scratch) (?:about )?${IT}$`,
    `(?:i'll |i will |let's )?(?:leave|keep) (?:${IT}|(?:the|my|that|this) \\w+) (?:as (?:it is|is|they are|it was)|alone|unchanged|after all)`,
    `(?:i'll |i will |let's )?(?:leave|keep) ${IT}$`,
    `(?:don't|do not) \\w+(?: ${IT})? (?:just )?yet$`,
    "(?:don't|do not)$",
    `(?:i )?(?:don't|do not) (?:want to |wish to |want you to )?(?:proceed|go ahead|confirm|agree|do ${IT})(?: with ${IT})?(?: yet| any ?more)?$`,
    "(?:i'd|i would) rather not$",
    "i take (?:that|it) back",
  ].join("|")})`,
);
/** After a yes, "leave the speaker as it is" only marks off what the yes does not cover. */
const SPARES = /^leave (?:the|my) \w+ (?:as (?:it is|is|they are)|alone|unchanged)$/;
/** These refuse, unless a yes shows that they mean something else: "Yes, don't ship it." */
const RELUCTANT = new RegExp(
  `^(?:(?:i )?(?:don't|do not) (?:want to )?(?!worry|forget|mention|delay|need|want|like|use|wait|know|mind|care|have|keep|pay|remember|recall)\\w+(?: ${IT})?(?: any ?more)?|i(?:'d| would) rather keep \\w+(?: \\w+)?)$`,
);
const AMENDS = /^(?:that(?:'s| is) (?:all|it|everything|the only)|nothing|only|use|put|send|make it)\b|\binstead$/;
const PAUSE = new RegExp(
  `^(?:no |ok |okay |yes |let's )?(?:${[
    "wait(?: an? \\w+| please|$)",
    `(?:hold|hang) (?:on|off)(?: an? \\w+| for now| on ${IT})?$`,
    "not (?:just )?(?:yet|now|so fast)$",
    "(?:let me|i need to|i have to) think",
    "one (?:moment|second)$",
  ].join("|")})`,
);
const SECOND_THOUGHTS = /\bchanged my mind$|^on second thoughts?\b/;
const BEFORE =
  /^(?:(?:yes|ok|okay|sure) )?before (?:anything|that|this|you|we|i|\w+ing)\b(?! (?:forget|go$|wrap|hang|end|finish|move on|leave))/;
const BEFORE_ACTING =
  /^before (?:anything|that|(?:you|we|i) (?:do|proceed|go|confirm|agree|say)|doing|going|proceeding|confirming)/;
const WANTS_TO_KNOW = anyOf(
  "tell me",
  "know",
  "check",
  "question",
  "ask",
  "explain",
  "confirm",
  "clarify",
  "show",
  "see",
);
const FIRST = /^first\b|\bfirst$/;
const CONDITION = anyOf(
  "only if",
  "only after",
  "only when",
  "as long as",
  "provided",
  "on condition",
  "unless",
  "maybe",
  "not sure",
);
const WITHHOLDS = anyOf("don't", "do not", "not", "wait", "hold off", "if");
const ASKS_FOR_ACTION =
  /\b(?:can|could|would|will) (?:you|we) (?!(?:please |also |first )?(?:tell|confirm|check|explain|let|clarify|remind))|\bwhy not\b/;
const ASIDE = anyOf("also", "by the way", "btw", "unrelated", "separately", "another (?:thing|question)", "one more");

function clausesIn(sentence: string): Clause[] {
  const parts = sentence.split(BREAK);
  const inQuestion = isQuestion(sentence);
  const clauses: Clause[] = [];
  let [offset, turns] = [0, false];
  for (const [at, part] of parts.entries()) {
    offset += part.length;
    if (at % 2 === 1) {
      turns ||= TURN.test(part);
      continue;
    }
    const text = (/[a-z\d](?:.*[a-z\d])?/.exec(part)?.[0] ?? "").replace(FILLER, "");
    if (!text) continue;
    clauses.push({ text, turns, rest: sentence.slice(offset, offset + REST_LENGTH), inQuestion });
    turns = false;
  }
  return clauses;
}

/** "Before you do, what is the fee?" puts something first. "Before you ship it", with nothing after, gives a time. */
function putsFirst({ text, turns, rest, inQuestion }: Clause): boolean {
  const wants = inQuestion || WANTS_TO_KNOW.test(text + rest);
  return BEFORE.test(text) ? wants || (turns && BEFORE_ACTING.test(text)) : FIRST.test(text) && wants;
}

function moveOf(clause: Clause, agreed: boolean): Move | undefined {
  const { text, turns, rest, inQuestion } = clause;
  const isAsked = inQuestion && !/[a-z]/.test(rest);
  if (agreed && !turns && SPARES.test(text)) return undefined;
  if (STOP.test(text)) return "stop";
  if (PAUSE.test(text) || putsFirst(clause)) return "pause";
  // After a yes, a change of mind is the reason for it.
  if (SECOND_THOUGHTS.test(text) && (turns || !agreed || /thoughts?$/.test(text))) return "pause";
  if (RELUCTANT.test(text)) return agreed && !turns ? "doubt" : "stop";
  if (NO.test(text)) return "no";
  if (CONDITION.test(text)) return "doubt";
  if (isAsked && YES.test(text) && text.includes(" ")) return "yes";
  if (isAsked) return ASKS_FOR_ACTION.test(text) ? undefined : turns ? "pause" : "ask";
  const go = text.search(GO);
  if (go >= 0 && !NEGATES.test(text.slice(0, go))) return "go";
  if (YES.test(text)) return "yes";
  if (OKAY.test(text)) return "okay";
  if (!agreed && AMENDS.test(text)) return "amend";
  return turns && (WITHHOLDS.test(text) || FIRST.test(text)) ? "doubt" : undefined;
}

/** How a customer's reply answers a proposal. Where its clauses disagree, the later one counts. */
export function readAssent(text: string): Assent {
  if (isForeign(text)) return "unsure";
  const sentences = sentencesOf(text).map((sentence) => sentence.text);
  const moves: Move[] = [];
  const made = new Set<Move | undefined>();
  for (const sentence of sentences) {
    const wasAgreed = AGREEING.some((move) => made.has(move));
    const wasTold = made.has("go");
    const found = clausesIn(sentence).flatMap((clause) => {
      const move = moveOf(
        clause,
        AGREEING.some((move) => made.has(move)),
      );
      made.add(move);
      return move ?? [];
    });
    // Once the customer has agreed, a later sentence may be about something else.
    const isLater = wasAgreed && !found.some((move) => AGREEING.includes(move));
    if (isLater && ASIDE.test(sentence) && !found.includes("stop")) continue;
    for (const move of found) if (!(isLater && wasTold && move === "doubt")) moves.push(move);
  }
  return verdictOn(moves, sentences);
}

function verdictOn(moves: readonly Move[], sentences: readonly string[]): Assent {
  const has = (move: Move) => moves.includes(move);
  const lastYes = moves.findLastIndex((move) => move === "go" || move === "yes");
  const since = moves.slice(lastYes + 1);
  if (since.includes("stop")) return has("go") && !since.includes("no") && !since.includes("pause") ? "unsure" : "no";
  if (since.includes("pause")) return has("go") && !since.includes("no") ? "unsure" : "no";
  if (lastYes >= 0) return has("doubt") || has("stop") || since.includes("no") ? "unsure" : "yes";
  if (has("okay")) return has("doubt") || has("ask") || has("no") || moves[0] !== "okay" ? "unsure" : "yes";
  if (has("no")) return has("amend") ? "unsure" : "no";
  return has("ask") && sentences.every((sentence) => isQuestion(sentence) && !ASKS_FOR_ACTION.test(sentence))
    ? "no"
    : "unsure";
}
