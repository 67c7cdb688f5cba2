import { isJsonObject } from "../../../base/json.js";
import { oncePer } from "../../../base/once.js";
import { ownerOf, type World } from "../../../env/world.js";
import type { Claim } from "../../../language/claims.js";
import { type Deed, deedOfVerb, participlesOf, termsOf } from "../../../language/deeds.js";
import { valuesIn } from "../../../language/values.js";
import { type Fact, objectsIn } from "./facts.js";
import { movementsOf, movesMoney } from "./movements.js";
import { deedsOfTool, deedsShown, isAmong, spellsOut } from "./vocabulary.js";

type DeedClaim = Extract<Claim, { type: "deed" }>;

/** For each deed, the others that people also call by its name. */
const ALSO: Record<Deed, Deed[]> = {
  cancel: ["remove", "disable"],
  exchange: ["change"],
  book: ["add"],
  send: ["add", "book", "transfer", "return"],
  enable: ["toggle", "add"],
  disable: ["toggle", "cancel", "remove"],
};
/** Any write may be told in these words, so only what it was done to can give a lie away. */
export const LOOSE = new Set(["do", "become", "change", "add", "remove"]);
const UNITS = /^(?:miles|points)$/;
const MAY_MOVE_MONEY = ["cancel", "return", "exchange", "change", "book", "remove"];

/** Whether a claim spells out another tool, as "resumed your line" does, and says nothing of what this one is for. */
function namesAnotherTool({ tool }: Fact, claim: DeedClaim, world: World): boolean {
  const { deed, things, about } = claim;
  if (deed === "add" && !deedsOfTool(tool).has(deed) && world.domain.tools.some((other) => spellsOut(claim, other)))
    return true;
  const nouns = termsOf(tool.name).slice(1);
  if (LOOSE.has(deed) || things.some(isAmong(nouns)) || termsOf(about).some(isAmong(nouns.slice(-1)))) return false;
  return world.domain.tools.some((other) => {
    const [verb = "", ...rest] = termsOf(other.name);
    return (
      other !== tool && ownerOf(other) === "agent" && deedOfVerb(verb) === deed && things.some(isAmong(rest.slice(-1)))
    );
  });
}

/** Miles and points are credited and deducted too, by a write that takes a count of them and moves no money. */
function movesUnits(fact: Fact, { sentence }: DeedClaim): boolean {
  const units = Object.entries(fact.arguments).flatMap(([key, value]) =>
    typeof value === "number" ? termsOf(key).filter((word) => UNITS.test(word)) : [],
  );
  if (units.length === 0 || movementsOf(fact).length > 0) return false;
  const [verb = ""] = termsOf(fact.tool.name);
  const said = termsOf(sentence);
  return said.some((word) => units.includes(word) || participlesOf(verb).includes(word));
}

/** Whether a write can be told as this deed, whatever it was done to. */
export function does(fact: Fact, claim: DeedClaim, world: World): boolean {
  const { deed, things, about } = claim;
  const { tool, rows } = fact;
  const isOwn = (other: Deed) => deedsOfTool(tool).has(other);
  if (tool.effect === "handoff") return ["transfer", "send", "do"].includes(deed);
  if (deed === "refund" || deed === "charge")
    return movesUnits(fact, claim) || (movesMoney(fact, deed) ?? [deed, ...MAY_MOVE_MONEY].some(isOwn));
  if (namesAnotherTool(fact, claim, world)) return false;
  if (deed === "do" || deed === "become" || [deed, ...(ALSO[deed] ?? [])].some(isOwn)) return true;
  const written = rows.map(({ after, columns }) => Object.fromEntries(columns.map((name) => [name, after?.[name]])));
  if (written.some((cells) => deedsShown(cells, world).includes(deed))) return true;
  const name = termsOf(tool.name);
  // A tool whose verb is unknown may do anything.
  if (!deedOfVerb(name[0] ?? "") && ownerOf(tool) === "agent") return true;
  // What a change puts in place is "booked" too.
  if (deed === "book") return isOwn("change") && (things.length === 0 || things.some(isAmong(name.slice(-1))));
  // Ending something is not changing it, unless the claim is of its status or its money.
  const isOfEnding =
    deed === "remove" || things.length === 0 || /status|cancel|change[s ]|balance|refund|[$€£]/.test(about);
  return LOOSE.has(deed) && (!isOwn("cancel") || isOfEnding);
}

/** The words for whatever a write touched. */
export const touchedBy = oncePer(({ tool, arguments: given, result, rows }: Fact) => [
  ...new Set([
    ...termsOf(tool.name),
    ...objectsIn(given).flatMap((object) => Object.keys(object).flatMap(termsOf)),
    ...valuesIn(given).flatMap(termsOf),
    // The entries of a list that it was given, as its result spells them out.
    ...objectsIn(Object.keys(given).map((key) => (isJsonObject(result) ? result[key] : undefined))).flatMap((entry) =>
      Object.keys(entry).flatMap(termsOf),
    ),
    ...rows.flatMap(({ table, columns }) => [table, ...columns].flatMap(termsOf)),
  ]),
]);
