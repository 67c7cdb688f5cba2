import type { Option } from "../../../language/options.js";
import { anyOf, plain } from "../../../language/sentences.js";
import { keyTerms, sharedTerms } from "../../../language/terms.js";

/** Words that name something in order to rank it or rule it out, so that a match on them proves nothing. */
const RANKS = anyOf(
  "if",
  "otherwise",
  "else",
  "except",
  "than",
  "instead of",
  "cheapest",
  "most",
  "least",
  "from \\w+ to",
  "(?:not|no|don't want) (?:the|my|a)",
);

/** The option that these words of the customer's single out: it has all that they share with any other, and more. */
export function optionMeantBy(words: string, options: readonly Option[]): Option | undefined {
  if (RANKS.test(plain(words))) return undefined;
  const known = keyTerms(words);
  const matches = options.map(({ said, meaning }) => sharedTerms(known, keyTerms(meaning ?? said)));
  return options.find((_, at) =>
    matches.every((others, other) => {
      const own = matches[at] ?? [];
      return other === at || (own.length > others.length && others.every((term) => own.includes(term)));
    }),
  );
}
