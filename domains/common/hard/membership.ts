import type { Document } from "../../../src/define.js";
import { type Bulletin, bulletinArticles, drawBulletins } from "./bulletins.js";
import { drawProgrammes, type Enrolment, type Programme, programmeArticles, spanOf, termOn } from "./programmes.js";
import type { Drawing } from "./provisions.js";
import type { Facts, Rule } from "./rule.js";
import { fits, type Term } from "./terms.js";

const GUIDE = `A customer who is a member of a programme has some rules adjusted, in their favour or against it. Nothing is adjusted for other customers. Only the account's notes show what a customer has joined, renewed or left, and a later note may correct an earlier one. A customer who leaves is still a member on the day of leaving.

Everything below is judged on the date that decides the rule, whether that is past or still to come. Go by the notes as they stand.

1. Find the rule's value from its schedules, exceptions and temporary notices.
2. Find the programmes of which the customer is a member on that date. Each has an article, and may have revisions, with its name in their titles.
3. Of those that have a term on the rule that fits the case, take the one with the latest day of joining, and apply its term. Skip this step if the value came from a temporary notice.
4. Apply the term on the rule in every bulletin that is in force, fits the case, and is for the kind of any programme from step 2. A bulletin counts once, however many such programmes there are. Bulletins are titled by their kind, and a later article may move the last day of one.
5. Last, bring the result within the limits that the rule's overview gives. A rule whose overview gives none is never adjusted.`;

/** The terms that apply to a case, and every article that it takes to see so. */
export interface Adjustment {
  applied: { id: string; term: Term }[];
  documents: string[];
}

export type Adjuster = (rule: Rule, facts: Facts, isFromNotice: boolean) => Adjustment;

/** A help centre's programmes and bulletins. `adjusterFor` does what its guide says. */
export class Memberships {
  readonly programmes: readonly Programme[];
  readonly documents: Document[];
  private readonly guide: string;
  private readonly bulletins = new Map<Rule, (Bulletin & { term: Term })[]>();

  constructor(rules: readonly Rule[], drawing: Drawing) {
    const adjustable = rules.filter(({ quantity }) => quantity.scale);
    const bulletins = drawBulletins(adjustable, drawing);
    for (const rule of adjustable) this.bulletins.set(rule, []);
    for (const bulletin of bulletins)
      for (const term of bulletin.terms) this.bulletins.get(term.rule)?.push({ ...bulletin, term });
    this.programmes = drawProgrammes(adjustable, drawing);
    this.guide = drawing.newId();
    this.documents = [
      { id: this.guide, title: "Programmes and bulletins: how they adjust a rule", text: GUIDE },
      ...this.programmes.flatMap(programmeArticles),
      ...bulletins.flatMap(bulletinArticles),
    ];
  }

  /** A customer's memberships, the one that they joined last first. */
  private of(enrolments: readonly Enrolment[]) {
    return enrolments
      .toSorted((a, b) => (a.joined < b.joined ? 1 : -1))
      .flatMap((enrolment) =>
        this.programmes
          .filter(({ name }) => name === enrolment.name)
          .map((programme) => ({ programme, joined: enrolment.joined, ...spanOf(programme, enrolment) })),
      );
  }

  explain(enrolments: readonly Enrolment[]): string[] {
    return this.of(enrolments).map(
      ({ programme: { id, name, sponsor }, joined, from, until }) =>
        `By the notes and ${id}, the customer joined the ${sponsor} programme ${name} on ${joined}, and is a member from ${from} to ${until}.`,
    );
  }

  adjusterFor(enrolments: readonly Enrolment[]): Adjuster {
    const all = this.of(enrolments);
    const always = all.length ? [this.guide, ...all.map(({ programme }) => programme.id)] : [];
    return (rule, facts, isFromNotice) => {
      const { date } = facts;
      const held = all.filter(({ from, until }) => from <= date && date <= until);
      const own = isFromNotice
        ? []
        : held.flatMap(({ programme, joined }) => termOn(programme, rule, joined, date) ?? []);
      const begun = (this.bulletins.get(rule) ?? []).filter(
        ({ from, sponsor, term }) =>
          from <= date && fits(term.scope, facts) && held.some(({ programme }) => programme.sponsor === sponsor),
      );
      const live = begun.filter(({ until, amendment }) => date <= (amendment?.until ?? until));
      // An amendment is needed only where it changes whether its bulletin is in force.
      const amendments = begun.flatMap(({ until, amendment }) => {
        const wasInForce = date <= until;
        return amendment && date <= amendment.until !== wasInForce ? amendment.id : [];
      });
      return {
        applied: [...own.filter(({ term }) => term.change && fits(term.scope, facts)).slice(0, 1), ...live],
        documents: [...always, ...[...own, ...live].map(({ id }) => id), ...amendments],
      };
    };
  }
}
