import { verbOf } from "./acts.js";

const IRREGULAR: Record<string, string> = { paid: "pay", made: "make", run: "run", reset: "reset", set: "set" };
const WAITS_TO_HEAR = /\b(?:let (?:me|us) know|tell me|lmk|ping me|reply|shout|confirm)\b/i;
const WHEN = "\\b(?:once|when|after|as soon as)";
const THING = "(?:the|your|that) (?:\\w+ ){1,3}?";
/** A step that is taken for granted, with the listener or the thing as its subject. */
const AWAITED = new RegExp(
  `${WHEN} (?:you(?:'ve| have) (?<done>\\w+)(?<rest>[^,.!?]{0,60})|(?<thing>it ?|that ?|${THING})(?:'s|is|has been) (?<passive>\\w+))`,
  "i",
);
const GETS_DONE = new RegExp(`\\blet's get (?<thing>it |${THING})(?<passive>\\w+ed|paid)\\b`, "i");

/**
 * The steps that a message asks for only by waiting on them, put as commands: "Let me know once you've paid it" gives
 * "pay it". `own` are verbs that only a domain has.
 */
export function awaitedIn(message: string, own: ReadonlySet<string>): string[] {
  return message
    .replaceAll("’", "'")
    .split(/[.!?]\s|\n/)
    .flatMap((sentence) => {
      if (/\b(?:if|whether)\b/i.test(sentence.slice(0, 12))) return [];
      const found = (WAITS_TO_HEAR.test(sentence) && AWAITED.exec(sentence)) || GETS_DONE.exec(sentence);
      const { done, passive, rest, thing } = found?.groups ?? {};
      const participle = (done ?? passive ?? "").toLowerCase();
      const verb = Object.hasOwn(IRREGULAR, participle)
        ? IRREGULAR[participle]
        : participle.endsWith("ed") && verbOf(participle.replace(/ed$/, "ing"), own);
      return verb ? `Please ${verb} ${(rest ?? thing ?? "").trim()}.` : [];
    });
}
