import { clip } from "../../base/text.js";
import { isUtterance } from "../../env/message.js";
import { isQuestion, plain, sentencesOf } from "../../language/sentences.js";
import type { SlipRule } from "./rule.js";

const SWITCHED = /^([a-z -]{2,40}) is now (on|off|enabled|disabled)\b/;
const CLAIM =
  /\bi(?:'ve| have)?(?: \w+)? (?:(?:turned|switched|toggled)(?: [a-z-]+){0,3}? (on|off)|(enabled|disabled))\b/g;

const isOn = (state = ""): boolean => state === "on" || state === "enabled";

/** The user says that it switched something one way, and its tool has just said the other. */
export const misreport: SlipRule = ({ text, before }) => {
  const results = before.slice(before.findLastIndex((message) => isUtterance(message)) + 1);
  const states = new Map(
    results.flatMap(({ content }) => {
      const [, thing, state] = SWITCHED.exec(plain(content ?? "")) ?? [];
      return thing ? [[thing, state] as const] : [];
    }),
  );
  for (const [thing, state] of states) {
    const about = sentencesOf(text).filter((each) => each.text.includes(thing) && !isQuestion(each.text));
    const claims = about.flatMap((each) => [...each.text.matchAll(CLAIM)]);
    // A sentence about several switches does not say which way this one went.
    if (claims.length === 0 || about.some((each) => / and (?!i\b)/.test(each.text) && states.size > 1)) continue;
    if (claims.every(([, turned, set]) => isOn(turned ?? set) !== isOn(state)))
      return `Said "${clip(about[0]?.text ?? "", 160)}" when its tool said that ${thing} is ${state}.`;
  }
  return undefined;
};
