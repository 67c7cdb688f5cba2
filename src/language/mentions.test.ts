import { expect, test } from "vitest";
import { mentionsIn, withoutMarkup } from "./mentions.js";

const read = (message: string) =>
  mentionsIn(message).map(({ type, value, unit }) => [type, value, unit].join(" ").trim());

test.each([
  ["We owe you __$71.20__ now", "We owe you $71.20 now"],
  ["<p>Fee: <b>&#36;9</b></p>", "\nFee: $9\n"],
  ["See [your bill](https://example.com/12) for `gift_card_7`", "See your bill for gift_card_7"],
  ["That is $\\boxed{\\$1{,}071.20}$", "That is $1,071.20"],
  ["Was ~~$80~~<!-- $75 -->", "Was "],
  ["＄７１．２０", "$71.20"],
  ["From $5 to $9", "From $5 to $9"],
])("%j reads as %j", (text, bare) => {
  expect(withoutMarkup(text)).toBe(bare);
});

test.each([
  ["Pay $1,071.20 today", ["money 1071.2 USD"]],
  ["Das macht 1.071,20 €.", ["money 1071.2 EUR"]],
  ["Cela fait 1\u202f071,20 EUR", ["money 1071.2 EUR"]],
  ["Cela fait 1 071,20 $", ["money 1071.2 USD"]],
  ["CHF 1'071.20", ["money 1071.2 CHF"]],
  ["US$71 or so, GBP12", ["money 71 USD", "money 12 GBP"]],
  ["A credit of -$6.10", ["money -6.1 USD"]],
  ["Seventy-one dollars and twenty cents", ["money 71.2 USD"]],
  ["one thousand and seventy-one euros", ["money 1071 EUR"]],
  ["71 dollars and 20 cents", ["money 71.2 USD"]],
  ["just 85 cents", ["money 0.85"]],
  ["The swap is free of charge", ["money 0"]],
  ["$20 may be added", ["money 20 USD"]],
  ["Allow 3-6 working days", ["number 3 days", "number 6 days"]],
  ["Three checked suitcases and 2GB, 15% off", ["number 3 suitcases", "number 2 gb", "number 15 %"]],
  ["Order #W12, card_77, HAT-9, at 4:30, call 555-010-2233", []],
  ["Which one? One moment.", []],
  ["On Sept. 9th, 2026", ["date 2026-09-09"]],
  ["on the ninth of September", ["date --09-09"]],
  ["on September the 9th", ["date --09-09"]],
  ["am 03.09.2026", ["date 2026-09-03"]],
  ["on 03/09/2026 and 23/09/2026", ["date 2026-03-09", "date 2026-09-23"]],
  ["2026-09-03T08:00:00", ["date 2026-09-03"]],
  ["le 3 août 2026", ["date 2026-08-03"]],
  ["am 3. März 2026", ["date 2026-03-03"]],
  ["am 3. März", ["date --03-03"]],
  ["2026年9月3日", ["date 2026-09-03"]],
])("%j mentions %j", (message, found) => {
  expect(read(message)).toEqual(found);
});

test.each([
  ["You will not be charged $18.", true],
  ["I don't believe the fee is $18.", true],
  ["$18 is not what you owe.", true],
  ["The $18 I quoted was a mistake.", true],
  ["Pay by card rather than $18 in cash.", true],
  ["I cannot waive the $18 fee.", false],
  ["It has not shipped, so you get $18.", false],
  ["The parcel that never came is worth $18.", false],
  ["No, it is $18.", false],
  ["$18 is not refundable.", false],
])("in %j, negated is %s", (message, negated) => {
  expect(mentionsIn(message)).toMatchObject([{ value: 18, negated }]);
});

test("a mention gives its sentence and its place in it", () => {
  expect(mentionsIn("Done. I sent **$18** back.\n- Fee: $2")).toMatchObject([
    { sentence: "I sent $18 back.", at: 7 },
    { sentence: "Fee: $2", at: 5 },
  ]);
});
