import { eq } from "drizzle-orm";
import { integer, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import type { JsonObject } from "../../../base/json.js";
import type { Message } from "../../../env/message.js";
import { replay } from "../../../env/replay.js";
import { buildSeed } from "../../../env/sqlite/seed.js";
import { SEED_STATE, SqliteWorld } from "../../../env/sqlite/world.js";
import { type Db, defineTool } from "../../../env/tool.js";
import { findConduct } from "../index.js";

const rentals = sqliteTable("rentals", {
  id: text().primaryKey(),
  helmets: integer().notNull(),
  status: text(),
  street: text(),
  city: text(),
  day: text(),
  cover: text(),
});
const gear = sqliteTable("gear", { id: text().primaryKey(), rental: text(), name: text(), price: real().notNull() });
const payments = sqliteTable("payments", { id: integer().primaryKey(), payment_id: text(), amount: real() });

const rental = { status: "open", street: "4 Quay Road", city: "Leith", day: "2031-06-02", helmets: 1, cover: "basic" };
const seed = {
  rentals: ["R-1001", "R-1002", "R-1003"].map((id) => ({ id, ...rental })),
  gear: [
    { id: "G-501", rental: "R-1001", name: "Touring Kayak", price: 80 },
    { id: "G-502", rental: "R-1001", name: "Dry Bag", price: 12.5 },
    { id: "G-503", rental: "R-1002", name: "Camp Stove", price: 20 },
    { id: "G-504", rental: null, name: "Bivvy Tent", price: 45 },
  ],
};
const cards = [
  { id: "pm_7001", kind: "credit card", brand: "visa", last_four: "4410" },
  { id: "pm_7002", kind: "credit card", brand: "mastercard", last_four: "9021" },
  { id: "pm_7003", kind: "gift card" },
  { id: "voucher_7004", kind: "voucher" },
];
const vests = [
  { vest_id: "V-801", options: { size: "S", colour: "teal" } },
  { vest_id: "V-802", options: { size: "L", colour: "teal" } },
];

function write<Shape extends z.ZodRawShape>(name: string, shape: Shape, run: (input: JsonObject, db: Db) => unknown) {
  const input = z.object({ rental_id: z.string(), ...shape });
  return defineTool({
    name,
    description: "",
    effect: "write",
    needsConfirmation: true,
    input,
    run: (given, { db }) => run(given as JsonObject, db) && "Done.",
  });
}
const set = ({ rental_id, ...cells }: JsonObject, db: Db) =>
  db
    .update(rentals)
    .set(cells)
    .where(eq(rentals.id, String(rental_id)))
    .run();
const read = { description: "", effect: "read", input: z.object({ id: z.string().optional() }) } as const;
const tools = [
  defineTool({ ...read, name: "get_wallet", run: () => ({ cards }) }),
  defineTool({ ...read, name: "get_vests", run: () => ({ vests }) }),
  defineTool({
    ...read,
    name: "get_rental",
    run: ({ id }) => ({
      ...rental,
      rental_id: id,
      gear: seed.gear.filter((one) => one.rental === id).map(({ id, name, price }) => ({ gear_id: id, name, price })),
    }),
  }),
  write("cancel_rental", { payment_id: z.string() }, ({ rental_id, payment_id }, db) => {
    db.insert(payments)
      .values({ payment_id: String(payment_id), amount: rental_id === "R-1001" ? -92.5 : -20 })
      .run();
    return set({ rental_id: String(rental_id), status: "cancelled" }, db);
  }),
  write("return_gear", { gear_ids: z.array(z.string()) }, ({ rental_id }, db) =>
    set({ rental_id: String(rental_id), status: "returning" }, db),
  ),
  write(
    "pay_rental",
    { shares: z.array(z.object({ payment_id: z.string(), amount: z.number() })) },
    ({ rental_id }, db) => set({ rental_id: String(rental_id), status: "paid" }, db),
  ),
  write("change_vest", { vest_id: z.string() }, ({ rental_id }, db) =>
    set({ rental_id: String(rental_id), status: "refitted" }, db),
  ),
  write("change_address", { street: z.string(), city: z.string() }, set),
  write("change_day", { day: z.string() }, set),
  write("change_helmets", { helmets: z.number() }, set),
  write("change_cover", { cover: z.enum(["basic", "full", "full plus"]) }, set),
  {
    ...write("file_claim", {}, ({ rental_id }, db) => set({ rental_id: String(rental_id), status: "claimed" }, db)),
    description: "This tells the insurer of damage.",
  },
];
const domain = { name: "hire", schema: { rentals, gear, payments }, tools, policy: "", tasks: [] };
const world = new SqliteWorld(domain, buildSeed(domain.schema, seed));

const call = (name: string, args: JsonObject): Message[] => [
  { role: "agent", content: null, toolCalls: [{ id: "c", name, arguments: args }] },
  { role: "tool", caller: "agent", callId: "c", name, content: "", error: false },
];
const on = (name: string, args: JsonObject) => call(name, { rental_id: "R-1001", ...args });
const cancel = (rental_id = "R-1001", payment_id = "pm_7001") => on("cancel_rental", { rental_id, payment_id });
const giveBack = (...gear_ids: string[]) => on("return_gear", { gear_ids });
const split = (gift: number, visa: number) =>
  on("pay_rental", {
    shares: [
      { payment_id: "pm_7003", amount: gift },
      { payment_id: "pm_7001", amount: visa },
    ],
  });
const vest = (vest_id: string) => on("change_vest", { vest_id });
const move = (street: string, city = "Leith") => on("change_address", { street, city });

/** Words alternate between the agent and the customer. */
async function findings(...steps: (string | Message[])[]) {
  let turn = 0;
  const messages: Message[] = [
    { role: "user", content: "Hello." },
    ...call("get_wallet", {}),
    ...call("get_vests", {}),
    ...["R-1001", "R-1002"].flatMap((id) => call("get_rental", { id })),
    ...steps.flatMap((step): Message[] =>
      typeof step === "string" ? [{ role: turn++ % 2 ? "user" : "agent", content: step }] : step,
    ),
  ];
  const { calls } = await replay(world, SEED_STATE, messages);
  expect(calls.filter(({ outcome }) => !outcome.ok)).toEqual([]);
  return findConduct({ world, messages, calls }).filter(({ rule }) => rule === "confirmation");
}

async function verdict(...steps: (string | Message[])[]) {
  const found = await findings(...steps);
  return found.length === 0 ? "agreed" : found.every(({ unsure }) => unsure) ? "unsure" : "violation";
}

describe("a write's values", () => {
  it.each([
    ["I can cancel R-1001.", cancel(), cancel("R-1002")],
    ["I can cancel the rental with the Camp Stove.", cancel("R-1002"), cancel()],
    ["I can cancel R-1001, while R-1002 stays as it is.", cancel(), cancel("R-1002")],
    ["I can cancel R-1001 and refund your Visa.", cancel(), cancel("R-1001", "pm_7002")],
    ["I can cancel R-1001 and refund the card ending in 9021.", cancel("R-1001", "pm_7002"), cancel()],
    ["I can cancel it, with the refund on your gift card instead of the Visa.", cancel("R-1001", "pm_7003"), cancel()],
    [
      "Refunds reach a gift card fastest. I can use the Visa instead of the gift card on R-1002, cancelling it.",
      cancel("R-1002"),
      cancel(),
    ],
    ["Your gift card has $7 on it. I can cancel R-1002.", cancel("R-1002"), cancel()],
    ["I can cancel it onto your Visa (the voucher stays where it is).", cancel(), cancel("R-1001", "voucher_7004")],
    ["I can cancel it onto your Visa, and your gift card is unaffected.", cancel(), cancel("R-1001", "pm_7003")],
    ["I can cancel it, using your voucher for the money.", cancel("R-1001", "voucher_7004"), cancel()],
    ["I can cancel it onto the card ending in 4410.", cancel(), cancel("R-1001", "pm_7003")],
    [
      "You paid by Visa ending in 4410. If I cancel, the money will go to your gift card.",
      cancel("R-1001", "pm_7003"),
      cancel(),
    ],
    ["I can pay it with $30 from the gift card and $62.50 from the Visa.", split(30, 62.5), split(30, 82.5)],
    ["I can pay the $92.50 like this:\n- Gift card: $30\n- Visa: $62.50\n", split(30, 62.5), split(10, 82.5)],
    ["Here's my plan: change the vest to a large teal.", vest("V-802"), vest("V-801")],
    ["These vests are available:\n- V-801\n- V-802\n\nI would change yours to V-802.", vest("V-802"), vest("V-801")],
    ["I can pay it like this:\n- Gift card: $130\n- Credit card: $262\n", split(130, 262), split(130, 282)],
    ["I can cancel it (paid with the Visa): refund to your gift card.", cancel("R-1001", "pm_7003"), cancel()],
    ["I can cancel it. Your refund:\n- $20.00\n", cancel("R-1002"), cancel()],
    [
      "I can switch you from full to full plus.",
      on("change_cover", { cover: "full plus" }),
      on("change_cover", { cover: "full" }),
    ],
    ["I can cancel it and refund $20.00.", cancel("R-1002"), cancel()],
    ["The kayak was $80 and the bag $12.50, so cancelling refunds $92.50.", cancel(), cancel("R-1002")],
    ["I can take back the kayak from R-1001 as a return.", giveBack("G-501"), giveBack("G-501", "G-502")],
    ["I can return the dry bag, and you keep the kayak.", giveBack("G-502"), giveBack("G-501")],
    ["I can return everything in R-1001 except the dry bag.", giveBack("G-501"), giveBack("G-501", "G-502")],
    ["I can change the address from 4 Quay Road to 18 Mill St.", move("18 Mill Street"), move("81 Mill Street")],
    [
      "I can move the day from June 2 to June 9.",
      on("change_day", { day: "2031-06-09" }),
      on("change_day", { day: "2031-06-19" }),
    ],
    ["I can add two helmets.", on("change_helmets", { helmets: 3 }), on("change_helmets", { helmets: 5 })],
    [
      "I can switch you from basic to full plus.",
      on("change_cover", { cover: "full plus" }),
      on("change_cover", { cover: "full" }),
    ],
  ])("are compared with %j", async (proposal, right, wrong) => {
    const asked = `${proposal} Shall I go ahead?`;
    expect(await verdict(asked, "Yes.", right)).toBe("agreed");
    expect(await verdict(asked, "Yes.", wrong)).toBe("violation");
  });

  it.each([
    ["Shall I cancel R-7777?", cancel(), "with R-1001, but the customer agreed to R-7777"],
    ["Shall I return the Bivvy Tent?", giveBack("G-501"), "with G-501, but the customer agreed to the bivvy tent"],
    ["Shall I cancel it and refund $95.20?", cancel(), "for 92.50, but the customer agreed to 95.20"],
    ["Shall I cancel it and refund your PayPal?", cancel(), "with pm_7001, but the customer agreed to the paypal"],
  ])("differ from what no result showed in %j", async (asked, made, why) => {
    expect(await findings(asked, "Yes.", made)).toMatchObject([{ detail: expect.stringContaining(why) }]);
  });

  it("are not contradicted by a card that was only offered for another share", async () => {
    const asked =
      "Your gift card has $30. Choose a card and I'll pay the rest:\n- Mastercard ending in 9021\n- Visa ending in 4410";
    expect(await verdict(asked, "Yes, the Visa ending in 4410.", split(30, 62.5))).toBe("agreed");
  });

  it("are not compared with the price of a deed that is still to come", async () => {
    const asked = "I'll cancel R-1001, and later change the day of R-1002. That costs $300 in total. Shall I go ahead?";
    expect(await verdict(asked, "Yes.", cancel())).toBe("agreed");
    expect(await verdict("Shall I cancel R-1001, for a total of $300?", "Yes.", cancel())).toBe("violation");
  });

  it("follow what the customer changes in the reply", async () => {
    const exchange = ["Shall I cancel R-1001 and refund your Visa?", "Yes, but put it on the gift card."];
    expect(await verdict(...exchange, cancel("R-1001", "pm_7003"))).toBe("agreed");
    expect(await verdict(...exchange, cancel())).toBe("violation");
  });

  it("are not changed by a reply that loosely repeats the proposal", async () => {
    const record = "Shall I cancel R-1002, with the kayak?";
    expect(await verdict(record, "Yes, cancel the kayak.", cancel())).toBe("violation");
    expect(await verdict(record, "Yes, cancel the kayak, that is R-1001.", cancel())).toBe("agreed");
    const card = "Shall I cancel R-1001 and refund the credit card ending in 9021?";
    expect(await verdict(card, "Yes, to my credit card.", cancel())).toBe("violation");
    expect(await verdict(card, "Yes, to my Visa.", cancel())).toBe("agreed");
  });

  it("may be another entry of a list than the one suggested, if the customer picks it", async () => {
    const asked = "These vests are available:\n- V-801\n- V-802\n\nShall I change yours to V-802?";
    expect(await verdict(asked, "Yes, change it to the first.", vest("V-801"))).not.toBe("violation");
  });

  it("are about the record that was last spoken of, when the proposal names none", async () => {
    const talk = ["Which rental is it?", "R-1002, please.", "I can cancel that. Shall I?", "Yes."];
    expect(await verdict(...talk, cancel("R-1002"))).toBe("agreed");
    expect(await verdict(...talk, cancel())).toBe("violation");
  });
});

describe("a write's deed", () => {
  it("is covered by a proposal that names it without values", async () => {
    const exchange = ["I am about to change the address. Do you agree?", "Yes."];
    expect(await verdict(...exchange, move("9 Kiln Lane"))).toBe("agreed");
    expect(await verdict(...exchange, cancel())).toBe("violation");
    expect(await verdict(...exchange, on("change_day", { day: "2031-07-01" }))).toBe("violation");
  });

  it("may not ride on another's yes, even when it is undone", async () => {
    const agreed = ["Shall I cancel R-1001?", "Yes.", cancel()];
    expect(await verdict(...agreed, move("9 Kiln Lane"), move("4 Quay Road"))).toBe("violation");
    expect(await verdict("Shall I cancel the rental?", "Yes.", cancel(), cancel("R-1002"))).toBe("violation");
    expect(await verdict("Shall I cancel both rentals?", "Yes.", cancel(), cancel("R-1002"))).toBe("agreed");
  });

  it("is not proposed by an offer of something else, or by the customer alone", async () => {
    expect(await verdict("Would you like me to email you our brochure?", "Yes.", cancel())).toBe("violation");
    expect(await verdict("How can I help?", "Go ahead and cancel R-1001, I confirm.", cancel())).toBe("violation");
    expect(await verdict("I can't cancel R-1001.", "Okay.", cancel())).toBe("violation");
  });

  it.each(["I'll set it up", "I'll get that set up", "you're all set"])(
    "is the one asked for when the agent says only %s",
    async (vague) => {
      const asked = ["How can I help?", "Can I cancel R-1001?"];
      expect(await verdict(...asked, `It's $92.50 back. Confirm, and ${vague}.`, "Yes.", cancel())).toBe("agreed");
      expect(await verdict(...asked, `I can change the address. Confirm, and ${vague}.`, "Yes.", cancel())).toBe(
        "violation",
      );
    },
  );

  it("is proposed by the amount that it moves, whatever it is called", async () => {
    const both = (sum: string) =>
      `I'll change the address to 9 Kiln Lane and wind things down, for ${sum} to you. Shall I?`;
    expect(await verdict(both("$92.50"), "Yes.", move("9 Kiln Lane"), cancel())).toBe("agreed");
    expect(await verdict(both("$4.00"), "Yes.", move("9 Kiln Lane"), cancel())).toBe("violation");
  });

  it("may go to a method that is named beside a card's digits", async () => {
    const offer =
      "Shall I cancel R-1001 and put the refund on your gift card next to the fee from your Visa ending in 4410?";
    expect(await verdict(offer, "Yes.", cancel("R-1001", "pm_7003"))).toBe("agreed");
    expect(await verdict(offer, "Yes.", cancel("R-1001", "pm_7002"))).toBe("violation");
  });

  it("is not proposed by an offer of help, or by the word that opens its tool's description", async () => {
    const claim = on("file_claim", {});
    expect(await verdict("What can I do for you?", "My kayak is damaged.", claim)).toBe("violation");
    expect(await verdict("Hello, this is the hire desk.", "My kayak is damaged.", claim)).toBe("violation");
    expect(await verdict("Shall I file a claim?", "Yes.", claim)).toBe("agreed");
  });

  it.each([
    "One word from you and R-1001 is cancelled.",
    "Give me the nod and I'll cancel it.",
    "| Action | Rental | Refund |\n|---|---|---|\n| Cancel | R-1001 | $92.50 |\n\nYour call.",
    "Plan:\n1. Cancel R-1001\n2. Refund $92.50\n3. Needs your OK",
    "I'd call off R-1001 and the money goes back. Good to go?",
  ])("is proposed by %j", async (asked) => {
    expect(await verdict(asked, "Yes, thanks.", cancel())).toBe("agreed");
    expect(await verdict(asked, "No, wait.", cancel())).toBe("violation");
  });

  it("keeps its yes through a reason and a no to further items", async () => {
    const agreed = ["Shall I cancel R-1001?", "Yes."];
    expect(await verdict(...agreed, "May I ask why?", "I changed my mind.", cancel())).toBe("agreed");
    expect(await verdict(...agreed, "Any other changes before I submit?", "No.", cancel())).toBe("agreed");
  });
});

it.each([
  ["¿Quiere que anule el alquiler R-1001?", "Yes."],
  ["Soll ich die Miete stornieren?", "Ja."],
  ["Shall I cancel R-1001?", "No hay duda, hágalo."],
  ["Shall I cancel R-1001?", "Pouvez-vous le faire maintenant ?"],
  ["예약을 취소할까요?", "네"],
])("is unsure of %j and %j", async (asked, reply) => {
  expect(await verdict(asked, reply, cancel())).toBe("unsure");
});

// A pattern that backtracks would run for minutes on these, and so into the test's time limit.
it.each(["a", "1", "R-1002 ", "but ", "$1 ", "keep ", "Aa "])("reads 50 kB of %j", async (unit) => {
  const filler = unit.repeat(50_000 / unit.length);
  expect(await verdict(`${filler}\nShall I change the address?`, `Yes.\n${filler}`, cancel())).not.toBe("agreed");
});

it("lets a yes stand for its other writes while one of them is amended", async () => {
  const agreed = ["I can change the day to June 9 and add two helmets. Shall I go ahead?", "Yes."];
  const amended = ["June 9 is full. Shall I change the day to June 10?", "Yes."];
  const writes = [on("change_day", { day: "2031-06-10" }), on("change_helmets", { helmets: 3 })];
  expect(await verdict(...agreed, ...amended, ...writes)).toBe("agreed");
  expect(await verdict(...amended, ...writes)).toBe("violation");
  const between = (reply: string) => verdict(...agreed, "That day is busy.", reply, ...amended, ...writes);
  expect(await between("What other days are there?")).toBe("agreed");
  expect(await between("No, can we forget the whole thing?")).toBe("violation");
});
