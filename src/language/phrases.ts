import { recently } from "../base/once.js";
import { mayHoldDate } from "./dates.js";
import { amountsOf, lowered, type Mention, mentionsOf, passagesOf } from "./mentions.js";
import { anyOf, isQuestion, piecesOf, wordsOf } from "./sentences.js";

/** A stretch of a message that says one thing about the values in it. */
export interface Phrase {
  written: string;
  /** In lower case, and then as `wordsOf` gives it. */
  text: string;
  words: string;
  /** The sentence that it is part of, in lower case. */
  sentence: string;
  /** The line that leads into its list, in lower case. */
  heading: string;
  /** Whether its values are ruled out or left alone, as in "that order stays as it is". */
  aside: boolean;
  /** Whether its sentence is a question, and whether it brings up a further matter. */
  asked: boolean;
  adds: boolean;
  mentions(): Mention[];
  /** Only the amounts, which are quicker to find. And the mentions of a phrase that may hold a date. */
  amounts(): Mention[];
  dates(): Mention[];
}

const IN_PLACE_OF = "instead of|rather than|in place of|except|other than|apart from";
const IS_SPARED = "stays?|remains?|unchanged|untouched|unaffected|won't|will not";
const BREAKS = [
  "(?<=; )|(?<=: )(?=(?:and )?(?:the|your|i|it) )",
  `(?<= )(?=(?:but|while|whereas|which|so|${IN_PLACE_OF}|and (?:it|this|that|cannot|can't|leave|keep|not|will not|won't)) )`,
  // What once paid for a record is told apart from what happens to it now.
  "(?<=\\): )|(?<= )(?=paid (?:via|with|by|using) [^()]{1,60}\\))",
  "(?<=[,(] ?)(?=not |and |leaving |keeping )",
  // A remark with a subject of its own spares that subject only: "on the Visa (your voucher stays as it is)".
  `(?<=[(,—–] ?| - | and | with )(?=(?:your|the|all|everything|no) [^,;()—–]{0,50}?\\b(?:${IS_SPARED})\\b)`,
  `(?<=\\))(?<=\\((?:your|the|all|everything|no) [^()]{0,50}\\b(?:${IS_SPARED})\\b[^()]{0,50}\\))`,
  // What is ruled out ends where the sentence goes on: "Bo in place of Ada on that trip".
  `(?<= )(?=(?:on|in|with|i|we|you) )(?<!(?:ending|ends) )(?<=(?:${IN_PLACE_OF}) \\S.{1,80})`,
];
/** Every break follows one of a few characters, and to say so first saves trying them all at each letter. */
const BREAK = new RegExp(`(?<=[ ,()—–])(?:${BREAKS.join("|")})`, "i");
const MAY_BREAK = new RegExp(
  `; |: (?:and|the|your|i|it) |\\): |\\b(?:but|while|whereas|which|so|and|paid|not|leaving|keeping|${IN_PLACE_OF}|${IS_SPARED})\\b`,
);
const ASIDE = anyOf(
  `^(?:${IN_PLACE_OF}|(?:and )?not)`,
  "stays?(?! (?:at|in|on|of|for|from)\\b)|remains?|unchanged|untouched|unaffected|as (?:it is|is|they are)",
  "(?:leave|leaving|keep|keeping) (?:\\S+ ){1,4}alone|keep|keeping",
  "(?:cannot|can't|can not|won't|will not|unable to|don't|do not)(?! (?:be )?(?:undo|revers|worry|forget|need))",
  "(?:not|isn't|aren't|no longer) (?:\\w+ly )?(?:eligible|available|in stock)|ineligible|unavailable|out of stock",
);
/** A heading that spares its list. In "I can cancel these, keeping the rest:" the list is what is cancelled. */
const SPARES =
  /(?<!, )\b(?:keep|keeping|stays?|staying|unchanged|cannot|can't|ineligible|not eligible)\b[^.,;]{0,30}:$/;
const ADDS = anyOf("also|too|as well|then|after(?:wards)?|next|another|other|by the way|later");

/** The phrases of a message, in order. Numbers are read only where they are asked for, as that is the slow part. */
export const phrasesOf = recently(64, (message): readonly Phrase[] => {
  let heading = "";
  return passagesOf(message).flatMap((passage) => {
    const { sentence, lower, listed } = passage;
    const under = listed ? heading : "";
    const isLabelled = /^[^:(]{1,30}:/.test(lower);
    if (!listed || lower.endsWith(":")) heading = piecesOf(lower).at(-1) ?? "";
    const isSpared = !isLabelled && SPARES.test(under);
    const [asked, adds] = [isQuestion(lower), ADDS.test(lower)];
    const parts = MAY_BREAK.test(lower) ? sentence.split(BREAK).flatMap(piecesOf) : piecesOf(sentence);
    return parts.map((written) => {
      const text = lowered(written);
      const own = { ...passage, sentence: written, lower: text };
      const reading = (read: typeof mentionsOf) => {
        let found: Mention[] | undefined;
        return () => {
          found ??= read(own).filter(({ negated }) => !negated);
          return found;
        };
      };
      return {
        written,
        text,
        words: wordsOf(text),
        sentence: lower,
        heading: under,
        aside: isSpared || ASIDE.test(text),
        asked,
        adds,
        mentions: reading(mentionsOf),
        dates: reading((part) => (mayHoldDate(part.sentence) ? mentionsOf(part) : [])),
        amounts: reading(amountsOf),
      };
    });
  });
});
