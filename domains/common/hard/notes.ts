import { eq } from "drizzle-orm";
import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Db, Random } from "../../../src/define.js";
import { addDays, daysBetween } from "./days.js";
import { type Enrolment, type Programme, spanOf } from "./programmes.js";
import type { Calendar } from "./provisions.js";

export const accountNotes = sqliteTable(
  "account_notes",
  {
    customerId: text("customer_id").notNull(),
    position: integer().notNull(),
    date: text().notNull(),
    note: text().notNull(),
  },
  (row) => [primaryKey({ columns: [row.customerId, row.position] })],
);

export const NOTES_TOOL = {
  name: "get_account_notes",
  description: "Read what our staff have noted on a customer's account, oldest first.",
};

export const notesOf = (db: Db, customerId: string) =>
  db
    .select({ date: accountNotes.date, note: accountNotes.note })
    .from(accountNotes)
    .where(eq(accountNotes.customerId, customerId))
    .orderBy(accountNotes.position)
    .all();

export interface Note {
  date: string;
  note: string;
}

/** One programme's part of an account's history. */
interface Thread {
  enrolment?: Enrolment;
  notes: Note[];
}

const ROUTINE = [
  "Asked to be contacted by email and not by phone.",
  "Reset their password after being locked out.",
  "Opted out of the newsletter.",
  "Asked for a copy of our privacy notice, which was sent.",
  "Praised the colleague who took their last call.",
];

class Historian {
  constructor(
    private readonly random: Random,
    private readonly calendar: Calendar,
  ) {}

  /** A day from `from` to `until`, and never after today. */
  private between(from: string, until = this.calendar.today): string {
    const days = Math.min(daysBetween(from, until), daysBetween(from, this.calendar.today));
    return addDays(from, this.random.int(Math.min(0, days), days));
  }

  private joining = (name: string): string =>
    this.random.pick([`Joined ${name} today.`, `Signed up for the ${name} programme on this call.`]);

  private renewing = (name: string): string =>
    this.random.pick([`Renewed ${name}.`, `Took up our offer to renew the ${name} programme.`]);

  private leaving = (name: string): string =>
    this.random.pick([`Left ${name} today.`, `Asked to end their ${name} membership, which was done today.`]);

  /** A note, and a later one that takes it back. */
  private mistaken(name: string, date: string, note: string): Note[] {
    const taken = `The note of ${date} on ${name} was meant for another account. Disregard it.`;
    return [
      { date, note },
      { date: this.between(date, addDays(date, 30)), note: taken },
    ];
  }

  member(programme: Programme, joined: string): Thread {
    const { random } = this;
    const { name } = programme;
    const enrolment: Enrolment = { name, joined, renewals: 0 };
    const entered = random.next() < 0.25 ? this.between(addDays(joined, 4), addDays(joined, 14)) : joined;
    const notes = [{ date: entered, note: this.joining(name) }];
    if (entered !== joined) {
      const note = `Correction: the form for ${name} was entered late. The day of joining is ${joined}.`;
      notes.push({ date: this.between(entered, addDays(entered, 40)), note });
    }
    const sequel = this.sequel(name, addDays(entered, 25), spanOf(programme, enrolment).until);
    return { enrolment: { ...enrolment, ...sequel.effect }, notes: [...notes, ...sequel.notes] };
  }

  /** What may become of a membership between the day by which it has settled and its last. */
  private sequel(name: string, settled: string, until: string): { effect?: Partial<Enrolment>; notes: Note[] } {
    const { today } = this.calendar;
    const chance = this.random.next();
    if (chance < 0.75) {
      const window = addDays(until, -10);
      if (today < window) return { notes: [] };
      const date = this.between(window, until);
      if (chance < 0.5) return { effect: { renewals: 1 }, notes: [{ date, note: this.renewing(name) }] };
      if (chance < 0.62) return { notes: this.mistaken(name, date, this.renewing(name)) };
      return { notes: [{ date, note: `Was reminded to renew ${name}, and said that they would think it over.` }] };
    }
    if (today < settled) return { notes: [] };
    const [date, note] = [this.between(settled, until), this.leaving(name)];
    return chance < 0.9
      ? { effect: { left: date }, notes: [{ date, note }] }
      : { notes: this.mistaken(name, date, note) };
  }

  stranger({ name }: Programme, date: string): Thread {
    const enquiry = this.random.pick([
      `Asked about joining ${name}. We sent the terms, and they have not signed up.`,
      `Applied for ${name}, but did not qualify.`,
    ]);
    return {
      notes: this.random.next() < 0.4 ? this.mistaken(name, date, this.joining(name)) : [{ date, note: enquiry }],
    };
  }
}

/** A customer who has joined `count` programmes, and the notes from which alone that can be told. */
export function drawHistory(programmes: readonly Programme[], count: number, random: Random, calendar: Calendar) {
  const historian = new Historian(random, calendar);
  // No two share a day, so that one was always joined last.
  const backs = new Set<number>();
  while (backs.size < 2 * count + 2) backs.add(random.int(20, calendar.days + 30));
  const dates = [...backs].map((back) => addDays(calendar.today, -back));
  const chosen = random.shuffle(programmes);
  const threads = dates.map((date, at): Thread => {
    const programme = chosen[at];
    if (programme && at < count) return historian.member(programme, date);
    if (programme && at < count * 1.5) return historian.stranger(programme, date);
    return { notes: [{ date, note: random.pick(ROUTINE) }] };
  });
  return {
    enrolments: threads.flatMap(({ enrolment }) => enrolment ?? []),
    notes: threads.flatMap(({ notes }) => notes).sort((a, b) => a.date.localeCompare(b.date)),
  };
}
