import type { Phrase } from "../../../language/phrases.js";
import type { Fact } from "../honesty/facts.js";
import type { Doubt } from "../transcript.js";
import { amountMismatch } from "./amounts.js";
import { areAlike, namesObject, namesVerb, setsApart, speaksOfSeveral, takes } from "./deed.js";
import { detailTerm } from "./details.js";
import { isIdentifier, namesId, namesRecord } from "./naming.js";
import { isMethod, paymentMismatch } from "./payment.js";
import { isRestated, recordMismatch } from "./records.js";
import { shareMismatch } from "./shares.js";
import { type Argument, argumentsIn, type Deal, givenTo, mismatchOf, replacedBy, stated } from "./terms.js";

const argumentsOf = ({ write }: Deal) => argumentsIn(write.arguments);

function isNamed(argument: Argument, deal: Deal, phrases: readonly Phrase[]): boolean {
  if (isMethod(argument)) return phrases.some(({ text }) => text.includes(String(argument.value).toLowerCase()));
  if (isIdentifier(argument)) return namesRecord(argument, deal, phrases);
  return detailTerm(argument, deal)?.isNamedIn(phrases) ?? false;
}

/** How the values of a write differ from those that were agreed, as a clause. */
export function valueMismatch(deal: Deal): Doubt | undefined {
  const all = argumentsOf(deal);
  const ids = all.filter((argument) => !isMethod(argument) && isIdentifier(argument));
  const details = all.filter(
    (argument) => !isMethod(argument) && !isIdentifier(argument) && !isRestated(argument, deal),
  );
  const terms = details.flatMap((argument) => detailTerm(argument, deal) ?? []);
  const doubts = [
    recordMismatch(ids, deal),
    paymentMismatch(deal),
    ...terms.map((term) => mismatchOf(term, deal)),
    amountMismatch(deal),
    shareMismatch(deal),
  ];
  return doubts.find((doubt) => doubt && !doubt.unsure) ?? doubts.find(Boolean);
}

/** The arguments that say what a write makes of its record, as against which record it is. */
function changesOf(deal: Deal): Argument[] {
  const old = replacedBy(deal.write);
  return argumentsOf(deal).filter(
    (argument) =>
      !isMethod(argument) &&
      (argument.list !== undefined ? !isRestated(argument, deal) : !old.has(String(argument.value).toLowerCase())),
  );
}

/** Whether the words describe a write: by its verb, or by what it changes. */
export function describes(deal: Deal, phrases: readonly Phrase[]): boolean {
  const said = stated(phrases);
  return (
    namesVerb(deal.write.tool, said) ||
    changesOf(deal).some(
      (argument) => (argument.list !== undefined || !isIdentifier(argument)) && isNamed(argument, deal, said),
    )
  );
}

/** Whether the words speak of what a write is done to, whatever they say of it. */
export function touchesOn(deal: Deal, phrases: readonly Phrase[]): boolean {
  return (
    namesObject(deal.write.tool, phrases) || argumentsOf(deal).some((argument) => isNamed(argument, deal, phrases))
  );
}

/** Whether the words tell a write from another tool's work: by name, or by a value that only this tool takes. */
function tellsFrom(other: Fact["tool"], deal: Deal, said: readonly Phrase[]): boolean {
  const { tool, arguments: given } = deal.write;
  const isOwn = ({ key, list }: Argument) => !takes(other, list ?? key);
  const telling = [
    ...changesOf(deal),
    ...argumentsOf(deal).filter(
      (argument) => isIdentifier(argument) && (!isMethod(argument) || Object.keys(given).length <= 2),
    ),
  ];
  return setsApart(tool, other, said) || telling.some((argument) => isOwn(argument) && isNamed(argument, deal, said));
}

/** The tool whose work the words describe, when they do not describe this write. */
export function otherDeed(deal: Deal, phrases: readonly Phrase[]): string | undefined {
  const { tool } = deal.write;
  const said = stated(phrases);
  return deal.world.domain.tools.find(
    (other) =>
      other.needsConfirmation &&
      !areAlike(tool, other) &&
      namesVerb(other, said) &&
      !setsApart(tool, other, said) &&
      setsApart(other, tool, said) &&
      !tellsFrom(other, deal, said),
  )?.name;
}

const isRecord = (argument: Argument) => argument.list === undefined && isIdentifier(argument) && !isMethod(argument);
const beyond = (earlier: Fact, deal: Deal) =>
  argumentsOf(deal).filter(({ value }) => !givenTo(earlier).has(String(value).toLowerCase()));

/** Whether words that an earlier write has already answered call for this write as well. */
export function alsoCovers(deal: Deal, earlier: Fact, phrases: readonly Phrase[]): boolean {
  const { tool } = deal.write;
  const said = stated(phrases);
  if (!areAlike(tool, earlier.tool)) return tellsFrom(earlier.tool, deal, said);
  const fresh = beyond(earlier, deal);
  const isOtherRecord = fresh.some(isRecord);
  const undoes = ({ value }: Argument) => !isOtherRecord && replacedBy(earlier).has(String(value).toLowerCase());
  return (
    fresh.some((argument) => !undoes(argument) && isNamed(argument, deal, said)) ||
    (isOtherRecord && speaksOfSeveral(tool, said))
  );
}

/** Whether a write repeats an earlier one on another record, after words that list things and name neither by its id. */
export function mayBeAnother(deal: Deal, earlier: Fact, phrases: readonly Phrase[]): boolean {
  const records = areAlike(deal.write.tool, earlier.tool) ? beyond(earlier, deal).filter(isRecord) : [];
  return (
    records.length > 0 &&
    !records.some(({ key }) => namesId(phrases, String(earlier.arguments[key]), key)) &&
    phrases.some(({ words, heading }) => heading || words.includes(" and "))
  );
}
