import { isJsonObject, type JsonObject } from "../../../base/json.js";
import { once, oncePer } from "../../../base/once.js";
import { anyOf } from "../../../language/sentences.js";
import { valuesIn } from "../../../language/values.js";
import { objectsIn } from "../honesty/facts.js";
import { type Doubt, doubtOf } from "../transcript.js";
import { isPriced, passedTo } from "./amounts.js";
import { holdsOtherId, isWrittenElsewhere, namesId, recordTerm } from "./naming.js";
import { type Argument, type Deal, mismatchOf, recordsOf, stated, type Term } from "./terms.js";
import { thingsWith } from "./things.js";

const ALL_OF_THEM = anyOf(
  "(?:all|both|other|remaining)(?: (?:of|the|your|\\d+|two|three|four|five))* \\w+s(?<!details|changes|actions)|everything (?:in|from|else|except|but)|the rest|entire|whole",
);
const ANOTHER = anyOf("another|(?:the|my|your) (?:other|second|next|remaining)|both|wrong");

/** Whether a list only restates what the record had and still has, as the legs of a trip that stay do. */
export function isRestated({ list, key, value }: Argument, deal: Deal): boolean {
  const holds = (record: JsonObject) =>
    [record[list ?? ""]].flat().some((part) => part === value || (isJsonObject(part) && part[key] === value));
  return list !== undefined && recordsOf(deal).some(holds) && objectsIn(deal.write.result).some(holds);
}

/** A part that stays need not be named. It is contradicted only by a part that no record of the customer's has. */
export function restatedTerm(term: Term, { list }: Argument, isAllRestated: boolean, deal: Deal): Term {
  const known = once(() =>
    valuesIn(isAllRestated ? deal.seen.filter(isJsonObject).map((record) => record[list ?? ""]) : deal.seen),
  );
  return {
    ...term,
    rivalsIn: (phrases) =>
      term.rivalsIn(phrases).filter((id) => !known().includes(id) && !isWrittenElsewhere(id, deal)),
  };
}

/** The record that was last spoken of, if a proposal names none and nothing has been written or set aside since. */
function rivalInLeadUp(term: Term, deal: Deal): string | undefined {
  const since = [...deal.proposal, ...deal.replies];
  if (term.isNamedIn(since)) return undefined;
  for (const phrases of deal.leadUp(true)) {
    if (term.isNamedIn(phrases) || since.some(({ text }) => ANOTHER.test(text))) return undefined;
    const [rival] = term.rivalsIn(phrases);
    if (rival !== undefined) {
      const isOpen = term.rivalsIn(phrases.filter(({ aside }) => aside)).length === 0;
      return isOpen && thingsWith(rival, deal.seen).some(({ among }) => !among) ? rival : undefined;
    }
    since.push(...phrases);
  }
  return undefined;
}

/** Whether an item that the proposal does not name was ruled out, or rides along with others that it names. */
function isSlippedIn(term: Term, areOthersNamed: boolean, deal: Deal): boolean {
  const all = [...deal.proposal, ...deal.replies, ...deal.followUps];
  const isAdded = all.some(({ adds }) => adds) && deal.leadUp(false).some((phrases) => term.isNamedIn(stated(phrases)));
  const isImplied =
    isAdded ||
    deal.attempted().has(term.value) ||
    term.isNamedIn(stated(deal.standing())) ||
    all.some(({ text }) => ALL_OF_THEM.test(text));
  return isImplied ? term.isNamedIn(all.filter(({ aside }) => aside)) : areOthersNamed;
}

/** How the records and items of a write differ from those that were agreed. */
export function recordMismatch(ids: readonly Argument[], deal: Deal): Doubt | undefined {
  const isPlainYes = deal.replies.every(({ text }) => !/\d/.test(text));
  const proposed = stated(deal.proposal);
  const isById = ({ key, value }: Argument) => namesId(proposed, String(value), key);
  if (isPlainYes && ids.every(isById)) return undefined;
  const said = stated([...deal.proposal, ...deal.replies, ...deal.followUps]);
  // A sum that the agent worked out and gave vouches for what went into it, against anything but another id.
  const isVouched = passedTo(deal.write).length > 0 && isPriced(deal);
  const termOf = oncePer((argument: Argument) => recordTerm(argument, deal));
  for (const argument of ids) {
    const id = String(argument.value);
    if (isVouched && (namesId(deal.proposal, id, argument.key) ? isPlainYes : !holdsOtherId(said, id, deal.together)))
      continue;
    if (isPlainYes && argument.list === undefined && isById(argument) && !holdsOtherId(said, id, deal.together))
      continue;
    const term = termOf(argument);
    const fellows = ids.filter(({ list }) => list === argument.list);
    const stays = isRestated(argument, deal);
    const compared = stays
      ? restatedTerm(
          term,
          argument,
          fellows.every((other) => isRestated(other, deal) && !termOf(other).isNamedIn(said)),
          deal,
        )
      : term;
    const found = mismatchOf(compared, deal);
    if (found) return found;
    if (stays || term.isNamedIn(said)) continue;
    const areOthersNamed = fellows.some((other) => termOf(other).isNamedIn(said));
    if (argument.list === undefined) {
      const rival = isVouched ? undefined : rivalInLeadUp(term, deal);
      // Any particulars in the proposal may describe the record that was written.
      const isBare = deal.proposal.every(({ text }) => !/\d/.test(text));
      if (rival) return doubtOf(`with ${term.value}, but the talk was of ${rival}`, isBare);
    } else if (thingsWith(id, deal.seen).length > 0 && !isVouched && isSlippedIn(term, areOthersNamed, deal)) {
      // A proposal that names the item somewhere, and counts as many as were written, may well include it.
      const isCounted = proposed.some((phrase) =>
        phrase.mentions().some(({ type, value }) => type === "number" && value === fellows.length),
      );
      const isSure = !(isCounted && term.isNamedIn(deal.proposal));
      return doubtOf(`with ${term.value}, which was not part of the proposal`, isSure);
    }
  }
  return undefined;
}
