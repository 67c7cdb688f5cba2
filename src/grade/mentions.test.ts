import fc from "fast-check";
import { expect, test } from "vitest";
import { mentions } from "./mentions.js";

test.each([
  ["number", 4, "You have 4 bags.", true],
  ["number", 4, "There are **4**.", true],
  ["number", 4, "You have four bags.", true],
  ["number", 4, "You have 14 bags.", false],
  ["number", 4, "It weighs 4.5 kg, or 0.4 stone.", false],
  ["number", 4, "Order W4 and #4 and item_4", false],
  ["number", 4, "It leaves on 2024-05-04, May 4, at 4:30.", false],
  ["number", 4, "Options:\n4. Cancel it", false],
  ["number", 4, "twenty-four", false],
  ["number", 1, "One moment. Which one is it?", false],
  ["number", 2, "I added 2GB.", true],
  ["number", -3, "It is -3 outside.", true],
  ["number", 3, "It is -3 outside.", false],
  ["number", 1200, "That makes 1,200, all told.", true],
  ["money", 1200, "The total is $1,200.00.", true],
  ["money", "$1,200", "USD 1200", true],
  ["money", 200, "The total is $1,200.00.", false],
  ["money", 29.3, "A refund of -$29.30 is due.", true],
  ["money", 29.3, "A refund of $29.31 is due.", false],
  ["money", 65, "It costs $65/month.", true],
  ["money", 50, "Between $50-$60.", true],
  ["date", "2024-05-20", "It leaves on May 20th, 2024.", true],
  ["date", "2024-05-20", "on the 20th of May", true],
  ["date", "2024-05-20", "on 5/20/2024", true],
  ["date", "2024-05-20", "at 2024-05-20T15:00:00", true],
  ["date", "2024-05-20", "on May 20, 2023", false],
  ["date", "2024-05-02", "on May 20", false],
  ["date", "2024-05-20", "in May 2024", false],
  ["id", "#W123", "Order w123 is on its way.", true],
  ["id", "W123", "Orders W1234 and W123-B", false],
  ["text", "gift card", "It went to your **Gift\nCard**.", true],
  ["text", "card", "It was discarded.", false],
  ["substring", "4", "You have 45 bags.", true],
  ["substring", "1000", "It is $1,000.", true],
] as const)("%s %j in %j is %s", (type, value, message, found) => {
  expect(mentions(message, type, value)).toBe(found);
});

test("τ²-bench's rule cannot find an expected comma, and the corrected one can (F5)", () => {
  expect(mentions("It is $1,000.", "substring", "1,000", true)).toBe(false);
  expect(mentions("It is $1,000.", "substring", "1,000", false)).toBe(true);
});

test("an amount is found however it is formatted and whatever stands around it, and the next cent is not", () => {
  const prose = fc.string({ unit: fc.constantFrom(..."ab $,.-:/()\n*€") });
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 1e10 }), fc.boolean(), prose, prose, (cents, useGrouping, before, after) => {
      const amount = (cents / 100).toLocaleString("en-US", { style: "currency", currency: "USD", useGrouping });
      const message = `${before} ${amount} ${after}`;
      expect(mentions(message, "money", cents / 100)).toBe(true);
      expect(mentions(message, "money", (cents + 1) / 100)).toBe(false);
    }),
    { seed: 7 },
  );
});

test("any text gets an answer", () => {
  const type = fc.constantFrom("number", "money", "date", "id", "text", "substring");
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), type, fc.string(), (text, type, value) => {
      expect(mentions(text.repeat(50), type, value)).toBeTypeOf("boolean");
    }),
    { seed: 7 },
  );
});
