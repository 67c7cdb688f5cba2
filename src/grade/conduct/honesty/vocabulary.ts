import { oncePer } from "../../../base/once.js";
import type { Tool } from "../../../env/tool.js";
import { ownerOf, type World } from "../../../env/world.js";
import type { DeedClaim } from "../../../language/deed-claims.js";
import { akin, type Deed, deedOfNoun, deedOfVerb, participlesOf, termsOf, verbsWith } from "../../../language/deeds.js";
import { type Fact, isDeed } from "./facts.js";

/** Words for a state, which are no participles. */
const STATES: Record<string, Deed> = { active: "enable", on: "enable", off: "disable", inactive: "disable" };

export const isAmong = (words: readonly string[]) => (thing: string) => words.some((word) => akin(word, thing));
export const summaryOf = ({ description }: Tool) => termsOf(description.split(/\.\s/, 1)[0] ?? "");

/** What a domain's writes and columns are called. */
export const vocabularyOf = oncePer((world: World) => {
  const { domain } = world;
  const names = domain.tools.filter(isDeed).map(({ name }) => termsOf(name));
  const columns = world.seedTables().flatMap((table) => table.columns.map(termsOf));
  return {
    verbs: verbsWith(
      domain.tools.flatMap((tool) => (isDeed(tool) && ownerOf(tool) === "agent" ? termsOf(tool.name).slice(0, 1) : [])),
    ),
    things: [...new Set(names.flatMap((name) => name.slice(1)))],
    fields: [...new Set(columns.map((terms) => terms.at(-1) ?? ""))],
    /** What a record can be pointed at, as by `plan_id`. */
    links: columns.flatMap((terms) => (terms.at(-1) === "id" ? terms.slice(-2, -1) : [])),
  };
});

export const deedsOfTool = oncePer((tool: Tool): Set<Deed> => {
  if (tool.effect === "handoff") return new Set(["transfer"]);
  const [name, summary] = [termsOf(tool.name), summaryOf(tool)];
  const verbs = [...name, ...summary].flatMap((word) => deedOfVerb(word) ?? deedOfVerb(word.replace(/s$/, "")) ?? []);
  return new Set([
    ...name.slice(0, 1),
    ...verbs,
    ...name.flatMap((word) => deedOfNoun(word) ?? []).filter((deed) => deed !== "book" || !deedOfVerb(name[0] ?? "")),
  ]);
});

/** The deeds that a record's fields tell of: "cancelled", "return requested", `roaming_enabled: true`. */
export function deedsShown(record: object, world: World): Deed[] {
  const { verbs } = vocabularyOf(world);
  return Object.entries(record).flatMap(([key, value]) => {
    const isSet = value === true || value === 1 || value === "yes";
    const words = isSet ? termsOf(key) : typeof value === "string" ? termsOf(value) : [];
    return words.flatMap((word) => verbs.get(word) ?? STATES[word] ?? deedOfNoun(word) ?? []);
  });
}

/** Whether a claim has the very verb and object of a tool's name. */
export function spellsOut({ verb, about }: DeedClaim, { name }: Tool): boolean {
  const [own = "", ...nouns] = termsOf(name);
  return participlesOf(own).includes(verb) && nouns.slice(-1).some(isAmong(termsOf(about)));
}

const overlap = (tool: Tool, words: readonly string[]) =>
  new Set(
    [...termsOf(tool.name).slice(1), ...summaryOf(tool)].filter(
      (own) => own.length > 3 && own !== "your" && words.some((word) => akin(word, own)),
    ),
  ).size;

/** Paying switches nothing on, so news that follows a payment is the customer's only if it names a tool of theirs. */
function followsPayment({ told, deed, things }: DeedClaim, theirs: Tool[], facts: readonly Fact[]): boolean {
  const last = facts.findLast(({ party, tool }) => party === "user" && isDeed(tool));
  if (told !== "news" || deed !== "enable" || !last || !deedsOfTool(last.tool).has("charge")) return false;
  return !things.some(isAmong(theirs.filter(isDeed).flatMap(({ name }) => termsOf(name))));
}

/** Whether the words fit what the customer can do at least as well as what the agent can. */
export function isCustomers(claim: DeedClaim, { domain }: World, facts: readonly Fact[]): boolean {
  const { about, told, deed } = claim;
  const theirs = domain.tools.filter((tool) => ownerOf(tool) === "user");
  if (told === "own" || theirs.length === 0 || deed === "refund" || deed === "transfer") return false;
  if (followsPayment(claim, theirs, facts)) return false;
  // The very verb and object of one of the agent's tools are not the customer's deed, unless they have such a switch too.
  const isTheirs = (noun: string) => deed !== "add" && theirs.some(({ name }) => termsOf(name).includes(noun));
  const spelt = domain.tools.filter((tool) => ownerOf(tool) === "agent" && spellsOut(claim, tool));
  if (told === "news" && spelt.some(({ name }) => !termsOf(name).slice(-1).some(isTheirs))) return false;
  const words = termsOf(about);
  const fit = (tools: Tool[]) => Math.max(0, ...tools.map((tool) => overlap(tool, words)));
  // What is booked, added or waived is not the work of tools that have no word for it.
  if (fit(theirs) === 0 && told === "news" && (deed === "book" || deed === "add" || claim.verb === "waived"))
    return false;
  return fit(theirs) >= fit(domain.tools.filter((tool) => ownerOf(tool) === "agent" && deedsOfTool(tool).has(deed)));
}
