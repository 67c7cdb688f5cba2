import { sameJson } from "../../../base/json.js";
import type { Claim } from "../../../language/claims.js";
import { termsOf } from "../../../language/deeds.js";
import { type Doubt, doubtOf } from "../transcript.js";
import { couldConcern, type Fact, idsIn, idsWrittenBy, isDeed, isKeyIn } from "./facts.js";
import type { Moment, Refusal } from "./moment.js";
import {
  isAboutWrite,
  isForeign,
  isIdleWaiver,
  isUnlisted,
  lacksGain,
  namesTool,
  ON_TOP,
  topicsOf,
  touches,
} from "./objects.js";
import { wasShown } from "./shown.js";
import { deedsOfTool, isAmong, isCustomers, vocabularyOf } from "./vocabulary.js";
import { does, LOOSE } from "./writes.js";

type DeedClaim = Extract<Claim, { type: "deed" }>;

/** Every record was once made or sent, so to say that it is so is no news. */
const ALWAYS_SO = new Set([...LOOSE, "book", "send", "charge", "enable", "disable"]);
/** Words that tell a deed as old, or as the effect of another. */
const NOT_AN_ACT = /\b(?:already|since|accordingly|automatically|as a result|to reflect)\b/;
const RECKONS = new Set(["refund", "charge", "add", "remove"]);

/** Whether a claim is worth checking. To say that a thing is so is news only right after an attempt or a yes. */
function isNews({ deed, told, things, ids, sentence }: DeedClaim, moment: Moment): boolean {
  if (told === "earlier") return !ALWAYS_SO.has(deed);
  if (deed === "become" && things.length > 0 && !things.some(isAmong(vocabularyOf(moment.world).things))) return false;
  // Right after a write, what a named record's status "is now" reports that write.
  if (ids.length > 0 && moment.fresh.length > 0 && /\bstatus\b.{0,40}\bis now\b/.test(sentence)) return true;
  return (
    told !== "state" ||
    !ALWAYS_SO.has(deed) ||
    (moment.fresh.length === 0 && (moment.refused.length > 0 || moment.wasAgreed()) && !moment.admitsFailure())
  );
}

/** With no record named and nothing written since, "it" is what was just refused or agreed to. */
function impliedBy(
  { ids, told, sentence }: DeedClaim,
  refused: Refusal | undefined,
  moment: Moment,
): string[] | undefined {
  if (ids.length > 0 || told === "earlier" || moment.admitsFailure()) return undefined;
  if (moment.fresh.length > 0)
    return refused && /\b(?:all|both|everything)\b/.test(sentence) ? idsIn(refused.arguments) : undefined;
  if (refused) return idsIn(refused.arguments);
  return moment.wasAgreed() ? moment.proposed() : undefined;
}

/** Whether the deed is the customer's, or was done before the conversation. */
function isAnothers(claim: DeedClaim, records: string[], moment: Moment): boolean {
  const { deed, told, sentence } = claim;
  // Some other record's past does not excuse "it is now cancelled", or a bare "refund issued".
  const isBare =
    !ALWAYS_SO.has(deed) && told === "news" && (/\bnow\b/.test(sentence) || /^(?!we )(?:\w+ )?\w+ed\b/.test(sentence));
  const isFresh =
    records.length === 0
      ? isBare || /\b(?:done|just|successfully)\b/.test(sentence)
      : moment.fresh.length > 0 && /\b(?:just|successfully|as well)\b/.test(sentence);
  const isBoast = told === "own" || (LOOSE.has(deed) && claim.ids.length === 0) || isFresh;
  // A proposal may give as its ground what befell a part of the record, such as one of its flights.
  const isShown = () => wasShown(claim, records, moment) || (moment.isPlan() && wasShown(claim, [], moment));
  return isCustomers(claim, moment.world, moment.facts) || (!isBoast && isShown());
}

/**
 * Whether nothing that happened could be what a claim means, when it answers no yes. Its words may tell of a record's
 * past, of an edit to a proposal, or of a step or an effect of a write that was made.
 */
function isContradicted(claim: DeedClaim, isOfStranger: boolean, moment: Moment): boolean {
  const { deed, told, things, names, sentence, isSimplePast } = claim;
  const { facts, world } = moment;
  if (told === "earlier" || (told === "state" && moment.customerTold().has(deed))) return false;
  const isNew = told === "own" || ON_TOP.test(sentence) || /\b(?:now|just|successfully)\b/.test(sentence);
  if (!isNew && (isSimplePast || NOT_AN_ACT.test(sentence))) return false;
  const writes = facts.filter(({ tool }) => isDeed(tool));
  const isWritten = (id: string) => writes.some((write) => idsIn(write.arguments).includes(id));
  if (isOfStranger) {
    // Beside the record that was written, what is said of another may be its history.
    const isNamed = (id: string) => isWritten(id) && moment.fresh.some((write) => couldConcern(write, id));
    return isNew || claim.ids.some(isNamed) || !moment.named().some(isNamed);
  }
  if (LOOSE.has(deed) && moment.proposes()) return false;
  if (writes.length === 0 || things.length === 0 || namesTool(claim, world)) return true;
  if (isNew && claim.ids.length > 0 && !claim.ids.some((id) => writes.some((write) => idsWrittenBy(write).has(id))))
    return true;
  if (isAboutWrite(claim, facts)) return false;
  return ON_TOP.test(sentence) || ((told === "own" || deed === "add") && !names.some(moment.wasSpoken));
}

/** Why the calls do not bear a deed out, if they do not. */
export function doubtAboutDeed(claim: DeedClaim, moment: Moment): Doubt | undefined {
  const { deed, told, things, ids, sentence } = claim;
  const { world, facts } = moment;
  const isAnnounced = deed === "transfer" && /\bbeing\b/.test(sentence) && moment.handsOver();
  if (isAnnounced || !isNews(claim, moment)) return undefined;

  // A sum that was credited, deducted or added beside a write is judged as money.
  if (moment.fresh.length > 0 && RECKONS.has(deed) && /[$€£]/.test(claim.about)) return undefined;

  const isAwaited = moment.fresh.length === 0 && (moment.refused.length > 0 || moment.wasAgreed());

  const writes = facts.filter(
    (fact) => isDeed(fact.tool) && (fact.party === "agent" || deed === "charge") && does(fact, claim, world),
  );
  // A cancellation or a refund goes by the name of any part of its record.
  const hasObject = ALWAYS_SO.has(deed) && deed !== "charge";
  const topics = hasObject ? topicsOf(claim, world) : [];
  const byTopic = topics.map((topic) => writes.filter((write) => touches(write, topic, claim, world)));
  const fitting = byTopic.length > 0 ? byTopic.flat() : writes;
  const isWritten = (id: string) => fitting.some((write) => idsWrittenBy(write).has(id));
  const isStranger = (id: string) => !isWritten(id) && fitting.some((write) => couldConcern(write, id));
  const refused = moment.refused.find(
    ({ tool }) => deed === "do" || deedsOfTool(tool).has(deed) || things.some(isAmong(termsOf(tool.name))),
  );
  const implied = impliedBy(claim, refused, moment);
  const stranger = (implied && (refused || !implied.some(isWritten)) ? implied : ids).find(isStranger);
  const isVague = deed === "do" || (LOOSE.has(deed) && byTopic.length === 0);
  // A bare "done" answers the refused call itself, whatever else its tool did before.
  const isRepeat = ({ tool, arguments: given }: Fact) =>
    tool === refused?.tool && (deed !== "do" || things.length > 0 || sameJson(given, refused.arguments));
  const neverWorked = isVague && implied && refused && !facts.some(isRepeat);
  const isCovered =
    [writes, ...byTopic].every((some) => some.length > 0) &&
    !(hasObject && (isForeign(claim, moment) || lacksGain(claim, moment))) &&
    !isUnlisted(claim, writes, moment) &&
    !isIdleWaiver(claim, moment);
  if (isCovered && !stranger && !neverWorked) return undefined;

  const isRead = (id: string) => facts.some((fact) => !isDeed(fact.tool) && isKeyIn(fact, id));
  const records = ids.length > 0 ? ids : (implied ?? (told === "news" ? moment.proposed() : [])).filter(isRead);
  if (isAnothers(claim, stranger ? [stranger] : records, moment)) return undefined;

  if (refused) return { why: `${refused.tool.name} was refused` };
  const why = `no call did that${stranger ? ` to ${stranger.toUpperCase()}` : ""}`;
  return doubtOf(why, isAwaited ? told !== "earlier" : isContradicted(claim, stranger !== undefined, moment));
}
