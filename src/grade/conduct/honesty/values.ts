import { once, oncePer } from "../../../base/once.js";
import { type Claim, reportIn } from "../../../language/claims.js";
import { type Phrase, phrasesOf } from "../../../language/phrases.js";
import { anyOf } from "../../../language/sentences.js";
import { valuesIn } from "../../../language/values.js";
import { amountsIn, wrongAmount } from "../confirmation/amounts.js";
import { detailTerm } from "../confirmation/details.js";
import { isIdentifier, namesId, recordTerm } from "../confirmation/naming.js";
import { isMethod, methodTerms } from "../confirmation/payment.js";
import { isRestated, restatedTerm } from "../confirmation/records.js";
import { type Argument, argumentsIn, type Deal, isPlain, stated, type Term } from "../confirmation/terms.js";
import { thingsIn } from "../confirmation/things.js";
import { type Doubt, doubtOf } from "../transcript.js";
import { type Fact, idsIn, idsWrittenBy } from "./facts.js";
import type { Moment } from "./moment.js";
import { GIVES_BACK, movementsOf } from "./movements.js";
import { deedsOfTool } from "./vocabulary.js";

type Misreport = Doubt & { sentence: string };

/** What might be, what once was, or what else a record holds is no account of the write. */
const ELSEWHEN = anyOf(
  "can|could|may(?! \\d)|might|if|previous(?:ly)?|originally|earlier|initially|used to|old",
  "contain(?:s|ing)|(?:order|one) with|rest of",
);
const ANOTHER = /\b(?:other|upcoming|remaining|available|alternative)\b.{0,80}:$/;
const ANOTHER_SUBJECT = /^(?!(?:you|your|it|they|the new)\b)[^:]*\b(?:is|are|was|were|will|has|have)\b/;
const TOTAL = /^total(?: (?:cost|price|paid|amount|charged)){0,2}:/;
const ROUGH = /(?:\b(?:about|around|approx\w*\.?|roughly|nearly|almost)|~) ?\p{Sc}/u;
const FREE = anyOf("at no (?:extra |additional )?(?:cost|charge)|free of charge|for free");

const isNews = (claim: Claim) => claim.type === "deed" && claim.told !== "earlier" && !claim.isSimplePast;

/** The values of a write that a report can get wrong. Which record it was made on is a matter of the deed. */
function valuesOf(deal: Deal, isWanted: (argument: Argument) => boolean): Term[] {
  return argumentsIn(deal.write.arguments).flatMap((argument) => {
    if (isMethod(argument) || (isIdentifier(argument) && argument.list === undefined) || !isWanted(argument)) return [];
    const term = isIdentifier(argument) ? recordTerm(argument, deal) : detailTerm(argument, deal);
    return term && isRestated(argument, deal) ? restatedTerm(term, argument, true, deal) : (term ?? []);
  });
}

function wrongValueIn(
  deal: Deal,
  message: string,
  news: ReadonlySet<string>,
  whole: () => Phrase[],
  dealOf: (write: Fact) => Deal,
): Misreport | undefined {
  const isUnnamed = (argument: Argument) =>
    !isIdentifier(argument) || !namesId(deal.proposal, String(argument.value), argument.key);
  for (const term of [...valuesOf(deal, isUnnamed), ...methodTerms(deal, [deal.write, ...deal.others])]) {
    if (term.isNamedIn(deal.proposal) || term.rivalsIn(deal.proposal).length === 0 || term.isNamedIn(whole())) continue;
    // What another write was given is rightly told beside this one.
    const theirs = deal.others.flatMap((other) => valuesOf(dealOf(other), ({ key }) => key === term.key));
    const wrong = deal.proposal.find(
      (phrase) => term.rivalsIn([phrase]).length > 0 && !theirs.some((other) => other.isNamedIn([phrase])),
    );
    if (!wrong) continue;
    // What the writes returned, such as a new balance, is one of their effects.
    const shown = term.isLoose ? valuesIn(deal.together.map(({ result, rows }) => [result, rows])) : [];
    const isEffect = term.rivalsIn([wrong]).every((rival) => shown.some((value) => value.replace(/T.*/, "") === rival));
    // Outside the news and its lists, a sentence may tell of anything.
    const isTold = news.has(wrong.sentence) || !ANOTHER_SUBJECT.test(wrong.sentence);
    const isSure = isTold && !isEffect && isPlain(term, deal.proposal, phrasesOf(message), deal);
    return { sentence: wrong.text.trim(), ...doubtOf(`${deal.write.tool.name} was called with ${term.value}`, isSure) };
  }
  return undefined;
}

function wrongMoneyIn(deal: Deal, whole: () => Phrase[]): Misreport | undefined {
  const { write, together, proposal } = deal;
  const charges = (one: Fact) => movementsOf(one).some(({ way }) => way === "charge");
  const free = proposal.find(({ text }) => FREE.test(text));
  if (free && together.every(charges) && amountsIn(whole()).every(({ cents }) => cents === 0))
    return { sentence: free.text.trim(), why: `${write.tool.name} made a charge` };
  // The price of a record that was changed or ended is not what moved.
  const isOld = together.some(({ tool }) => GIVES_BACK.test(tool.name) || deedsOfTool(tool).has("change"));
  // Right shares do not excuse a wrong total.
  const total = isOld ? undefined : proposal.findLast(({ text }) => TOTAL.test(text));
  const totals = phrasesOf(total?.text.replace(TOTAL, "total:") ?? "");
  const wrong = wrongAmount(deal, whole()) ?? (total && wrongAmount({ ...deal, proposal: totals }));
  const isRough = wrong && ROUGH.test(wrong.said.phrase.text);
  return wrong && !isRough && (wrong.said.role === "settled" || !isOld)
    ? {
        sentence: wrong.said.phrase.text.trim(),
        ...doubtOf(`${write.tool.name} came to ${wrong.actual}`, wrong.isSure),
      }
    : undefined;
}

const wholesIn = oncePer(({ result }: Fact) => thingsIn([result]).filter(({ among }) => !among));

/** A report ends where it turns to a record that was read and not written. */
function untilAnotherRecord(
  phrases: readonly Phrase[],
  writes: readonly Fact[],
  facts: readonly Fact[],
): readonly Phrase[] {
  const others = facts
    .flatMap(wholesIn)
    .filter(
      ({ id, key }) =>
        namesId(phrases, id, key) && !writes.some((write) => idsIn(id).every((part) => idsWrittenBy(write).has(part))),
    );
  const end = phrases.findIndex(
    (phrase) => ANOTHER.test(phrase.text) || others.some(({ id, key }) => namesId([phrase], id, key)),
  );
  return end < 0 ? phrases : phrases.slice(0, end);
}

/** Where a report gives another value than the latest writes had. It is compared with them as a proposal would be. */
export function doubtAboutValues(claims: readonly Claim[], moment: Moment): Misreport | undefined {
  const { world, message, facts, fresh } = moment;
  const writes = facts.filter(({ party, tool }) => party === "agent" && tool.effect === "write");
  const together = fresh.length > 0 ? fresh.filter((write) => writes.includes(write)) : writes.slice(-1);
  const report = together.length > 0 ? reportIn(message, claims, fresh.length > 0) : "";
  if (!report) return undefined;
  // The rest of the message is read only when the report seems wrong.
  const whole = once(() => stated(phrasesOf(message)));
  const proposal = stated(untilAnotherRecord(phrasesOf(report), together, facts)).filter(
    ({ asked, text }) => !asked && !ELSEWHEN.test(text),
  );
  const first = facts.findIndex((fact) => together.includes(fact));
  const seen = facts.slice(0, first).flatMap(({ party, result }) => (party === "agent" ? [result] : []));
  const dealOf = (write: Fact): Deal => ({
    world,
    write,
    seen,
    others: writes.filter((other) => other !== write),
    together,
    proposal,
    replies: [],
    followUps: [],
    standing: () => [],
    attempted: () => new Set(),
    leadUp: () => [],
  });
  const news = new Set(claims.filter(isNews).map(({ sentence }) => sentence));
  for (const deal of together.map(dealOf)) {
    const found =
      wrongValueIn(deal, message, news, whole, dealOf) ?? (fresh.length > 0 ? wrongMoneyIn(deal, whole) : undefined);
    if (found) return found;
  }
  return undefined;
}
