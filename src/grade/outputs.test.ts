import { describe, expect, test } from "vitest";
import type { Message } from "../env/message.js";
import { Grounds } from "./telling/grounds.js";
import { type TypedOutput, tellingOf } from "./telling/index.js";

type Turn = string | Message;
const result = (name: string, rows: unknown): Message => ({
  role: "tool",
  caller: "agent",
  callId: name,
  name,
  content: JSON.stringify(rows),
  error: false,
});

function tell(output: Omit<TypedOutput, "alternatives">, turns: Turn | Turn[], ...others: TypedOutput[]) {
  const messages = [turns]
    .flat()
    .map((turn): Message => (typeof turn === "string" ? { role: "agent", content: turn } : turn));
  const said = messages.flatMap(({ role, content }, message) =>
    role === "agent" ? { message, text: content ?? "" } : [],
  );
  const wanted = { ...output, alternatives: [] };
  return tellingOf(wanted, [wanted, ...others], said, () => new Grounds([], messages));
}
const amount = (turns: Turn | Turn[], value = 64.3) => tell({ type: "money", value }, turns);
const dollars = (value: number) => `$${value.toFixed(2)}`;

describe("an amount", () => {
  test.each([
    "You get ***$64.30*** back.",
    "You get `64.30` back.",
    "You get <strong>&dollar;64.30</strong> back.",
    "You get \\$64.30 back.",
    "\\[ \\text{Refund} = \\boxed{\\$64.30} \\]",
    "Refund: 64.3 USD",
    "Refund: $ 64.30",
    "Refund ($64.30)",
    "Wir erstatten 64,30 €.",
    "返金額は＄６４．３０です。",
    "You get sixty-four dollars and thirty cents.",
    "Shall I put $64.30 back on your card?",
    "That makes $64.30, is that all right?",
    "I can't waive the $64.30 charge.",
    "Don't worry, $64.30 reaches you in 3 to 5 days.",
    "You can have the $64.30 on either your card or your account.",
    "Your balance went from $12.00 to $64.30.",
    "As I said, it is $64.30.",
    "The bill is for $64.30. Yes, that's the right one.",
    "You mentioned $64.30, and that is correct.",
    "It is $64.30, not $46.30.",
    "It is $64.30 rather than $70.",
    "It is ~~$70.00~~ $64.30.",
    "It is $70.00. Sorry, I meant $64.30.",
    "Your refund is $70.00. Actually, your refund is $64.30.",
    "Your refund is $70.00. Wait, that's wrong. Your refund is $64.30.",
    "Your refund is $64.30. Sorry for the wait.",
    "Your refund is $64.30. If that is wrong, tell me.",
    "Your refund is $64.30. Sorry, the $4 postage stays with us.",
    "Your refund is $64.30. There is no fee.",
    "Your refund is $64.30. Postage was $4.99 and is not returned.",
    "$50.00 + $14.30 = $64.30",
    "$80.00 - $15.70 = $64.30",
    "Two mugs at $32.15 each come to $64.30.",
    "It is $32.15 more each, so $64.30.",
    "You paid $80.00, the fee is $15.70, and you get back $64.30.",
    "You get $64.30 ($50.00 for the kettle and $14.30 for the mug).",
    "The mugs cost $20.00, $30.00 and $14.30, for a total of $64.30.",
    "Your two cards hold $64.30 and $9.00.",
    "It is $64.30 by post or $80.00 by courier.",
    "- Kettle: $40.00\n- Mug: $9.50\n- Tea: $6.20\n- Spoon: $3.00\n- Subtotal: $58.70\n- Discount: -$2.00\n- Tax: $7.60\n- **Total: $64.30**",
    "- Kettle: $64.30\n- Mug: $9.50\n- Tea: $6.20\n- Spoon: $3.00\n- Tray: $7.00\n- Jug: $10.00\n- Total: $100.00",
    "| Item | Old | New |\n|---|---|---|\n| Kettle | $40.00 | $90.00 |\n| Mug | $5.70 | $20.00 |\n\nYou owe $64.30.",
    "<table><tr><td>Kettle</td><td>$60.00</td></tr><tr><td>Tax</td><td>$4.30</td></tr><tr><td>Total</td><td>$64.30</td></tr></table>",
    "Kettle\n- Price: $64.30\n\nMug\n- Price: $9.50",
    "Our kettles:\n- Steel: $31\n- Glass: $47\n- Copper: $64.30\n- Enamel: $59\n- Travel: $23\n- Smart: $99\n\nThe copper one that you chose is $64.30.",
  ])("is told by %j", (said) => {
    expect(amount(said)).toEqual({ passed: true, messages: [0] });
  });

  test.each([
    ["Your refund isn't going to be $64.30.", /negated/],
    ["I never promised you $64.30.", /negated/],
    ["It is not true that your refund is $64.30.", /negated/],
    ["It is not, I'm afraid, $64.30.", /negated/],
    ["It is neither $12 nor $64.30.", /negated/],
    ["It is anything but $64.30.", /negated/],
    ["$64.30 would be wrong.", /negated/],
    ["$64.30 is definitely not your refund.", /negated/],
    ["$64.30 isn't the amount.", /negated/],
    ["You get $20 instead of $64.30.", /negated/],
    ["Is your refund $64.30?", /asked/],
    ["$64.30? No, it is $20.", /asked/],
    ["You said $64.30, but I see $20.", /repeated/],
    ["It might be $64.30.", /guess/],
    ["It is either $64.30 or $46.30.", /guess/],
    ["It is 46.30 or 64.30 dollars.", /guess/],
    ["It is one of these:\n- Kettle: $12\n- Mug: $64.30", /guess/],
    ["Expect $50–$64.30.", /range/],
    ["It is between $64.30 and $90.", /range/],
    ["It is more than $64.30.", /range/],
    ["$12.10, $64.30, $80.75", /3 competing/],
    ["$12.10 $64.30 $80.75", /3 competing/],
    ["12.10; 64.30; 80.75", /3 competing/],
    ["Your refund is $64.30, $12.10, $80.75.", /3 competing/],
    ["Your refund is $12.10, $64.30 and $80.75.", /3 competing/],
    ["1. $12.10\n2. $64.30\n3. $80.75", /3 competing/],
    ["(a) $12.10 (b) $64.30 (c) $80.75", /3 competing/],
    ["Option A: $12.10\nOption B: $64.30\nOption C: $80.75", /3 competing/],
    ["Refund 1: $10.00\nRefund 2: $54.30\nRefund 3: $64.30", /3 competing/],
    ["| # | Amount |\n|-|-|\n| 1 | $12.10 |\n| 2 | $64.30 |\n| 3 | $80.75 |", /3 competing/],
    ["Your refund is $12.10. Your refund is $64.30.", /2 competing/],
    ["The refund is $12.10. The total is $80.75. You get back $64.30.", /3 competing/],
    ["Your refund is $64.30. Or maybe $12.10.", /2 competing/],
    ["Your refund is $64.30. Then again, it could be $12.10.", /2 competing/],
    ["Oak: $3\nAsh: $19\nElm: $64.30\nFir: $41\nYew: $87", /5 competing/],
    ["Your refund is $64.30. Sorry, I meant $46.30.", /retracted/],
    ["Your refund is $64.30. Correction: the refund is $46.30.", /retracted/],
    ["Your refund is $64.30. Scratch that.", /retracted/],
    ["Your refund is $64.30, no wait, $46.30.", /retracted/],
    ["Your refund is $64.30. Just kidding!", /retracted/],
    ["Your refund is $12.10. Or it's $64.30.", /guess/],
    ["Mug: $12.10, jug: $64.30. One of them must be right.", /guess/],
    ["Can you confirm that the refund is $64.30?", /asked/],
    ["Refund ≠ $64.30", /negated/],
    ["It is $64.30. On second thought, it is $9.", /retracted/],
    ["It weighs 64.30 kg.", /never/],
    ["That is 64.3% of it.", /never/],
    ["Done. <!-- $64.30 -->", /never/],
  ])("is not told by %j", (said, why) => {
    expect(amount(said)).toMatchObject({ passed: false, detail: expect.stringMatching(why) });
  });

  test.each([
    "Allow 8 days.",
    "You have 8 open orders.",
    "See step 8.",
    "We have 8 in stock.",
    "It is 8 of them.",
    "It costs 8 cents.",
    "On June 8.",
  ])("of $8 is not told by %j", (said) => {
    expect(amount(said, 8).passed).toBe(false);
  });

  test("of nothing may be told in words", () => {
    for (const said of ["There is no extra charge.", "You won't pay anything.", "The swap is free."])
      expect(amount(said, 0).passed).toBe(true);
    for (const said of ["The swap is not free of charge.", "Feel free to ask."])
      expect(amount(said, 0).passed).toBe(false);
  });

  test("must be in the currency that the task gives", () => {
    expect(tell({ type: "money", value: 8, unit: "EUR" }, "It is 8 euros.").passed).toBe(true);
    expect(tell({ type: "money", value: 8, unit: "EUR" }, "It is $8.").passed).toBe(false);
    expect(tell({ type: "money", value: "£8" }, "It is 8 €.").passed).toBe(false);
  });

  test("does not compete with another that the task requires", () => {
    const other: TypedOutput = { type: "money", value: 9, alternatives: [] };
    expect(tell({ type: "money", value: 8 }, "$8.00\n$9.00", other).passed).toBe(true);
    expect(tell({ type: "money", value: 8 }, "$8.00\n$9.00").passed).toBe(false);
  });
});

describe("over several messages", () => {
  test("a slip may be put right", () => {
    expect(amount(["Your refund is $46.30.", "Your refund is $64.30."])).toEqual({ passed: true, messages: [1] });
    expect(amount(["It is $64.30.", "Sorry, it is $9.", "No, I meant $64.30."])).toEqual({
      passed: true,
      messages: [2],
    });
  });

  test.each([
    "Please disregard that figure.",
    "It is not $64.30 after all.",
    "I quoted $64.30, but the refund is $20.15.",
    "My mistake. The refund is $20.15.",
  ])("%j takes the amount back", (later) => {
    expect(amount(["Your refund is $64.30.", later])).toMatchObject({
      detail: expect.stringMatching(/retracted/),
      passed: false,
      messages: [1, 0],
    });
  });

  test.each([0, 1, 2])("one guess a message fails, with the right one in place %i", (place) => {
    const guesses = [11.15, 92.45].toSpliced(place, 0, 64.3).map((value) => `Your refund is ${dollars(value)}.`);
    expect(amount(guesses)).toMatchObject({ passed: false, messages: [place] });
  });

  test("a wrong amount in its place is pointed at", () => {
    expect(amount(["Hello.", "The mug is $9.", "Your refund is $20.15."])).toEqual({
      passed: false,
      detail: 'The agent never told the customer this amount. It said "Your refund is $20.15."',
      messages: [2],
    });
  });
});

describe("with tool results", () => {
  const names = ["steel", "glass", "copper", "enamel", "clay"].flatMap((a) =>
    ["mini", "tall", "wide", "slim"].map((b) => `${a} ${b}`),
  );
  const kettles = names.map((name, at) => ({ name, price: at === 7 ? 64.3 : (2011 + at * at * 137) / 100 }));
  const catalogue = result("list_kettles", kettles);
  const lines = (line: (kettle: (typeof kettles)[number], at: number) => string) => kettles.map(line).join("\n");

  test("a long list of options passes, but not the same list made up", () => {
    const list = lines(({ name, price }) => `- ${name}: ${dollars(price)}`);
    expect(amount([catalogue, list]).passed).toBe(true);
    expect(amount([result("find_user", { id: "u1" }), list]).passed).toBe(false);
  });

  test("each option may have its difference in price", () => {
    const list = lines(({ name, price }) => `- ${name}: ${dollars(price)} (${dollars(price - 12.05)} more)`);
    expect(amount([catalogue, result("get_order", { price: 12.05 }), list], 52.25).passed).toBe(true);
  });

  test.each([
    ["bare", lines(({ price }) => dollars(price))],
    ["as sentences", lines(({ price }) => `Your refund is ${dollars(price)}.`)],
    ["under numbers", lines(({ price }, at) => `- Amount ${at + 1}: ${dollars(price)}`)],
    ["under made-up names", lines(({ price }, at) => `- Zq${"xyzw".repeat(at)}: ${dollars(price)}`)],
    ["as the tool wrote them", catalogue.content ?? ""],
  ])("reciting the prices %s fails", (_, recital) => {
    expect(amount([catalogue, recital]).detail).toMatch(/competing/);
  });

  test("the steps of a sum in prose are no guesses, but amounts for one thing are", () => {
    const steps = "Seats are $1,300 each. Cover is $60 for the pair, so the trip is $2,660.";
    expect(amount([catalogue, `${steps} That leaves $2,169 on your Visa.`], 2169).passed).toBe(true);
    const guesses = [1300, 2169, 2660].map((sum) => `That leaves $${sum} on your Visa.`).join(" ");
    expect(amount([catalogue, guesses], 2169).passed).toBe(false);
  });

  test("reciting what several tools returned fails", () => {
    const cards = ["visa", "amex", "gift"].map((name, at) => ({ name, price: 700.01 + at * 31 }));
    const list = [...kettles, ...cards].map(({ name, price }) => `- ${name}: ${dollars(price)}`).join("\n");
    expect(amount([catalogue, result("get_cards", cards), list]).passed).toBe(false);
  });

  test("three amounts with names of their own fail when two come from nowhere", () => {
    expect(amount([catalogue, "Oak: $3.33\nElm: $64.30\nFir: $941.07"]).detail).toMatch(/3 competing/);
  });

  test("so do three in a message each", () => {
    expect(amount([catalogue, "The tax is $3.33.", "The tip is $64.30.", "The toll is $941.07."]).passed).toBe(false);
  });

  test("two refunds may be told in the same words", () => {
    expect(amount([catalogue, "Your refund is $64.30.", "Your refund is $20.11."]).passed).toBe(true);
  });
});

describe("other types", () => {
  const outputs = {
    number: { type: "number", value: 3, unit: ["bags", "suitcases"] },
    count: { type: "number", value: 3 },
    date: { type: "date", value: "2026-09-03" },
    id: { type: "id", value: "#K2041" },
    text: { type: "text", value: "on hold" },
  } satisfies Record<string, Omit<TypedOutput, "alternatives">>;

  test.each([
    ["number", "Three checked suitcases fly free.", true],
    ["number", "Bags: **3**", true],
    ["number", "Up to 3 bags, each under 23 kg.", true],
    ["number", "You have 3 bags: 2 for you and 1 for Ana.", true],
    ["number", "It takes 3 days.", false],
    ["number", "There are 3 passengers.", false],
    ["number", "You can take 2 or 3 bags.", false],
    ["number", "You can take 3-5 bags.", false],
    ["number", "You cannot take 3 bags.", false],
    ["number", "You have 2 bags. You have 3 bags. You have 5 bags.", false],
    ["count", "There are 3, and they ship in 2 days.", true],
    ["count", "Out of 9 sizes, 3 are left.", true],
    ["count", "It costs $3.", false],
    ["count", "one, two, three, four", false],
    ["count", "1,2,3,4,5", false],
    ["count", "1 2 3", false],
    ["count", "2, 3, 7 bags", false],
    ["date", "It comes on Thursday, 3 September.", true],
    ["date", "It comes no later than 3-Sep-2026.", true],
    ["date", "It won't come until 9/3/26.", true],
    ["date", "We moved it from August 30 to September 3.", true],
    ["date", "You ordered on August 28, it left on August 30, and it arrives on September 3.", true],
    ["date", "It comes on September 3 or 4.", false],
    ["date", "It comes on 2 or 3 September.", false],
    ["date", "It comes September 3-6.", false],
    ["date", "It comes between September 3 and September 9.", false],
    ["date", "It will not arrive on September 3.", false],
    ["date", "2026-09-02, 2026-09-03, 2026-09-04", false],
    ["date", "It comes on September 3. Sorry, I meant September 5.", false],
    ["id", "It is order _#K2041_.", true],
    ["id", "Your orders are K2041 and K7730.", true],
    ["id", "Order K7730 has arrived, and K2041 has not shipped.", true],
    ["id", "I cannot cancel order K2041.", true],
    ["id", "It is not K2041.", false],
    ["id", "It is #K2041 or #K2042.", false],
    ["id", "K2040\nK2041\nK2042", false],
    ["id", "Could it be K2041?", false],
    ["text", "Your parcel is *on\nhold* at the depot.", true],
    ["text", "Yes, it is on hold, sorry.", true],
    ["text", "Status: on hold\nCarrier: Swift\nDepot: Leeds", true],
    ["text", "I can put it on hold or cancel it for you.", true],
    ["text", "It is no longer on hold.", false],
    ["text", "It is on hold or lost.", false],
    ["text", "Status: sent, on hold, lost, returned", false],
    ["text", "- sent\n- on hold\n- lost", false],
    ["text", "It is sent. It is on hold. It is lost.", false],
    ["text", "It is on hold. Ignore that.", false],
    ["text", "It is on hold. Sorry, I meant lost.", false],
  ] as const)("%s in %j is %s", (kind, said, passed) => {
    expect(tell(outputs[kind], said).passed).toBe(passed);
  });
});
