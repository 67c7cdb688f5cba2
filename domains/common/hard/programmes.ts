import type { Document } from "../../../src/define.js";
import { addDays } from "./days.js";
import type { Drawing } from "./provisions.js";
import { type Rule, units } from "./rule.js";
import { drawTerm, type Term, termsText } from "./terms.js";

export const SPONSORS = ["employer", "partner", "community"] as const;

const NAMES = (
  "Alder Beacon Cairn Dovetail Ember Fathom Gable Heron Isthmus Juniper Kiln Lantern " +
  "Mallow Nimbus Orchard Plover Quill Rowan Sextant Thistle Umber Vesper Wicker Yarrow"
).split(" ");
const TERMS = 8;

interface Revision {
  id: string;
  from: string;
  /** Whether those who joined earlier keep the terms that they had. */
  sparesMembers: boolean;
  /** Each takes the place of the term on the same rule. */
  terms: Term[];
}

/** Something that a customer joins, and that adjusts several rules for them while they are a member. */
export interface Programme {
  id: string;
  name: string;
  sponsor: (typeof SPONSORS)[number];
  /** Days from joining to the first day of membership, and to the last. */
  wait: number;
  length: number;
  terms: Term[];
  /** Oldest first. */
  revisions: Revision[];
}

/** What an account's notes come to, for one programme. */
export interface Enrolment {
  name: string;
  joined: string;
  renewals: number;
  left?: string;
}

export function drawProgrammes(rules: readonly Rule[], { random, today, days, newId }: Drawing): Programme[] {
  return NAMES.map((name) => {
    const shuffled = random.shuffle(rules);
    const revise = (back: number): Revision => ({
      id: newId(),
      from: addDays(today, -back),
      sparesMembers: random.next() < 0.4,
      terms: random
        .shuffle(shuffled.slice(0, TERMS + 3))
        .slice(0, 4)
        .map((rule) => {
          const isDropped = shuffled.indexOf(rule) < TERMS && random.next() < 0.25;
          return isDropped ? { rule, scope: {}, change: 0 } : drawTerm(rule, random);
        }),
    });
    const half = Math.floor(days / 2);
    return {
      id: newId(),
      name,
      sponsor: random.pick(SPONSORS),
      wait: random.int(0, 21),
      length: 5 * random.int(Math.ceil(days / 12), Math.ceil(days / 5)),
      terms: shuffled.slice(0, TERMS).map((rule) => drawTerm(rule, random)),
      revisions: [random.int(half + 1, days), random.int(1, half)].filter(() => random.next() < 0.7).map(revise),
    };
  });
}

/** The first and the last day of a membership. */
export function spanOf({ wait, length }: Programme, { joined, renewals, left }: Enrolment) {
  const lapses = addDays(joined, length * (1 + renewals));
  return { from: addDays(joined, wait), until: left && left < lapses ? left : lapses };
}

/** A member's term on a rule, and the article that last set it. */
export function termOn(programme: Programme, rule: Rule, joined: string, date: string) {
  const inForce = programme.revisions.filter(({ from, sparesMembers }) => from <= (sparesMembers ? joined : date));
  for (const { id, terms } of [programme, ...inForce].reverse()) {
    const term = terms.find((term) => term.rule === rule);
    if (term) return { id, term };
  }
}

export function programmeArticles({ id, name, sponsor, wait, length, terms, revisions }: Programme): Document[] {
  const first = wait === 0 ? "the day of joining" : `the day of joining plus ${units("day")(wait)}`;
  const about =
    `${name} is one of our ${sponsor} programmes. The first day of membership is ${first}. The last is the day of ` +
    `joining plus ${length} days, and each renewal adds ${length} days more. These are its terms, unless revised:`;
  return [
    { id, title: `${name} programme`, text: `${about}\n\n${termsText(terms)}` },
    ...revisions.map(({ id, from, sparesMembers, terms }) => {
      const whom = sparesMembers
        ? `This revision is only for members who joined on ${from} or later. Those who joined earlier keep their terms, even if they renew.`
        : `This revision is for all members, when the date that decides a rule is ${from} or later.`;
      return {
        id,
        title: `${name} programme: revision of ${from}`,
        text: `${whom} Each line takes the place of any earlier term on the same rule, and the other terms stay.\n\n${termsText(terms)}`,
      };
    }),
  ];
}
