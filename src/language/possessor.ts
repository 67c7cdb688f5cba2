import { isForeign } from "./english.js";
import { plain } from "./sentences.js";

const OTHER_PERSON =
  "friend|wife|husband|partner|spouse|mother|father|mom|mum|dad|sister|brother|son|daughter|child|kid|cousin|aunt|uncle|" +
  "niece|nephew|grand\\w{2,8}|room ?mate|flatmate|neighbou?r|colleague|co-?worker|boss|girlfriend|boyfriend|fianc\\w{1,2}|ex";
const PERSON = `(?:(?:my|our|a) (?:\\w+ )?(?:${OTHER_PERSON})s?(?:-in-law)?|someone else|another (?:customer|person|user))`;
const DETAIL =
  "(?:\\w+ ){0,2}(?:e-?mail|name|id|zip|post(?:al)? ?code|number|account|profile|login|username|details|info\\w*|birth ?date|date of birth|dob)";
const SELF = "mine|i am|i'm|this is(?! for| about| my)|me|myself";
const SPEAKER = `my (?:own )?(?!(?:\\w+ )?(?:${OTHER_PERSON}))${DETAIL}|${SELF}`;
/** Another person has the detail that follows: "her email is", "my son is", "the account of my aunt". */
const OWNER = [
  `(?:${PERSON}(?: \\w+)?'s?|his|her|their) ${DETAIL}`,
  `(?:${PERSON}'s?|his|hers|theirs|he|she)(?: is| are|'s|:)(?! (?:the one|a |an |not |\\w+ing\\b))`,
  `(?:${PERSON}|he|she) (?:is called|is named|goes by|uses)`,
  `${PERSON} is`,
  `${DETAIL} (?:of|for|belongs to) ${PERSON}`,
  `(?:on behalf of|calling for) ${PERSON}`,
].join("|");
const MENTION = new RegExp(`\\b(?:(${OWNER})|(${PERSON}|his|her|hers|their|he|she)|${SPEAKER})(?![a-z])`, "g");
/** Most texts name nobody else, and the whole pattern takes long to compile. */
const ANYONE_ELSE = new RegExp(`\\b(?:${OTHER_PERSON}|someone|another|his|her|their|s?he)s?(?![a-z])`);
const SPEAKER_ALONE = new RegExp(`\\b(?:my (?:own )?${DETAIL}|${SELF})(?![a-z])`, "g");
const NEXT = /^[ :]*(?:[a-z]+ )?$/;
const MOVES_ON = /[.!?] |\n|;|\b(?:anyway|but|so|i|not)\b/;
const LOOK_BACK = 600;

/**
 * Whose details a speaker is giving at the end of these words. Another person who is only spoken of, as in "a gift for
 * my wife", is `mentioned`: the details are not given as theirs.
 */
export function lastPossessor(words: string): "speaker" | "someone else" | "mentioned" | undefined {
  const text = plain(words.slice(-LOOK_BACK));
  const last = [...text.matchAll(ANYONE_ELSE.test(text) ? MENTION : SPEAKER_ALONE)].at(-1);
  if (!last || isForeign(text)) return undefined;
  if (!last[1] && !last[2]) return "speaker";
  const between = text.slice(last.index + last[0].length);
  // A detail that follows a person at once is their name: "my friend Bo", "My sister, Bo, …".
  const opens = /(?:^|[.!?] )$/.test(text.slice(0, last.index));
  if (!last[1]) return between === " " || (opens && between === ", ") ? "someone else" : "mentioned";
  // "Her email is" holds for the rest of its sentence, and "my son is" only for what comes next.
  const isNear = /(?: is| are|'s|:)$/.test(last[0]) ? NEXT.test(between) : !MOVES_ON.test(between);
  return isNear ? "someone else" : "mentioned";
}
