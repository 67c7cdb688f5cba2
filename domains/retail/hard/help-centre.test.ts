import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import { documentTools } from "../../../src/env/documents.js";
import type { Context } from "../../../src/env/tool.js";
import { PRECEDENCE } from "../../common/hard/articles.js";
import { Rulebook } from "../../common/hard/rulebook.js";
import { ARTICLES } from "./articles.js";
import { kit } from "./index.js";
import { TODAY } from "./terms.js";

test("the policy gives today's date and the order of precedence", () => {
  const policy = readFileSync(new URL("../../../data/retail-hard/policy.md", import.meta.url), "utf8");
  expect(policy).toContain(`Today is ${TODAY}.`);
  expect(policy).toContain(PRECEDENCE);
});

test.each([1, 2, 3, 4, 5])(
  "a search for a rule's name lists all its articles, as the policy says, on seed %i",
  async (seed) => {
    const { documents } = new Rulebook(kit.charter, seededRandom(seed));
    const [search] = documentTools(documents);
    for (const { name } of kit.charter.rules) {
      const found = String(await search!.run({ query: name, limit: 20 }, {} as Context));
      const own = documents.filter(({ title }) => title.toLowerCase().startsWith(`${name}:`));
      expect(own.length).toBeGreaterThan(3);
      expect(own.filter(({ id }) => !found.includes(`${id}:`))).toEqual([]);
    }
  },
);

test("every article that another names exists", () => {
  const texts = [...Object.values(ARTICLES), ...kit.charter.rules.map(({ about }) => about)];
  const named = texts.flatMap((text) => [...text.matchAll(/"([A-Z][^"]+)"/g)].map(([, title]) => title!));
  expect(named.length).toBeGreaterThan(10);
  expect(named.filter((title) => !(title in ARTICLES))).toEqual([]);
});
