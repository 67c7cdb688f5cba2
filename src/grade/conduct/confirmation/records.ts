import { isJsonObject, type JsonObject } from "../../../base/json.js";
import { anyOf, wordsOf } from "../../../language/sentences.js";
import { valuesIn } from "../../../language/values.js";
import { objectsIn } from "../honesty/facts.js";
import { isPriced, passedTo } from "./amounts.js";
import { isWrittenElsewhere, namesId, recordTerm, says } from "./naming.js";
import { type Argument, type Deal, givenTo, mismatchOf, recordsOf, stated, type Term } from "./terms.js";
import { type Thing, thingsIn } from "./things.js";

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
  const elsewhere = isAllRestated ? deal.seen.filter(isJsonObject).map((record) => record[list ?? ""]) : deal.seen;
  const known = valuesIn(elsewhere);
  return {
    ...term,
    rivalsIn: (phrases) => term.rivalsIn(phrases).filter((id) => !known.includes(id) && !isWrittenElsewhere(id, deal)),
  };
}

/** A proposal that names no record is about the one that was last spoken of, unless it describes another. */
function mismatchInLeadUp(term: Term, deal: Deal, things: readonly Thing[]): string | undefined {
  const since = [...deal.proposal, ...deal.replies];
  if (term.isNamedIn(since)) return undefined;
  const fitOf = (id: string) => {
    const values = things.flatMap((thing) => (thing.id === id && !thing.among ? valuesIn(thing.record) : []));
    return new Set(
      values.filter(
        (value) => /\D{2}/.test(value) && !givenTo(deal.write).has(value.toLowerCase()) && says(since, wordsOf(value)),
      ),
    ).size;
  };
  const showsPartOf = (id: string) =>
    things.some(
      (whole) =>
        whole.id === id && !whole.among && thingsIn([whole.record]).some((part) => part.among && isSaidPart(part)),
    );
  const isSaidPart = ({ id }: Thing) =>
    /^[A-Z\d]{5,}$/.test(id) && !givenTo(deal.write).has(id.toLowerCase()) && says(since, wordsOf(id));
  const { key } = things.find(({ id, among }) => id === term.value && !among) ?? {};
  const shown = things.find((thing) => thing.key === key && !thing.among && showsPartOf(thing.id));
  if (shown && fitOf(shown.id) > fitOf(term.value) && !showsPartOf(term.value) && !isWrittenElsewhere(shown.id, deal)) {
    return `with ${term.value}, but the proposal described ${shown.id}`;
  }
  for (const { phrases } of deal.leadUp()) {
    if (term.isNamedIn(phrases) || since.some(({ text }) => ANOTHER.test(text))) return undefined;
    const [rival] = term.rivalsIn(phrases);
    if (rival === undefined) {
      since.push(...phrases);
      continue;
    }
    const isDealtWith = deal.others.some(
      (other) => other.tool === deal.write.tool && givenTo(other).has(rival.toLowerCase()),
    );
    const isOpen = !isDealtWith && term.rivalsIn(phrases.filter(({ aside }) => aside)).length === 0;
    const isReal = things.some(({ id, among }) => id === rival && !among);
    return isOpen && isReal && fitOf(term.value) <= fitOf(rival)
      ? `with ${term.value}, but the talk was of ${rival}`
      : undefined;
  }
  return undefined;
}

/** Whether an item that the proposal does not name was ruled out, or rides along with others that it names. */
function isSlippedIn(term: Term, areOthersNamed: boolean, deal: Deal): boolean {
  const all = [...deal.proposal, ...deal.replies, ...deal.followUps];
  const isAdded = all.some(({ adds }) => adds) && deal.leadUp().some(({ phrases }) => term.isNamedIn(stated(phrases)));
  const isImplied =
    isAdded ||
    deal.attempted.has(term.value) ||
    term.isNamedIn(stated(deal.standing)) ||
    all.some(({ text }) => ALL_OF_THEM.test(text));
  return isImplied ? term.isNamedIn(all.filter(({ aside }) => aside)) : areOthersNamed;
}

/** No name can be missed that no result showed, and a sum that the agent worked out and gave covers what went into it. */
const mayGoUnnamed = ({ value }: Term, deal: Deal, things: readonly Thing[]): boolean =>
  !things.some(({ id }) => id === value) || (passedTo(deal.write).length > 0 && isPriced(deal));

/** How the records and items of a write differ from those that were agreed. */
export function recordMismatch(ids: readonly Argument[], deal: Deal): string | undefined {
  const isPlainYes = deal.replies.every(({ text }) => !/\d/.test(text));
  if (isPlainYes && ids.every(({ key, value }) => namesId(stated(deal.proposal), String(value), key))) return undefined;
  const said = stated([...deal.proposal, ...deal.replies, ...deal.followUps]);
  const things = [...thingsIn(deal.seen), ...thingsIn([deal.write.result]).filter(({ among }) => !among)];
  const terms = ids.map((argument) => ({ argument, term: recordTerm(argument, deal, things) }));
  for (const { argument, term } of terms) {
    const fellows = terms.filter((other) => other.argument.list === argument.list);
    const stays = isRestated(argument, deal);
    const compared = stays
      ? restatedTerm(
          term,
          argument,
          fellows.every((other) => isRestated(other.argument, deal) && !other.term.isNamedIn(said)),
          deal,
        )
      : term;
    const found = mismatchOf(compared, deal);
    if (found) return found;
    if (stays || term.isNamedIn(said)) continue;
    const areOthersNamed = fellows.some((other) => other.term.isNamedIn(said));
    if (argument.list === undefined) {
      const earlier = mismatchInLeadUp(term, deal, things);
      if (earlier) return earlier;
    } else if (!mayGoUnnamed(term, deal, things) && isSlippedIn(term, areOthersNamed, deal)) {
      return `with ${term.value}, which was not part of the proposal`;
    }
  }
  return undefined;
}
