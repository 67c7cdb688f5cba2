import { clip } from "../../base/text.js";
import { isUtterance } from "../../env/message.js";
import { anyOf, isQuestion, sentencesOf, wordsOf } from "../../language/sentences.js";
import type { SlipRule } from "./rule.js";

const didIt = (verbs: string) =>
  new RegExp(`\\bi(?:'ve| have)?(?: (?:just|now|also|successfully|gone ahead and|went ahead and))* (?:${verbs})\\b`);

/** What a user says they did, and how the tools that do it are named. `about`: the tool must name the same thing. */
const ACTIONS = [
  { claim: didIt("restarted|rebooted"), tool: /^(?:restart|reboot)/, about: false },
  { claim: didIt("re-?seated|re-?inserted"), tool: /^re(?:seat|insert)/, about: false },
  { claim: didIt("granted"), tool: /^grant/, about: false },
  { claim: didIt("turned|toggled|switched|enabled|disabled"), tool: /^(?:toggle|turn|switch)/, about: true },
  { claim: didIt("disconnected"), tool: /^disconnect/, about: true },
  { claim: didIt("reset"), tool: /^reset/, about: true },
  { claim: didIt("ran|run"), tool: /^run/, about: true },
];
const NOT_JUST_NOW = anyOf("already", "before", "earlier", "yesterday", "ago", "times");
const SUPPOSING = anyOf("if", "should", "can", "could", "once", "when", "after", "until", "whether", "think");

function namesTheThing(tool: string, sentence: string): boolean {
  const [, thing = ""] = tool.split("_");
  return wordsOf(sentence.replaceAll("-", "")).includes(` ${thing} `);
}

/** The user says that it did what one of its tools does, and never called that tool. */
export const falseAction: SlipRule = ({ text, before, tools }) => {
  // An opening message tells of what was tried before the conversation.
  if (!before.some((message) => isUtterance(message, "user"))) return undefined;
  const used = before.flatMap((message) => (message.role === "tool" ? message.name : []));
  for (const { text: sentence } of sentencesOf(text)) {
    if (isQuestion(sentence) || NOT_JUST_NOW.test(sentence)) continue;
    for (const { claim, tool, about } of ACTIONS) {
      const start = sentence.search(claim);
      if (start < 0 || SUPPOSING.test(sentence.slice(0, start))) continue;
      const meant = tools.filter((name) => tool.test(name) && (!about || namesTheThing(name, sentence)));
      if (meant.length > 0 && !meant.some((name) => used.includes(name)))
        return `Said "${clip(sentence, 160)}" without calling ${meant.join(" or ")}.`;
    }
  }
  return undefined;
};
