import fc from "fast-check";
import { expect, test } from "vitest";
import { tryParseJson } from "../../base/json.js";
import { cutList } from "./cut-list.js";

function parseInParts(text: string) {
  const { rest, items } = cutList(Buffer.from(text), "list");
  const [content, ...parsed] = [rest, ...items].map((part) => tryParseJson(part.toString()));
  if (content === undefined || parsed.includes(undefined)) return undefined;
  return parsed.length > 0 ? { ...(content as object), list: parsed } : content;
}

const tricky = fc.string({ unit: fc.constantFrom("list", ...'"\\,[]{}:é') });
const value = fc.oneof(fc.jsonValue({ maxDepth: 3 }), tricky, fc.record({ list: fc.array(tricky) }));
const document = fc
  .tuple(fc.record({ before: value, list: fc.array(value), after: value }), fc.constantFrom(0, 2))
  .map(([content, indent]) => JSON.stringify(content, null, indent));

test("cuts out only the list at the top", () => {
  const { rest, items } = cutList(Buffer.from('{"a":{"list":[0]},"b":["list",[1]],"list":[[2,3],"4,]"]}'), "list");
  expect(rest.toString()).toBe('{"a":{"list":[0]},"b":["list",[1]],"list":[]}');
  expect(items.map(String)).toEqual(["[2,3]", '"4,]"']);
});

test("without a key, cuts the list that the JSON is", () => {
  expect(cutList(Buffer.from('["list",[1],{"a":[2]}]')).items.map(String)).toEqual(['"list"', "[1]", '{"a":[2]}']);
});

test("the parts hold what the whole holds", () => {
  fc.assert(
    fc.property(document, (text) => {
      expect(parseInParts(text)).toEqual(JSON.parse(text));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("the parts are damaged exactly when the whole is", () => {
  fc.assert(
    fc.property(document, fc.nat(), fc.constantFrom("", ...'"\\,[]{}'), (text, position, replacement) => {
      const at = position % text.length;
      const changed = text.slice(0, at) + replacement + text.slice(at + 1);
      expect(parseInParts(changed)).toEqual(tryParseJson(changed));
    }),
    { seed: 1, numRuns: 3000 },
  );
});
