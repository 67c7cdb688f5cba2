import { recently } from "../base/once.js";
import { withoutMarkup } from "./markup.js";
import { isCurtOffer } from "./offers.js";
import { rowsInWords } from "./rows.js";
import { anyOf, piecesOf } from "./sentences.js";

/** A part of a sentence, and whether it asks something of the listener. */
export interface Clause {
  /** As written, without markup or the words that make it a request. */
  text: string;
  /**
   * `request` follows words such as "please". `open` is one if it begins with a verb, and `joined` goes on from the
   * clause before. `told` only informs, and `barred` is about what is done, is not to be done, or is for another time.
   */
  mood: "request" | "question" | "open" | "joined" | "told" | "barred";
  /** What must be so for it to apply, as in "if it is on". */
  condition?: string;
  /** Whether "and" or a comma joins it to the clause before. */
  isJoined: boolean;
  /** Whether it follows "let's", which may only say what lies ahead. */
  isShared: boolean;
}

const either = (...patterns: string[]) => new RegExp(patterns.join("|"), "i");

const REQUEST = new RegExp(
  anyOf(
    "please|pls|plz|kindly|go ahead(?: and)?|feel free to|(?:be|make) sure to|(?:don't|do not) forget to|remember to",
    "(?:can|could|will|would) (?:you|u|ya|we)(?! like| prefer| want| rather)(?: be (?:able|willing|so kind as) to)?",
    "(?:are|were) you able to|(?:would|do) you mind|^mind|^wanna|any chance you (?:can|could)|would it be possible(?: for you)? to",
    "if you (?:could|would)(?! like| prefer)|how about(?: you| we)?|why (?:not|don't (?:you|we))|let's|lets|let us",
    "(?:need|like|want|ask|asking|advise|invite|trouble|get) you to|(?:have|ask that|request that) you(?= \\w+ (?:your|the|a|on|off)\\b)",
    "(?:you|we)(?:'ll| will|'d)?(?! may| might)(?: \\w+)? (?:need|have|want|got) to|you (?:should|must|gotta)(?! (?:\\w+ )?(?:see|be|have|find|get|notice))",
    "you can(?! (?:\\w+ )?(?:see|be|have|find|always|also|later))|(?:step|thing|fix|do|try|left|remains) (?:is|would be|will be)(?: for you)? to",
    "(?:i|we)(?:'d| would)?(?: \\w+ly)? (?:recommend|suggest|advise)(?: that)?(?: you)?|(?:^|it's |it is )time (?:to|for)|(?:it's|is) worth|need to(?<=^need to)",
  ).source,
  "gi",
);
const OFFER = either(
  "^(?:would|do) you (?:like|want|prefer|wish|rather)|^(?:shall|should|may|might) i\\b(?! (?:ask|trouble) you to)|^want me\\b",
  "\\b(?:like|want|wish|need|for) me to\\b|\\byou(?:'d| would)? (?:like|want|wish|prefer|agree) to\\b(?<!'ll want to)",
);
const FORBIDS =
  /\b(?:don't|do not|never|avoid|no need|needn't|not to|shouldn't|won't|not yet|hold off|refrain|skip)\b|^not\b/i;
const ANOTHER_TIME = either(
  "\\b(?:in (?:the )?future|next (?:time|week|month)|later on|tomorrow|whenever|any ?time|last resort|going forward|periodically|regularly|occasionally|from now on)\\b",
  "^(?:otherwise|alternatively|failing that|in case)\\b|^(?:a |one )?tips?$|\\bit then\\W*$",
);
/** A time that comes after this conversation: a journey, a delivery or a date. A request or a code arrives at once. */
const AFTER_THE_CALL = either(
  "\\b(?:when|once|after|before|upon|on|at|during|as soon as) (?!it (?:arriv|land)|(?:\\w+ ){1,2}(?:request|message|code|text))(?:[\\w']+ ){0,3}(?:arriv(?:es?|al|ed|ing)|land(?:s|ed|ing)?|departs?|departure|delivered|(?<=(?:before|after|during) \\w+ )trip)\\b",
  "\\b(?:when|once|after|before) (?:you|they|he|she)(?:'re| are)? (?:(?:returns?|gets? to|reach|leaves?)\\b(?! (?:to )?(?:the|that|this|settings))|get (?:back|home|there)|(?:get|receive) \\w+ (?:new|replacement)|back|home|travel\\b)",
  "^(?:on|from) (?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\\w* \\d",
);
/** The listener may be away now, so this means another time only where no outcome is awaited. */
const WHILE_AWAY = /\b(?:when|while|once) (?:[\w']+ ){0,2}(?:abroad|overseas|away|travell?ing)\b/i;
const AWAITS_OUTCOME = /\b(?:let me know|tell me|try|test|again|check|(?:can|could) you)\b/i;
/** What a step is for says nothing of when it is due. */
const PURPOSE = / (?:so|because|since|as(?! soon)|which|to (?!turn|switch|enable|the )(?=\w+ ))\b.*/i;
const CONDITION = /^(?:only )?(?:if|unless|should (?!i\b))/i;
/** A condition that looking cannot settle now: the outcome of other steps, or what the listener may come to want. */
const UNSETTLED = either(
  "\\b(?:persists?|continues?|remains?|fails?|happens?|recurs?|returns?|comes back|ever|again|none|neither|nothing|needed|necessary)\\b",
  "\\bstill\\b(?!(?: \\w+){0,2} (?:on|off|enabled|disabled|connected)$)(?! (?:on|off|enabled|disabled))|(?:n't|not) (?:\\w+ )?(?:work|help|resolve|fix|solve|improve|do it|notice)|no (?:luck|change|joy)",
  "\\byou(?:'d| would)? (?:\\w+ )?(?:need|want|like|prefer|wish|decide|have any|have trouble|encounter|experience|run into|travel)",
);
const COURTESY =
  /^if (?:possible|you (?:can|could|would|don't mind|wouldn't mind|haven't|have not|have a (?:moment|sec)))/i;
const SUBORDINATE =
  /^(?:since|because|as|once|after|when|before|while|now that|although|though|given|despite|to|for|in|on|under|from|with)\b/i;
/** A clause with a subject of its own, which the verbs joined to it share. */
const STATEMENT = /^(?:i|we|you|it|this|that|they|which|there|let me(?! know)|allow me|thanks?)\b/i;
/** After "you have", these go on telling what was done. */
const PARTICIPLE = /^(?:\w+ed|set|reset|run|put|shut)\b/i;
/** From here on a clause tells what the speaker will do, or wishes well, and so do the verbs that are joined to it. */
const TURNS_TO_SPEAKER = /\b(?:i|we)(?:'ll| will| can| could| may)\b|\b(?:help|allow|let)s? (?:me|us) (?!know)/i;
const PLEASANTRY =
  /^have an? \w+ (?:day|one|trip|evening|weekend)|^(?:i'm|i am) (?:\w+ )?(?:glad|happy|pleased|sorry) (?:to hear|that)/i;
const QUESTION = /^(?:is|are|does|do|what|what's|which|how|any|anything|has|can it)\b(?! there anything| else)/i;
const NO_STEPS_FOLLOW =
  /\b(?:i|we)(?:'ll|'ve| will| have| did| can do| am going)\b(?!.*\b(?:you|try|steps?)\b)|\byou(?:'ve| have) (?:\w+ed|done)\b|\b(?:so far|already|tips|recap|summary|options|tried)\b/i;

const LIST_MARKER = /^(?:[-•+|]|\d{1,2}[.)]|[a-z]\)\s)/;
const LEAD_IN =
  /^(?:[^\p{L}\p{N}]+|(?:step \d+|\d+(?=[.)]|$)|and|then|now(?! that)|next(?! time)|first|second|third|also|just|so|but|ok|okay|alright|great|cool|hey|yes|yep|maybe|perhaps|instead|again|afterwards?|thereafter|after that|go and|\w{3,20}ly(?<!apply|alternatively))\b){1,12}/iu;
const BREAK =
  /( ?[;|→—–] ?| -+>? |: | \((?=if |\w+ (?:it|them) )|,? (?:so|but)(?! that| far| kind| i\b| we\b| it\b| the\b| your?\b) |,? (?:and then|then|(?<!go ahead )and|&|as well as|plus) |, | (?=(?:if|unless) (?:it|that|they|the|this|you|needed|necessary)\b)(?<!(?:see|check|checking|know|me|confirm|verify|out|us) ))/i;
const SENTENCE_END = /(?<=[.!?]["')]?)(?<!\b(?:e\.g|i\.e)\.) /;
const LONGEST_CLAUSE = 400;

function afterLastRequest(text: string): string | undefined {
  const last = [...text.matchAll(REQUEST)].findLast(
    ({ index, 0: cue }) =>
      /\w/.test(text.slice(index + cue.length)) &&
      // "Let me know if you can pay" and "I'll tell you when you need to restart" ask for neither.
      !/\b(?:if|whether|when|before|so|that|how|may|might|why)(?: \w+)? $/i.test(
        /^(?:you|we|time)/i.test(cue) ? text.slice(0, index) : "",
      ),
  );
  if (!last) return undefined;
  const denied = /(?:n't|\bnot|\bnever) (?:\w+ )?$/i.test(text.slice(0, last.index)) && !/^please|^mind/i.test(last[0]);
  return `${denied || /n't|\bnot\b/.test(last[0].replace(/^why.*|.*forget to/i, "")) ? "not " : ""}${text.slice(last.index + last[0].length).replace(LEAD_IN, "")}`;
}

function clausesOf(sentence: string, isLater: (clause: string) => boolean): Clause[] {
  const clauses: Clause[] = [];
  const parts = sentence.split(BREAK);
  let [barred, elsewhen, inCondition, recalls, inBrackets] = [false, false, false, false, false];
  let [isSpeakers, later] = [false, false];
  let condition: string | undefined;
  for (let at = 0; at < parts.length; at += 2) {
    const [link, written] = [parts[at - 1] ?? ":", (parts[at] ?? "").slice(0, LONGEST_CLAUSE)];
    const bare = written.replace(LEAD_IN, "");
    if (!bare) continue;
    const request = afterLastRequest(bare);
    const text = request ?? bare;
    const joins = /^(?:,? (?:and|&|as well as|plus)|,) $/i.test(link) && !/^(?:now|just|instead)\b/i.test(written);
    if (request !== undefined || !(joins || (/then/.test(link) && barred))) barred = false;
    inCondition = request === undefined && (CONDITION.test(bare) || (inCondition && link === " and "));
    const defers = ANOTHER_TIME.test(bare) || (inCondition && !COURTESY.test(bare) && UNSETTLED.test(bare));
    if (inCondition && !COURTESY.test(bare)) condition = bare.toLowerCase();
    // A condition that follows its step, or the label of its list item, governs that too.
    const governed = link === " " || (link === ": " && at === 2 && defers) ? clauses.at(-1) : undefined;
    if (governed && inCondition) Object.assign(governed, defers ? { mood: "barred" } : { condition });
    elsewhen ||= defers && link !== " ";
    // A time that opens a sentence holds for its steps, up to a conclusion that is drawn from it.
    const namesTime = isLater(bare.replace(PURPOSE, "")) || (SUBORDINATE.test(bare) && isLater(bare));
    later =
      (later && !/\b(?:so|but)\b/.test(link)) ||
      (namesTime && /^(?:wh|on|upon|at|after|before|during|from|as soon)/i.test(bare));
    const isAside =
      inCondition || (request === undefined && SUBORDINATE.test(bare) && !/^(?:back )?on\W*(?:again|$)/i.test(bare));
    const isOffer = OFFER.test(bare) || (parts.length === 1 && isCurtOffer(bare.toLowerCase()));
    const refuses = isOffer || FORBIDS.test(text.replace(/\b(?:if|whether|so|because|as)\b.*/i, ""));
    barred ||= refuses && !isAside;
    let mood: Clause["mood"] = joins ? "joined" : "open";
    if (barred || elsewhen || defers || later || namesTime) mood = "barred";
    else if (isAside || inBrackets) mood = "told";
    else if (
      PLEASANTRY.test(bare) ||
      (isSpeakers && link === " and " && !/^(?:please|(?:can|could) you|let me know)/i.test(bare))
    )
      mood = "told";
    else if (request !== undefined) mood = "request";
    else if (QUESTION.test(bare) && sentence.slice(-4).includes("?")) mood = "question";
    else if (STATEMENT.test(bare))
      [mood, barred] = ["told", /\b(?:to|will|can|could|had|let me)\b|'ll|'ve/i.test(bare)];
    else if (joins && clauses.at(-1)?.mood === "told" && (link === " and " || (recalls && PARTICIPLE.test(bare))))
      mood = "told";
    // A list in the brackets of a statement is part of the statement.
    inBrackets = mood === "told" && (inBrackets || written.includes("(")) && !written.includes(")");
    recalls ||= mood === "told" && /'ve\b|\b(?:have|has|had|already)\b/i.test(bare);
    isSpeakers = (isSpeakers && mood === "told" && joins) || TURNS_TO_SPEAKER.test(text) || PLEASANTRY.test(bare);
    clauses.push({
      text,
      mood,
      isShared:
        /\blet(?:'?s| us)\b(?! know)/i.test(bare) ||
        (joins && request === undefined && Boolean(clauses.at(-1)?.isShared)),
      isJoined: joins,
      condition: link === " " ? undefined : condition,
    });
  }
  return clauses;
}

/** The clauses of each sentence. A list takes after the line that introduces it, as "If that fails:" does. */
export const clausesIn = recently(8, (message): readonly { clauses: readonly Clause[]; listed: boolean }[] => {
  const sentences: { clauses: Clause[]; listed: boolean }[] = [];
  let barsList = false;
  const isAway = AWAITS_OUTCOME.test(message) ? undefined : WHILE_AWAY;
  const isLater = (clause: string) => AFTER_THE_CALL.test(clause) || Boolean(isAway?.test(clause));
  const lines = withoutMarkup(message).split("\n");
  for (const line of rowsInWords(lines.map((written) => written.trim()))) {
    const listed = LIST_MARKER.test(line);
    for (const sentence of line.replace(LIST_MARKER, "").split(SENTENCE_END).flatMap(piecesOf)) {
      const clauses = clausesOf(sentence.trim(), isLater);
      if (clauses.length === 0) continue;
      if (listed && barsList) for (const clause of clauses) clause.mood = "barred";
      sentences.push({ clauses, listed });
      if (listed) continue;
      const asks = clauses.some(({ mood }) => mood === "request");
      const introduces = !/[.!?]$/.test(sentence) && !asks;
      barsList =
        introduces && (clauses.at(-1)?.mood === "barred" || NO_STEPS_FOLLOW.test(sentence.slice(-LONGEST_CLAUSE)));
    }
  }
  return sentences;
});
