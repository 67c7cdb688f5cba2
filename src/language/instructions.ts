import { type Act, actOf, onlyLooks, positionIn, verbOf } from "./acts.js";
import { type Clause, clausesIn } from "./moods.js";
import { thingsIn, wordsIn } from "./things.js";

/** What a clause asks the listener to do. */
interface Order {
  act: Act;
  verb: string;
  /** The words that say what to do it to. */
  object: string[];
}

/** A clause of a message, with what it asks the listener to do, if anything. */
export interface Instruction extends Clause {
  act?: Act;
  verb?: string;
  /** The things that it names, in order. An instruction that names none points back, as "turn it off" does. */
  things: string[][];
}

/** Where a clause turns to its purpose, time or reason. */
const ASIDE =
  / (?:so|because|since|as|(?<!^ (?:me |us )?)which|while|before|after|once|when|until|without|instead of|rather than|but not|not the|in order|to (?:see|make|ensure|help|let|get|confirm|check|verify|fix|rule|apply|refresh|resolve|restore|allow|enable|use|test))\b.*/;
/** Verbs that can lead up to another: "try turning it off", "tap the option to reset it". */
const leadsOn = (verb: string) =>
  ["do", "go"].includes(actOf(verb)) || /^(?:try|attempt|run|select|choose)$/.test(verb);
/** Verbs that are nouns too: "give it a quick restart". */
const AS_NOUN = /^(?:restart|reboot|powercycle|reset|reseat|update|check|look|peek|glance|try|test)$/;

/** What "make sure that…" asks for: a state to be brought about, or else a look. */
function assurance(object: string[]): Order {
  const state = object.join(" ");
  const position =
    positionIn(`it ${state}`) ?? (/\b(?:has|have) .*(?:permission|access)/.test(state) ? "on" : undefined);
  return { act: position ?? (/\bset to\b/.test(state) ? "set" : "look"), verb: "", object };
}

/** The act that a verb and its particles make together. */
function actIn(verb: string, rest: string): Act {
  const act = actOf(verb);
  if (/^(?:put|pop|push|slide|insert|place|stick)$/.test(verb) && /\bback(?: in(?:to)?\b|$)/.test(rest))
    return "reseat";
  if (/\bto (?:\w+ ){0,2}defaults?\b/.test(rest) && (act === "set" || act === "flip")) return "reset";
  if (act === "flip" || /^(?:set|put|get|take|tap|press|hit|click|have)$/.test(verb)) {
    const position = positionIn(act === "flip" ? `${verb} ${rest}` : `${verb} it ${rest.replace(/^on /, "")}`);
    if (position) return position;
    if (act === "flip" && /\b(?:to|up|down)\b/.test(rest)) return "set";
  }
  if (verb === "give" && /\b(?:permissions?|access)\b/.test(rest)) return "grant";
  if (act === "do" && /\b(?:another|more|a) (?:go|shot|whirl|spin|attempt)\b/.test(rest)) return "try";
  if (verb === "handle" || (verb === "take" && rest.startsWith("care of"))) return "accept";
  return verb === "make" && /\bpayment\b/.test(rest) ? "pay" : act;
}

function orderIn(words: readonly string[], own: ReadonlySet<string>): Order | undefined {
  const opening = /^(?:(let (?:me|us) know|lmk)|make (?:sure|certain)|ensure)\b ?/.exec(words.join(" "));
  const verb = opening ? "" : verbOf(words[0] ?? "", own);
  if (verb === undefined) return undefined;
  const rest = words.slice(opening ? opening[0].trim().split(" ").length : 1);
  const object = ` ${rest.join(" ")}`.replace(ASIDE, "").split(" ").filter(Boolean);
  if (opening) return opening[1] ? { act: "tell", verb, object } : assurance(object);
  const asksWhether = object.findIndex((word) => /^(?:if|whether|what|how)$/.test(word));
  if (leadsOn(verb)) {
    for (const [at, word] of rest.slice(0, asksWhether < 0 ? undefined : asksWhether).entries()) {
      const [inner, before] = [verbOf(word, own), rest[at - 1] ?? ""];
      if (!inner) continue;
      const follows =
        word === inner
          ? before === "to" || (at === 0 && actOf(verb) !== "try" && inner !== "access")
          : /^(?:|by|with)$/.test(before);
      const later = follows ? orderIn(rest.slice(at), own) : undefined;
      // "Go to Reset Options" names a menu, and "run a test to see" is a test.
      if (later && !(at === 1 && actOf(verb) === "go") && (at < 2 || actOf(verb) === "do" || !onlyLooks(later.act)))
        return later;
      if (word === inner && AS_NOUN.test(word) && at < object.length && actOf(verb) !== "go") {
        const act = actOf(inner);
        return { act, verb: inner, object: act === "try" ? object : object.toSpliced(at, 1) };
      }
    }
  }
  const act = actIn(verb, object.join(" "));
  if (object[0] === "care") object.splice(0, 2);
  // "Restart (reboot) it" says its verb twice.
  if (object[0] === "(" && actOf(object[1] ?? "") === act) object.splice(0, 2);
  return { act, verb: onlyLooks(act) && (asksWhether >= 0 || object[0] === "that") ? "" : verb, object };
}

const states = (words: readonly string[]) =>
  words.some((word) => /^(?:is|are|was|were|will|should|can|may|has|needs?|means)$/.test(word));

/** A clause with no verb, as in "turn off Wi-Fi and the VPN" or "turn it off and back on", borrows the one before. */
function continued(words: string[], { act, verb }: Order): Order | undefined {
  if (words[0] === "back" && words[1] === "in") return { act: "reseat", verb, object: [] };
  const position = positionIn(`turn it ${words.join(" ")}`);
  const switches = ["on", "off", "flip"].includes(act);
  if (states(words))
    return onlyLooks(act) || verb === ""
      ? { act: verb === "" && switches ? (position ?? "look") : act, verb, object: words }
      : undefined;
  return { act: switches ? (position ?? act) : act, verb, object: words };
}

/** The start of a statement whose subject looks like a verb: "test results are in", "turning it off can help". */
const SUBJECT = /^(?:(?:\w+ ){1,2}|\w+ing (?:\w+ ){2,4})(?:is|was|are|will|can|may|shows)\b/;
const EMBEDS = /\b(?:it|that|this|them|if|whether|what|sure|ensure|know)\b/;
/** What is joined to this is asked about, and not asked for: "see if you can open it and turn it off". */
const WONDERS = /\b(?:if|whether) you(?:'re| are)? (?:can|could|able|need|want)\b/i;

/** To learn whether a remedy worked, one tries again. */
const ASKS_OUTCOME =
  /^(?:does it work|(?:working|better) now|any (?:better|luck|joy|change|improvement|difference)|(?:did|has|is|are) (?:that|this|it|everything|things) (?:\w+ ){0,2}(?:better|fix|fixed|resolved?|solved?|work|working|help|helped|trick))\b/;
/** These ask about the thing that was named last. */
const ASKS_STATE =
  /^(?:what(?:'s| is| do| does)(?: it| they| you)? (?:see )?(?:in |under )?(?:there|say|show)|is it (?:showing as \w+|on|off|enabled|active|connected))(?: now)?$/;

const NAMED_AS_STEP = /^(\w+ing .{1,60}) (?:is|would be) (?:the|our|your) (?:next|first) (?:step|thing|move)/;

/** No screen shows how long a thing has been so, what the listener wants, or what may go wrong later. */
const NOT_ON_SHOW = new RegExp(
  [
    "^how (?:long|often)\\b|^(?:is|was) (?:(?:this|it|that) (?:about|for|regarding)|(?:the|your) (?:problem|issue|trouble))\\b(?! (?:fixed|resolved|gone))|^any(?:thing)? (?:else|other|more|further)\\b",
    "^(?:are|do) you (?!(?:\\w+ )?(?:know|see|seeing|get|getting|have|able|notice|connected|using|on)\\b)",
    "\\byou(?:'d| would)? (?:like|want|wish|agree)\\b|\\b(?:ok|okay|alright|acceptable) (?:if|with|for|to)\\b|\\bquestions?\\b",
    "\\bif .{0,60}\\b(?:drops|stops|fails|recurs|acts up|(?:more|further|other) (?:trouble|problems?|issues?))\\b",
    "\\b(?:amount|price|cost|fee|charge)\\b.{0,30}\\b(?:ok|okay|acceptable|fine)\\b",
  ].join("|"),
);

/** The order that a clause gives in words of its own. */
function commandIn({ mood }: Clause, words: string[], follows: boolean, own: ReadonlySet<string>): Order | undefined {
  const text = words.join(" ");
  if (mood === "told" || mood === "barred") return undefined;
  if (/^have you\b/.test(text)) return undefined;
  const named = NAMED_AS_STEP.exec(text)?.[1];
  if (named) return orderIn(named.split(" "), own);
  if (/^back in(?: again)?$/.test(text)) return { act: "reseat", verb: "", object: [] };
  if (ASKS_OUTCOME.test(text)) return { act: "try", verb: "retry", object: [] };
  if (ASKS_STATE.test(text)) return { act: "look", verb: "", object: [] };
  if (mood === "question") {
    const asksQuality = /^what (?:\w+ |(?=do))(?:is|are|does|do) (?:the|your)\b/.test(text);
    return { act: asksQuality ? "look" : "tell", verb: "", object: words };
  }
  const isStatement = (!follows && words[0]?.endsWith("ing")) || (SUBJECT.test(text) && !EMBEDS.test(text));
  return mood !== "request" && isStatement ? undefined : orderIn(words, own);
}

/** A thing that is named with no verb is asked about: "And the VPN?", "How about the lights?", "A speed test, please." */
function fragmentIn({ mood, text }: Clause, words: string[], next?: Clause): Order | undefined {
  const asks = text.endsWith("?") || /^please\W*$/i.test(next?.text ?? "");
  const isPut = mood === "request" ? asks || next?.mood === "question" : mood === "open" && asks;
  const deed = /^(?:an?|another|one more) (?:quick )?(restart|reboot)$/.exec(words.join(" "))?.[1];
  if (deed && (isPut || mood === "request")) return { act: "restart", verb: deed, object: [] };
  return isPut && !states(words) ? { act: "tell", verb: "", object: words } : undefined;
}

const EITHER_STATE = / or (?!not? |off\b).*\b(?:on|off|enabled|disabled|active|connected|running)$/;

/** To see whether one thing or another is on, one looks at each. A change to one or another is not made to both. */
function alternativesOf(order: Order | undefined): (Order | undefined)[] {
  const words = order?.object.join(" ") ?? "";
  if (!order || order.verb || !onlyLooks(order.act) || !EITHER_STATE.test(words)) return [order];
  return [...words.split(" or ").map((part) => ({ act: "tell", verb: "", object: part.split(" ") })), order];
}

function instructionOf(clause: Clause, order: Order | undefined): Instruction {
  const object = order?.object ?? wordsIn(clause.text);
  const pointsBack =
    order && !onlyLooks(order.act) && /^(?:it|that|this|them) (?:on|off|back|in|for|from)\b/.test(object.join(" "));
  return { ...clause, act: order?.act, verb: order?.verb, things: pointsBack ? [] : thingsIn(object) };
}

/** The orders of a sentence's clauses. `heading` is that of a line such as "Please check the following:". */
function ordersIn(
  clauses: readonly Clause[],
  heading: Order | undefined,
  own: ReadonlySet<string>,
): (Order | undefined)[] {
  let previous: Order | undefined;
  let isIdle = false;
  return clauses.map((clause, at) => {
    const words = wordsIn(clause.text);
    const goesOn = clause.mood === "joined" || (clause.mood === "open" && /^(?:back )?o(?:n|ff)\b/i.test(clause.text));
    const isItem = at === 0 && clause.mood === "open" && (clauses.length === 1 || onlyLooks(heading?.act ?? ""));
    const lender = (goesOn && previous) || (isItem && heading);
    const isWondered = goesOn && previous && onlyLooks(previous.act) && WONDERS.test(clauses[at - 1]?.text ?? "");
    const command = isWondered ? undefined : commandIn(clause, words, previous !== undefined, own);
    const given = command ?? (lender ? continued(words, lender) : fragmentIn(clause, words, clauses[at + 1]));
    // What is joined to such a question is a part of it.
    isIdle = (isIdle && clause.isJoined && !command) || (given?.act === "tell" && NOT_ON_SHOW.test(words.join(" ")));
    const order = isIdle ? undefined : given;
    // "Turn Wi-Fi and the VPN off" says which way only at its end.
    if (!command && order && previous?.act === "flip") previous.act = order.act;
    if (order?.verb !== "wait") previous = order;
    return order;
  });
}

/** Every clause of a message in order, with what it asks of the listener. `own` are verbs that only a domain has. */
export function instructionsIn(message: string, own: ReadonlySet<string>): Instruction[] {
  let heading: Order | undefined;
  return clausesIn(message).flatMap(({ clauses, listed }) => {
    const orders = ordersIn(clauses, listed ? heading : undefined, own);
    const instructions = clauses.flatMap((clause, at) =>
      alternativesOf(orders[at]).map((order) => instructionOf(clause, order)),
    );
    if (!listed) heading = instructions.at(-1)?.things.length === 0 ? orders.at(-1) : undefined;
    return instructions;
  });
}
