import fc from "fast-check";
import { SaxesParser } from "saxes";
import { expect, it } from "vitest";
import { scratch } from "../../../test/support/cli.js";
import { episode, episodes, runOf } from "../../../test/support/made-up-run.js";
import { LIBRARY } from "../../../test/support/tau2-files.js";
import { run } from "../../run/run.js";
import { withRunFile } from "../../store/run-file.js";
import { junitExport, junitXml } from "./junit.js";

const path = scratch();

/** The elements of a document in order. It throws unless the document is well formed. */
function elementsOf(pieces: Iterable<string>) {
  const elements: { tag: string; attributes: Record<string, string>; text?: string }[] = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => elements.push({ tag: name, attributes }));
  parser.on("text", (text) => {
    const open = elements.at(-1);
    if (open) open.text ??= text;
  });
  parser.write([...pieces].join("")).close();
  return elements;
}

function failureWith(text: string) {
  const cases = [{ name: text, group: text, problem: { kind: "failure", message: text, text } }] as const;
  return elementsOf(
    junitXml({
      name: text,
      counts: { tests: 1, failures: 1, errors: 0, skipped: 0 },
      startedAt: "",
      seconds: 0,
      cases,
    }),
  ).at(-1);
}

it("is well formed whatever the text, which it keeps, with control characters spelled out", () => {
  const legal = ["<", ">", "&", '"', "'", "]]>", "\n", "\t", "é", "😀", "&amp;"];
  const shown = new Map([
    ["\0", "\\u0000"],
    ["\x1b", "\\u001b"],
    ["\r ", "\\u000d "],
    ["\x9b", "\\u009b"],
    ["\ud800", "\ufffd"],
    ["\uffff", "\ufffd"],
  ]);
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...legal, ...shown.keys()), { minLength: 1 }), (parts) => {
      const kept = parts.map((part) => shown.get(part) ?? part).join("");
      expect(failureWith(parts.join(""))).toEqual({ tag: "failure", attributes: { message: kept }, text: kept });
    }),
    { seed: 1, numRuns: 300 },
  );
});

it("has a case for each episode, and an error when some were never played", async () => {
  const { run: file } = await run({ domain: LIBRARY, agent: "idle", saveTo: path() });
  const report = () => withRunFile(file, "read", (opened) => elementsOf(junitExport(opened)));
  const whole = await report();
  expect(whole.map(({ tag }) => tag).join(" ")).toBe("testsuites testsuite testcase failure testcase failure testcase");
  expect(whole[1]?.attributes).toMatchObject({ tests: "3", failures: "2", errors: "0" });
  expect(whole[3]?.text).toMatch(/renewals +expected 1 +actual 0/);

  await withRunFile(file, "play", (opened) => opened.execute("DELETE FROM episodes WHERE status = 'failed'"));
  const partial = await report();
  expect(partial[1]?.attributes).toMatchObject({ tests: "2", failures: "0", errors: "1" });
  expect(partial.at(-1)?.attributes).toEqual({ message: "2 of 3 episodes have not been played" });
});

it("has times, and only the attributes that the usual schema allows", async () => {
  const { spent } = episode("any");
  const file = runOf(episodes(2, (at) => ({ spent: { ...spent, seconds: 1.25 + at } })));
  const [root, suite, ...cases] = await withRunFile(file, "read", (opened) => elementsOf(junitExport(opened)));
  expect(root?.attributes).toEqual({ name: "shop: reference", tests: "2", failures: "0", errors: "0", time: "3.500" });
  expect(suite?.attributes).toEqual({
    ...root?.attributes,
    skipped: "0",
    timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
  });
  expect(cases.map(({ attributes }) => attributes.time)).toEqual(["1.250", "2.250"]);
});
