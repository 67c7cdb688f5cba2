import type { Document, Random } from "../../../src/define.js";
import { sum } from "../sum.js";
import { articlesOf, overviewOf, scopeText } from "./articles.js";
import { addDays, daysBetween } from "./days.js";
import { type Adjustment, Memberships } from "./membership.js";
import type { Enrolment } from "./programmes.js";
import { type Calendar, drawProvisions, KINDS, type Provision } from "./provisions.js";
import { type Case, type Dimension, type Facts, type Rule, tidy } from "./rule.js";
import { changeText, fits } from "./terms.js";

/** A domain's one table of rules. It yields both the help centre and the solver's answers. */
export interface Charter extends Calendar {
  rules: readonly Rule[];
  /** Articles with no drawn value, by their titles. */
  articles: Readonly<Record<string, string>>;
  /** Businesses beside ours that the help centre also serves, whose articles never apply. */
  elsewhere: readonly string[];
}

/** A rulebook as one solution consults it. It notes what the solution rests on. */
export interface Reading {
  look<Value, By extends Record<string, Dimension>>(rule: Rule<Value, By>, facts: Case<By>): Value;
  /** As `look`, but it adds no sentence. It is for the dozens of rows or options that turn out not to matter. */
  peek: Reading["look"];
  /** Notes that the solution rests on one of the charter's articles, and gives its id. */
  cite(title: string): string;
  readonly documents: ReadonlySet<string>;
  /** A sentence for each value that was looked up. */
  readonly grounds: ReadonlySet<string>;
}

const strength = ({ kind, from }: Provision) => `${KINDS.indexOf(kind)} ${from}`;

/** The rules as they apply to one customer. */
export type Book = Pick<Rulebook, "twist"> & { reading(): Reading };

function adjusted<Value>({ quantity: { scale } }: Rule<Value>, value: Value, { applied }: Adjustment): Value {
  if (!scale) return value;
  const changed = tidy(Number(value) + sum(applied.map(({ term }) => term.change)));
  return Math.min(scale.most, Math.max(scale.least, changed)) as Value;
}

/** A charter with its values drawn. */
export class Rulebook {
  readonly documents: Document[];
  readonly memberships: Memberships;
  private readonly entries = new Map<Rule, { id: string; provisions: Provision[] }>();
  private readonly fixed = new Map<string, string>();

  constructor(
    private readonly charter: Charter,
    random: Random,
  ) {
    // Shuffled, so that an id says nothing of an article's subject or age.
    const numbers = random.shuffle(Array.from({ length: 900 }, (_, at) => at + 100));
    const newId = () => `HC-${numbers.pop()}`;
    const drawing = { ...charter, random, newId };
    const ruled = charter.rules.flatMap((rule) => {
      const entry = { id: newId(), provisions: drawProvisions(rule, drawing) };
      this.entries.set(rule, entry);
      return [overviewOf(rule, entry.id), ...entry.provisions.flatMap((provision) => articlesOf(rule, provision))];
    });
    const others = Object.entries(charter.articles).map(([title, text]) => ({ id: newId(), title, text }));
    for (const { id, title } of others) this.fixed.set(title, id);
    this.memberships = new Memberships(charter.rules, drawing);
    this.documents = [...ruled, ...others, ...this.memberships.documents].sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  /** Part of a case that some exception or notice covers, or once covered, for a task to be built around. */
  twist<By extends Record<string, Dimension>>(
    rule: Rule<unknown, By>,
    random: Random,
  ): Partial<Case<By>> & { date: string } {
    const { today, days } = this.charter;
    const {
      scope,
      from,
      until = today,
    } = random.pick(this.entry(rule).provisions.filter(({ kind }) => kind !== "schedule"));
    const back = random.int(Math.max(0, daysBetween(until, today)), Math.min(days, daysBetween(from, today)));
    return { ...(scope as Partial<Case<By>>), date: addDays(today, -back) };
  }

  for(enrolments: readonly Enrolment[]): Book {
    const adjust = this.memberships.adjusterFor(enrolments);
    return { twist: (rule, random) => this.twist(rule, random), reading: () => this.reading(adjust) };
  }

  /** By default, for a customer who has joined no programme. */
  reading(adjust = this.memberships.adjusterFor([])): Reading {
    const [documents, grounds] = [new Set<string>(), new Set<string>()];
    const consult =
      (isTold: boolean) =>
      <Value>(rule: Rule<Value>, facts: Facts) => {
        const { id, provisions } = this.entry(rule);
        const date = facts.date.slice(0, 10);
        const fitting = provisions
          .filter(({ elsewhere, from, until = date }) => !elsewhere && from <= date && date <= until)
          .filter(({ scope }) => fits(scope, facts))
          .sort((a, b) => (strength(a) < strength(b) ? 1 : -1));
        const at = fitting.findIndex(({ withdrawal }) => !withdrawal || date < withdrawal.from);
        const [first = ""] = Object.keys(rule.by);
        const value = fitting[at]?.values[facts[first] ?? ""] as Value | undefined;
        if (value === undefined) throw new Error(`No article sets the ${rule.name} for ${JSON.stringify(facts)}.`);
        const cited = [
          fitting[at]?.id ?? "",
          ...fitting.slice(0, at).flatMap(({ withdrawal }) => withdrawal?.id ?? []),
        ];
        const adjustment = adjust(rule, { ...facts, date }, fitting[at]?.kind === "notice");
        const final = adjusted(rule, value, adjustment);
        for (const needed of [id, ...cited, ...adjustment.documents]) documents.add(needed);
        if (isTold) {
          const { say } = rule.quantity;
          const changes = adjustment.applied.map(({ id, term }) => `${changeText(term)} by ${id}`).join(" and ");
          const outcome = changes && ` It is ${changes}, which within its limits makes ${say(final)}.`;
          grounds.add(
            `By ${cited.join(" and ")}, on ${date} where ${scopeText(rule, facts)}, the ${rule.name} is: ${say(value)}.${outcome}`,
          );
        }
        return final;
      };
    return {
      documents,
      grounds,
      cite: (title) => {
        const id = this.fixed.get(title);
        if (!id) throw new Error(`The charter has no article "${title}".`);
        documents.add(id);
        return id;
      },
      look: consult(true),
      peek: consult(false),
    };
  }

  private entry(rule: Rule) {
    const entry = this.entries.get(rule);
    if (!entry) throw new Error(`The charter has no rule "${rule.name}".`);
    return entry;
  }
}
