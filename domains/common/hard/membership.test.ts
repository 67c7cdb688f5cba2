import { expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import type { Document } from "../../../src/define.js";
import { addDays } from "./days.js";
import { drawHistory, type Note } from "./notes.js";
import { defineRule, dollars } from "./rule.js";
import { Rulebook } from "./rulebook.js";

const by = { tier: { name: "tier", values: ["basic", "gold"] } };
const rules = [..."abcdefghijkl"].map((letter) =>
  defineRule({ name: `fee ${letter}`, about: "", datedBy: "the due date", quantity: dollars(10, 30), by }),
);
const charter = { rules, articles: {}, elsewhere: ["schools"], today: "2025-06-01", days: 120 };

// The functions below use nothing but the words of the notes and the articles, as an agent must.

const dateIn = (text: string, lead: string) => new RegExp(`${lead} (\\d+-\\d+-\\d+)`).exec(text)?.[1];

function membershipsIn(documents: Document[], notes: Note[]) {
  return documents
    .filter(({ title }) => title.endsWith(" programme"))
    .flatMap(({ title, text }) => {
      const name = title.split(" ")[0]!;
      const about = notes.filter(({ note }) => note.includes(name));
      const standing = about.filter(({ date }) => !about.some(({ note }) => note.startsWith(`The note of ${date}`)));
      const dated = (pattern: RegExp) => standing.filter(({ note }) => pattern.test(note)).map(({ date }) => date);
      const joined = about.map(({ note }) => dateIn(note, "joining is")).find(Boolean) ?? dated(/^(Joined|Signed)/)[0];
      if (!joined) return [];
      const wait = Number(/first day of membership is the day of joining plus (\d+)/.exec(text)?.[1] ?? 0);
      const length = Number(/adds (\d+)/.exec(text)![1]) * (1 + dated(/^(Renewed|Took up)/).length);
      const until = dated(/^(Left|Asked to end)/)[0] ?? addDays(joined, length);
      return { name, text, joined, from: addDays(joined, wait), until, kind: /our (\w+) programmes/.exec(text)![1]! };
    })
    .sort((a, b) => b.joined.localeCompare(a.joined));
}

/** Undefined if the text says nothing of the rule, and 0 if its term is dropped or does not fit. */
function changeIn(text: string, rule: string, tier: string) {
  if (text.includes(`term on the ${rule} is dropped`)) return 0;
  const term = new RegExp(`The ${rule} is \\$([\\d.]+) (higher|lower)(?: where the tier is (\\w+))?`).exec(text);
  return term ? Number((term[3] ?? tier) === tier) * Number(term[1]) * (term[2] === "higher" ? 1 : -1) : undefined;
}

function changesIn(documents: Document[], notes: Note[], rule: string, tier: string, date: string) {
  const held = membershipsIn(documents, notes).filter(({ from, until }) => from <= date && date <= until);
  const programmes = held.map(({ name, text, joined }) => {
    const revisions = documents
      .filter(({ title }) => title.startsWith(`${name} programme: revision`))
      .filter(({ title, text }) => dateIn(title, "of")! <= (text.includes("only for members") ? joined : date))
      .sort((a, b) => b.title.localeCompare(a.title));
    return [...revisions, { text }]
      .map(({ text }) => changeIn(text, rule, tier))
      .find((change) => change !== undefined);
  });
  const bulletins = documents
    .filter(({ text }) => held.some(({ kind }) => text.startsWith(`This is for members of our ${kind} `)))
    .filter(({ id, text }) => {
      const moved = documents.map((other) => dateIn(other.text, `${id} is moved to`)).find(Boolean);
      return dateIn(text, "from")! <= date && date <= (moved ?? dateIn(text, "to")!);
    })
    .map(({ text }) => changeIn(text, rule, tier) ?? 0);
  return { programme: programmes.find(Boolean) ?? 0, bulletins: bulletins.reduce((sum, change) => sum + change, 0) };
}

test("the notes and the articles say what the solver does, and the cited articles are enough", () => {
  const seen = new Set<string>();
  for (let seed = 0; seed < 20; seed++) {
    const random = seededRandom(seed);
    const book = new Rulebook(charter, random);
    const { enrolments, notes } = drawHistory(book.memberships.programmes, 4, random, charter);
    for (let back = -10; back <= 120; back += 5) {
      const [rule, tier, date] = [random.pick(rules), random.pick(by.tier.values), addDays(charter.today, -back)];
      const [plain, member] = [book.reading(), book.for(enrolments).reading()];
      const base = plain.look(rule, { tier, date });
      const value = member.look(rule, { tier, date });
      const isNotice = book.documents.some(({ id, title }) => plain.documents.has(id) && title.includes("notice"));
      for (const documents of [book.documents, book.documents.filter(({ id }) => member.documents.has(id))]) {
        const { programme, bulletins } = changesIn(documents, notes, rule.name, tier, date);
        const sum = base + (isNotice ? 0 : programme) + bulletins;
        expect(value).toBe(Math.min(30, Math.max(10, sum)));
        if (programme) seen.add(isNotice ? "overridden" : "programme");
        if (bulletins) seen.add("bulletin");
        if (sum !== value) seen.add("limited");
      }
    }
  }
  expect([...seen].sort()).toEqual(["bulletin", "limited", "overridden", "programme"]);
});

test("no note is dated after today", () => {
  const random = seededRandom(1);
  const { programmes } = new Rulebook(charter, random).memberships;
  const notes = Array.from({ length: 200 }, () => drawHistory(programmes, 4, random, charter).notes).flat();
  expect(notes.filter(({ date }) => date > charter.today)).toEqual([]);
});
