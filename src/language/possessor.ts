import { plain } from "./sentences.js";

const OTHER_PERSON =
  "friend|wife|husband|partner|spouse|mother|father|mom|mum|dad|sister|brother|son|daughter|child|cousin|aunt|uncle|" +
  "niece|nephew|grand\\w{2,8}|room ?mate|flatmate|neighbou?r|colleague|co-?worker|boss|girlfriend|boyfriend|fianc\\w{1,2}|ex";
const POSSESSOR = new RegExp(
  `\\b(?:((?:my|our|a) (?:\\w+ )?(?:${OTHER_PERSON})s?|his|her|hers|their|he|she|someone else|another (?:customer|person|user))` +
    "|my|mine|i am|i'm|this is)\\b",
  "g",
);

/** Whose details a speaker is giving at the end of these words, going by the last person that they name. */
export function lastPossessor(words: string): "speaker" | "someone else" | undefined {
  const last = [...plain(words).matchAll(POSSESSOR)].at(-1);
  return last && (last[1] ? "someone else" : "speaker");
}
