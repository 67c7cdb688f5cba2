import { expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import type { Document } from "../../../src/define.js";
import { addDays } from "./days.js";
import { defineRule, dollars } from "./rule.js";
import { Rulebook } from "./rulebook.js";

const fee = defineRule({
  name: "late fee",
  about: "It is charged on a late book.",
  datedBy: "the due date",
  quantity: dollars(1, 90),
  by: {
    tier: { name: "tier", values: ["basic", "gold"] },
    kind: { name: "kind", values: ["novel", "atlas", "comic"] },
  },
});
const charter = { rules: [fee], articles: {}, elsewhere: ["schools"], today: "2025-06-01", days: 90 };

/** Works a case out from the articles' words alone, as an agent must. */
function readOut(documents: Document[], facts: Record<string, string> & { date: string }) {
  const applying = documents.flatMap(({ id, text }) => {
    const [, kind = "", from = "", until = "9"] =
      /This (schedule|exception|notice) applies when the due date is (?:from )?([\d-]+)(?: to ([\d-]+))?/.exec(text) ??
      [];
    const ended =
      documents.map((other) => new RegExp(`in ${id} no longer .* is ([\\d-]+)`).exec(other.text)?.[1]).find(Boolean) ??
      "9";
    const fits = [...text.matchAll(/the (tier|kind) is (\w+)/g)].every(([, name = "", value]) => facts[name] === value);
    const amount = new RegExp(`(?:is:|\\| ${facts.tier} \\|) \\$([\\d.]+\\d)`).exec(text)?.[1];
    const rank = `${["schedule", "exception", "notice"].indexOf(kind)}${from}`;
    return kind && fits && from <= facts.date && facts.date <= until && facts.date < ended
      ? { id, kind, rank, amount }
      : [];
  });
  return applying.sort((a, b) => b.rank.localeCompare(a.rank))[0];
}

test("the articles say what the solver does, in cases of every kind", () => {
  const kinds = new Set<string>();
  for (let seed = 0; seed < 40; seed++) {
    const random = seededRandom(seed);
    const book = new Rulebook(charter, random);
    const own = book.documents.filter(({ title }) => title.startsWith("Late fee"));
    for (let back = 0; back <= 90; back += 3) {
      const plain = {
        tier: random.pick(fee.by.tier.values),
        kind: random.pick(fee.by.kind.values),
        date: addDays(charter.today, -back),
      };
      const facts = back % 2 ? { ...plain, ...book.twist(fee, random) } : plain;
      const [reading, read] = [book.reading(), readOut(own, facts)];
      expect(reading.look(fee, facts)).toBe(Number(read?.amount));
      expect(reading.documents).toContain(read?.id);
      kinds.add(reading.documents.size > 2 ? "withdrawn" : String(read?.kind));
    }
  }
  expect([...kinds].sort()).toEqual(["exception", "notice", "schedule", "withdrawn"]);
});

test("a peek gives the value and the articles of a look, and no sentence", () => {
  const book = new Rulebook(charter, seededRandom(1));
  const [looked, peeked] = [book.reading(), book.reading()];
  const facts = { tier: "gold", kind: "atlas", date: charter.today } as const;
  expect(peeked.peek(fee, facts)).toBe(looked.look(fee, facts));
  expect(peeked.documents).toEqual(looked.documents);
  expect([looked.grounds.size, peeked.grounds.size]).toEqual([1, 0]);
});
