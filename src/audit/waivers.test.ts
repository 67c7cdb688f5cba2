import { expect, it } from "vitest";
import { fileWith } from "../../test/support/folders.js";
import { readWaivers } from "./waivers.js";

const read = (text: string) => readWaivers(fileWith("waivers.yaml", text));

it("reads a list, wrapped or not, with numbered tasks", async () => {
  const list = "[{ task: 7, kind: passed-by-idle, reason: A refusal }]";
  const waivers = [{ task: "7", kind: "passed-by-idle", reason: "A refusal" }];
  expect([await read(list), await read(`waivers: ${list}`), await read("# None yet")]).toEqual([waivers, waivers, []]);
});

it.each([
  ["- { task: a, kind: passed-by-idle }", /line 1: \[0\]\.reason: missing/],
  ["- { task: a, kind: passed-by-idle, reason: ' ' }", /reason: is empty/],
  ["waivers:\n  - { task: a, kind: passed-by-idel, reason: r }", /Did you mean "passed-by-idle"/],
])("says what is wrong with %j", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
