import { once, oncePer, recently } from "../../../base/once.js";
import { ALL_WAYS, clashes, ISSUERS, MEANS, WAYS } from "../../../language/payment-methods.js";
import type { Phrase } from "../../../language/phrases.js";
import { anyOf, wordsOf } from "../../../language/sentences.js";
import { valuesIn } from "../../../language/values.js";
import type { Fact } from "../honesty/facts.js";
import type { Doubt } from "../transcript.js";
import { outcomeOf } from "./amounts.js";
import { type Argument, argumentsIn, type Deal, mismatchOf, recordsOf, type Term } from "./terms.js";
import { thingsIn, thingsUnder, thingsWith } from "./things.js";

const METHOD_KEY = /(?:payment|pay|refund)_?(?:method|id|source|to|with)|card|wallet|^method_?id$/i;
const METHOD_ID = /\b[a-z]+(?:_[a-z]+)*_\d{3,}\b/g;
const ENDING =
  /(?<=\b(?:end(?:ing|s)(?: in| with)?|last (?:four|4)(?: digits)?|visa|mastercard|amex|express|discover|card|x{2,}) )\d{3,4}(?= )/g;
const AMOUNT = /\p{Sc} ?\d[\d.,]*|(?<![\d.,])\d[\d,]{0,12}(?:\.\d+| ?(?:\p{Sc}(?! ?\d)|dollars|euros|usd|eur))/gu;
const CARD = / (?:credit|debit) ?card /;
const AS_BEFORE = "the original payment method";
const ORIGINAL = / (?:original|same) (?:payment|form|method|card)/;
/** A rule about methods, or a choice among them, proposes none. */
const GENERAL = anyOf(
  "if (?:you )?(?:paid|used)|if (?:\\w+ ){1,5}(?:is|was) (?:an?|paid|made|to)",
  "otherwise|either|such as|e\\.g|for example|other (?:payment )?methods?|\\w+ cards",
  "^(?:an?|any) (?:refund|payment)(?! of| will)|(?:refunds|payments) (?:go|reach|take|are|to|on|made)",
);
/** Nor does a report of what a method paid for or holds. */
const REPORT =
  /^(?!.*\b(?:refund|will|back|(?:use|using|charge|charging|pay|paying|put|apply)\b)).{0,60}\b(?:paid|was used|charged (?:on|at|when)|holds|has(?! (?:\w+ )?been)|balance|left|expire[sd])\b/;
const PAYS = anyOf("us(?:e|ed|ing)|pay\\w*|paid|charg\\w+|cover\\w*|appl\\w+");
const CHOICE = anyOf("which|choose|pick|select|options?|one of");
const CORRECTS = anyOf("but|instead|rather|actually|other|different");

export const isMethod = ({ key, value }: Argument): boolean => METHOD_KEY.test(key) && typeof value === "string";

const methodsGivenTo = (write: Fact) =>
  argumentsIn(write.arguments)
    .filter(isMethod)
    .map(({ value }) => String(value));

/** The methods that a write used without being told to, as a refund does. */
function methodsInRows({ rows }: Fact): string[] {
  const added = rows.flatMap(({ before, after }) => (after && !before ? Object.entries(after) : []));
  return [...new Set(added.flatMap(([key, cell]) => (METHOD_KEY.test(key) && typeof cell === "string" ? [cell] : [])))];
}

/** What is known of some methods: their ids, and their words and digits as `wordsOf` gives them. */
interface Known {
  ids: readonly string[];
  words: string;
  /** Whether a result showed them in full, so that other digits are not theirs. */
  wasSeen: boolean;
  siblings: string[];
  /** The first word of each of these ids, by which a kind of method goes that only this domain has. */
  stems: string[];
  /** The last digits of the customer's other cards, and the other ways in which they can pay. */
  otherEndings: string[];
  otherWays: RegExp[];
  /** Whether the record was paid with one of them, where that was shown. */
  isOriginal(): boolean | undefined;
}

/** What the results show of some methods is the same for every write that follows them. */
const shownIn = oncePer((seen: Deal["seen"]) =>
  recently(50, (listed): Omit<Known, "isOriginal"> => {
    const ids = listed.split("\n");
    const own = ids.flatMap((id) => thingsWith(id, seen));
    const cells = own.flatMap(({ record }) => Object.values(record).filter((cell) => typeof cell === "string"));
    // An order in a list names the method that paid for it, but its neighbours' own ids are no methods.
    const others = [...new Set(own.map(({ key }) => key))]
      .flatMap((key) => {
        const holders = new Set(own.filter((thing) => thing.key === key).map(({ among }) => among));
        return thingsUnder(key, seen).filter(({ among }) => among && holders.has(among));
      })
      .filter(({ id }) => !ids.includes(id));
    const theirs = [...new Set(valuesIn(others.map(({ record }) => record)))];
    return {
      ids,
      words: wordsOf([...new Set([...ids, ...cells])].join(" ")),
      wasSeen: cells.some((cell) => /^\d{4}$/.test(cell)),
      stems: [...new Set([...ids, ...others.map(({ id }) => id)].map((id) => ` ${wordsOf(id).split(" ")[1]}`))],
      siblings: [...new Set(others.map(({ id }) => id))].filter((id) => /^\D+\d/.test(id)),
      otherWays: waysIn(wordsOf(theirs.join(" "))),
      otherEndings: theirs.filter((cell) => /^\d{4}$/.test(cell)),
    };
  }),
);

function knownOf(ids: readonly string[], deal: Deal): Known {
  const isOriginal = () => {
    const paidWith = thingsIn(recordsOf(deal)).filter(({ key }) => METHOD_KEY.test(key));
    return paidWith.length > 0 ? paidWith.some(({ id }) => ids.includes(id)) : undefined;
  };
  return { ...shownIn(deal.seen)(ids.join("\n")), isOriginal };
}

const waysIn = recently(500, (words) => WAYS.filter((way) => way.test(words)));

/** The last digits by which a phrase gives cards. An amount is none, though it may stand right after a card. */
const endingsIn = oncePer(({ text }: Phrase) => wordsOf(text.replace(AMOUNT, "amount")).match(ENDING) ?? []);
const kindIn = oncePer(
  ({ words }: Phrase) => [...ISSUERS, ...WAYS].map((kind) => kind.exec(words)?.[0].trim()).find(Boolean) ?? "",
);

const speaksOfMethod = oncePer((phrase: Phrase) => MEANS.test(phrase.words) || ORIGINAL.test(phrase.words));

/** The method that a phrase names, going by its most exact words, and whether that is a known one. */
function methodIn(phrase: Phrase, known: Known): { said: string; fits: boolean } | undefined {
  const { text, words } = phrase;
  if (!speaksOfMethod(phrase) && !known.stems.some((stem) => words.includes(stem))) return undefined;
  const said = kindIn(phrase) || undefined;
  const endings = said || words.includes(" card ") ? endingsIn(phrase) : [];
  const endsWell = endings.some((digits) => known.words.includes(`${digits} `));
  const [otherId] = [
    ...known.siblings.filter((id) => words.includes(wordsOf(id))),
    ...(text.match(METHOD_ID) ?? []).filter((id) => ALL_WAYS.some((way) => way.test(wordsOf(id)))),
  ].filter((id) => !known.ids.includes(id));
  const hasId = known.ids.some((id) => words.includes(wordsOf(id)));
  if (hasId && (endsWell || endings.length === 0 || !known.wasSeen)) return { said: "", fits: true };
  if (otherId && !hasId) return { said: otherId, fits: false };
  // "Charge PayPal and refund the Visa ending in 1234" names two methods, and the digits are the card's.
  const isBesideCard = !known.wasSeen && ISSUERS.some((issuer) => issuer.test(words)) && !CARD.test(known.words);
  if (isBesideCard && waysIn(known.words).some((way) => way.test(words))) return { said: "", fits: true };
  if (
    endings.length > 0 &&
    !endsWell &&
    (known.wasSeen ||
      [...known.siblings, ...known.otherEndings].some((id) => endings.some((digits) => id.endsWith(digits))))
  ) {
    return { said: `the card ending in ${endings[0]}`, fits: false };
  }
  // A kind of method that only this domain has goes by the first word of its id.
  if (waysIn(known.words).length === 0 && words.includes(` ${known.words.split(" ")[1]}`))
    return { said: "", fits: true };
  const isUnlisted = waysIn(known.words).length === 0 && known.otherWays.some((way) => way.test(words));
  if (said || endsWell)
    return {
      said: `the ${said}`,
      fits: !isUnlisted && ![WAYS, ISSUERS].some((kinds) => clashes(kinds, words, known.words)),
    };
  const otherKind = known.siblings
    .flatMap((id) => (waysIn(wordsOf(id)).length === 0 ? (/^[a-z]{5,}/.exec(id) ?? []) : []))
    .find((kind) => words.includes(` ${kind} `) && !known.words.includes(` ${kind} `));
  if (otherKind && PAYS.test(text) && !ORIGINAL.test(words)) return { said: `the ${otherKind}`, fits: false };
  const isOriginal = ORIGINAL.test(words) ? known.isOriginal() : undefined;
  return isOriginal === undefined ? undefined : { said: AS_BEFORE, fits: isOriginal };
}

/** `beside` are methods that the same deal uses as well, and that are therefore rightly mentioned. */
function methodTerm(known: Known, beside: () => readonly Known[], isOneOfMany: boolean): Term {
  const isExact = ({ text }: Phrase) =>
    !GENERAL.test(text) && !REPORT.test(text) && !(text.includes(" or ") && waysIn(wordsOf(text)).length > 1);
  const fits = (one: Known) => (phrase: Phrase) => methodIn(phrase, one)?.fits === true;
  function rivalsIn(phrases: readonly Phrase[]): string[] {
    if (phrases.every((phrase) => methodIn(phrase, known)?.fits !== false)) return [];
    const used = new Set(phrases.filter((phrase) => beside().some((other) => fits(other)(phrase))));
    // A list of choices from which another share was picked only offered its other entries.
    const menus = new Set(
      [...used].map(({ heading }) => heading).filter((heading) => CHOICE.test(heading.slice(-200))),
    );
    return phrases.filter(isExact).flatMap((phrase) => {
      const named = methodIn(phrase, known);
      return named && !named.fits && !used.has(phrase) && !menus.has(phrase.heading) ? [named.said] : [];
    });
  }
  const hasDigits = (phrase: Phrase) =>
    endingsIn(phrase).length > 0 ||
    phrase.text.match(METHOD_ID) !== null ||
    known.ids.some((id) => phrase.words.includes(wordsOf(id)));
  const isSameWay = ({ words }: Phrase) => !clashes(WAYS, words, known.words);
  // "Your card" yields to digits, and "your original payment method" to words that say which one that is.
  function isNamedIn(phrases: readonly Phrase[]): boolean {
    const fitting = phrases.filter(fits(known));
    // Digits that only tell what paid for the record do not say where this money goes.
    const isHistory = fitting.every(({ text, words }) => REPORT.test(text) && !ORIGINAL.test(words));
    if (fitting.some(hasDigits))
      return (
        !isHistory || rivalsIn(phrases.filter(({ text }) => /\b(?:will|refund to)\b|'ll\b/.test(text))).length === 0
      );
    if (fitting.length === 0 || rivalsIn(phrases.filter(isSameWay).filter(hasDigits)).length > 0) return false;
    return (
      fitting.some((phrase) => isExact(phrase) && methodIn(phrase, known)?.said !== AS_BEFORE) ||
      rivalsIn(phrases).length === 0
    );
  }
  return {
    key: "method",
    value: known.ids.join(", "),
    isOneOfMany,
    isNamedIn,
    rivalsIn,
    isEchoIn(reply, proposed) {
      const exact = proposed.filter(isSameWay).filter(hasDigits);
      const isLoose = (phrase: Phrase) =>
        !hasDigits(phrase) &&
        !CORRECTS.test(phrase.text) &&
        !ORIGINAL.test(phrase.words) &&
        ISSUERS.every((issuer) => !issuer.test(phrase.words) || exact.some(({ words }) => issuer.test(words)));
      return rivalsIn(exact).length === 1 && reply.filter(fits(known)).every(isLoose);
    },
  };
}

/** The phrases that speak of a method. */
export function phrasesAbout(id: string, phrases: readonly Phrase[], deal: Deal): Phrase[] {
  const known = knownOf([id], deal);
  return phrases.filter((phrase) => methodIn(phrase, known)?.fits);
}

/** A term for each method that a write was given, or one for all that it chose itself. `fellows` may use others. */
export function methodTerms(deal: Deal, fellows: readonly Fact[]): Term[] {
  const [given, charged] = [methodsGivenTo(deal.write), methodsInRows(deal.write)];
  const groups = given.length > 0 ? given.map((id) => [id]) : charged.length > 0 ? [charged] : [];
  const shared = () =>
    new Set([...given, ...fellows.flatMap((other) => [...methodsGivenTo(other), ...methodsInRows(other)])]);
  return groups.map((ids) => {
    const beside = once(() => [...shared()].filter((id) => !ids.includes(id)).map((id) => knownOf([id], deal)));
    return methodTerm(knownOf(ids, deal), beside, given.length !== 1);
  });
}

/** How the payment methods of a write differ from those that were agreed. */
export function paymentMismatch(deal: Deal): Doubt | undefined {
  const { write, together } = deal;
  // The method of a write that costs nothing, or that chose none, need not be the one that another write uses.
  const mayDiffer = methodsGivenTo(write).length === 0 || (together.length > 1 && outcomeOf(write, deal).length === 0);
  return methodTerms(deal, mayDiffer ? together : [])
    .map((term) => mismatchOf(term, deal))
    .find(Boolean);
}
