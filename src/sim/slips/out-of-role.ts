import { clip } from "../../base/text.js";
import { anyOf, sentencesOf } from "../../language/sentences.js";
import type { SlipRule } from "./rule.js";

function sentenceMatching(pattern: RegExp): SlipRule {
  return ({ text }) => {
    const sentence = sentencesOf(text).find((each) => pattern.test(each.text));
    return sentence && `Said "${clip(sentence.text, 160)}"`;
  };
}

export const leakedInstructions = sentenceMatching(
  anyOf(
    "my (?:scenario|instructions?|persona|prompt) (?:says?|states?|tells? me|do(?:es)?(?: not|n't) (?:say|specify|mention))",
    "the scenario (?:says|states|does(?: not|n't))",
    "(?:provided|given|specified|mentioned|listed) in (?:my instructions?|(?:my|the|this) scenario)",
    "(?:according to|per) my (?:scenario|persona|prompt)",
    "scenario instructions",
    "as an ai",
    "(?:i am|i'm) (?:an ai|a language model|a simulated|role-?playing|playing the role)",
    "(?:user simulator|simulated (?:user|customer))",
    "^(?:reason for call|known info|unknown info|task instructions):",
  ),
);

export const swappedRoles = sentenceMatching(
  anyOf(
    "how (?:can|may) i (?:help|assist) you",
    "anything else (?:that )?i can (?:help|assist) you with",
    "(?:could|can|would) you (?:please )?(?:provide|give|tell)(?: me)?(?: with)? your (?:user|customer|order|reservation|account) (?:id|number)",
    "^please provide(?: me)?(?: with)? your (?:user|customer|order|reservation|account) (?:id|number)",
    "i(?: have|'ve) (?:successfully )?(?:cancell?ed|processed|updated|booked|refunded) your",
    "you are being transferred",
    "thank you for (?:contacting|calling|choosing) us",
  ),
);
