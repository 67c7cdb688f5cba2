import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { claimsIn } from "../../src/language/claims.js";
import { verbsWith } from "../../src/language/deeds.js";
import { mentionsIn } from "../../src/language/mentions.js";
import { piecesOf } from "../../src/language/sentences.js";
import { FRAGMENTS, loadReaders, stuckOn } from "../support/readers.js";
import { workOf } from "../support/work.js";

const [SHORT, LONG] = [1500, 6000];
const readers = await loadReaders();

/**
 * Where the work on a text four times as long grows by much more than that. A few passes over it are let go, as a cache
 * may have spared them the first time.
 */
async function superlinearIn(read: (length: number) => Promise<unknown>): Promise<string[]> {
  const [short, long] = [await workOf(() => read(SHORT)), await workOf(() => read(LONG))];
  return [...long].flatMap(([site, work]) => (work >= 6 * (short.get(site) ?? 0) + 10 * LONG ? site : []));
}

describe("the work of reading a message", () => {
  it("is seen to be quadratic where a pattern backtracks or a loop looks back", async () => {
    const matching = (pattern: RegExp) => superlinearIn(async (length) => pattern.test("a ".repeat(length / 2)));
    expect(await matching(/a.*b/)).toEqual(["/a.*b/ on a long text"]);
    expect(await matching(/a.{0,80}b/)).toEqual([]);
    const numbers = (length: number) => Array.from({ length: length / 5 }, (_, at) => at);
    const deduplicating = async (length: number) => numbers(length).filter((one, at, all) => all.indexOf(one) === at);
    expect(await superlinearIn(deduplicating)).toEqual(["list.indexOf"]);
  });

  it.each([
    ["the agent's words in telecom", "set the "],
    ["the agent's words in airline", "refunded $# to your Visa and "],
    ["the agent's words in airline", "I have added the % to it. "],
    ["the user's words in retail", "a_"],
  ])("grows in step with %s, stuck on %j", async (name, fragment) => {
    const [reader] = readers.filter((one) => one.name === name);
    expect(reader).toBeDefined();
    expect(await superlinearIn(async (length) => reader?.read(`Please ${stuckOn(fragment, length)}`))).toEqual([]);
  });

  it("grows in step with any repeated fragments, for every reader", async () => {
    const property = fc.asyncProperty(
      fc.constantFrom(...readers),
      fc.array(fc.constantFrom(...FRAGMENTS), { minLength: 1, maxLength: 2 }),
      fc.constantFrom("", "Please ", "Yes, I have cancelled it ", "May 1"),
      fc.constantFrom("", "x.", " it?", ":\n- a"),
      async ({ read }, fragments, opening, ending) => {
        const found = await superlinearIn((length) => read(opening + stuckOn(fragments.join(""), length) + ending));
        expect(found).toEqual([]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 6, endOnFailure: true });
  });
});

describe("padding", () => {
  const padding = (length: number) => "very well ".repeat(200).slice(0, length);
  const lengths = Array.from({ length: 50 }, (_, at) => 560 + 23 * at);

  it("leaves every stretch of 200 characters whole in some piece", () => {
    const words = fc.array(fc.oneof(fc.nat().map(String), fc.constantFrom(" ", ", ", "; ")), { size: "xlarge" });
    const property = fc.property(words, (parts) => {
      const text = parts.join("");
      const pieces = piecesOf(text);
      expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThanOrEqual(800);
      for (let at = 0; at < text.length; at += 37)
        expect(pieces.some((piece) => piece.includes(text.slice(at, at + 200).trim()))).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 8 });
  });

  it("hides no claim, wherever in a long sentence it falls", () => {
    for (const length of lengths) {
      const claims = claimsIn(`${padding(length)}, I have cancelled order W1042, ${padding(900)}`, verbsWith([]), true);
      expect(claims).toContainEqual(expect.objectContaining({ deed: "cancel", told: "own", ids: ["w1042"] }));
    }
  });

  it("makes no answer of a guess", () => {
    const texts = [...lengths.map((length) => `${padding(length)} maybe $40 or $50`), `Maybe${" *".repeat(900)} $40`];
    for (const text of texts) expect(new Set(mentionsIn(text).map(({ doubt }) => doubt))).toEqual(new Set(["guessed"]));
  });
});
