import { oncePer, recently } from "../../../base/once.js";
import type { Tool } from "../../../env/tool.js";
import { toolSpec } from "../../../env/tool-spec.js";
import { akin, deedOfNoun, deedOfVerb, termsOf } from "../../../language/deeds.js";
import type { Phrase } from "../../../language/phrases.js";
import { anyOf } from "../../../language/sentences.js";
import { keyTerms } from "../../../language/terms.js";

/** Words that people use for one another in a proposal. */
const SAME: Record<string, string> = {
  exchange: "change",
  user: "account",
  profile: "account",
  customer: "account",
  default: "account",
  member: "account",
};
const PAST = anyOf(
  "(?:has|have|had|'ve|'s) (?:\\w+ )?been|i(?:'ve| have) (?:\\w+ )?\\w+ed|successfully|(?:is|are) (?:now )?done",
);
/** "What can I do for you?" and "I'll set it up" name no deed, not even that of a tool whose verb is "make" or "set". */
const ANY_DEED =
  /\bdo for you\b|\b(?:set|put|push|get|send|fix) (?:it|that|this|them|things|everything|you)(?: all)? (?:set )?(?:up|through|in motion)\b|\ball set\b/g;

const keysOf = (tool: Tool) => Object.keys(toolSpec(tool).parameters.properties ?? {});

/** The deed that a word names in any of its forms, or else the word. */
const senseOf = recently(5000, (word): string => {
  // It is what the customer is asked to do, and no word for "file" or "submit".
  if (word.startsWith("confirm")) return "confirm";
  const stem = word.replace(/(?:ing|ed|s)$/, "");
  const forms = [word, stem, `${stem}e`, stem.replace(/(.)\1$/, "$1"), stem.replace(/i$/, "y")];
  const noun =
    /(?:tion|ment)s?$/.test(word) && deedOfNoun(word) !== "book" && deedOfNoun(word) !== "charge"
      ? deedOfNoun(word)
      : undefined;
  const sense = forms.map(deedOfVerb).find(Boolean) ?? noun ?? word;
  return SAME[sense] ?? sense;
});

/** A description may open with a word such as "This" or "For", which any message could hold. */
const mayBeVerb = (word: string) => deedOfVerb(senseOf(word)) !== undefined || keyTerms(word).length > 0;

/** What a tool does, and to what. States such as "pending" are no part of that. */
const nameOf = oncePer((tool: Tool) => {
  const [verb = "", ...rest] = termsOf(tool.name);
  const summary = termsOf(tool.description)
    .slice(0, 1)
    .filter((word) => mayBeVerb(word) && !["do", "send"].includes(senseOf(word)));
  const nouns = rest
    .filter((word) => !/(?:ed|ing)$/.test(word) || word === rest.at(-1))
    .map((word) => SAME[word] ?? word);
  return { verbs: [verb, ...summary].map(senseOf), nouns };
});

const sensesIn = oncePer(({ text }: Phrase) =>
  PAST.test(text) ? [] : [...new Set(termsOf(text.replace(ANY_DEED, "")).flatMap((word) => [word, senseOf(word)]))],
);

function saysAny(phrases: readonly Phrase[], words: readonly string[]): boolean {
  const isForm = (said: string, word: string) =>
    said[0] === word[0] &&
    (akin(said, word) ||
      (word.length > 3 && said.startsWith(word.replace(/e$/, "")) && /(?:ed|ing|ion|al)$/.test(said)));
  return (
    words.length > 0 &&
    phrases.some((phrase) => sensesIn(phrase).some((said) => words.some((word) => isForm(said, word))))
  );
}

export const namesObject = (tool: Tool, phrases: readonly Phrase[]): boolean =>
  saysAny(phrases, nameOf(tool).nouns.slice(-1));

/** Whether the words say what a tool does. To add or remove something is to change it. */
export function namesVerb(tool: Tool, phrases: readonly Phrase[]): boolean {
  const { verbs } = nameOf(tool);
  return (
    saysAny(phrases, verbs) ||
    (verbs.includes("change") && namesObject(tool, phrases) && saysAny(phrases, ["add", "remove"]))
  );
}

/** Whether the words say what sets one tool apart from another: its verb, or under the same verb its object. */
export function setsApart(tool: Tool, from: Tool, phrases: readonly Phrase[]): boolean {
  const [own, other] = [nameOf(tool), nameOf(from)];
  const verbs = own.verbs.filter((verb) => !other.verbs.includes(verb));
  const nouns = own.nouns.filter((noun) => !other.nouns.includes(noun));
  return own.verbs[0] === other.verbs[0] ? saysAny(phrases, nouns) : saysAny(phrases, verbs);
}

/** Whether two tools have the same verb and object, and differ only in when they apply. */
export const areAlike = (a: Tool, b: Tool): boolean =>
  `${nameOf(a).verbs[0]} ${nameOf(a).nouns}` === `${nameOf(b).verbs[0]} ${nameOf(b).nouns}`;

export const takes = (tool: Tool, key: string): boolean => keysOf(tool).includes(key);

/** Whether the words speak of one deed on several records. */
export function speaksOfSeveral(tool: Tool, phrases: readonly Phrase[]): boolean {
  const plurals = nameOf(tool)
    .nouns.filter((noun) => !noun.endsWith("s"))
    .map((noun) => ` ${noun}s `);
  return phrases.some(
    ({ words }) =>
      / (?:both|all|each|these|those|them|two|three) /.test(words) || plurals.some((plural) => words.includes(plural)),
  );
}
