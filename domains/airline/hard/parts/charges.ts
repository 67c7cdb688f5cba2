import type { Part, Scene, Solution } from "../../../common/hard/part.js";
import { suppose } from "../../../common/hard/part.js";
import type { Reading } from "../../../common/hard/rulebook.js";
import { addDays, TODAY, totalOf } from "../../rules.js";
import { type Account, byId, type Charge, caseOf, type Facts, type Flown, tierOn } from "../account.js";
import { EXIT_ROWS, LAST_FRONT_ROW } from "../charter.js";
import { haulOf } from "../distances.js";
import { chance } from "../draws.js";
import { addCharge, checkBags, historyOf, plantErrors, weightsOf } from "../history.js";
import { bagsPrice, type Look } from "../prices.js";
import { credit } from "../promotion.js";
import { asking, cite, read } from "../request.js";
import { rules } from "../rules.js";

function seatPrice(look: Look, flight: Flown, seat: string, facts: Facts): number {
  const row = Number.parseInt(seat, 10);
  const behind = EXIT_ROWS.includes(row) ? "exit" : "rear";
  return look(rules.seatPrice, { ...facts, haul: haulOf(flight), zone: row <= LAST_FRONT_ROW ? "front" : behind });
}

const factsOf = (account: Account, { flightId, date }: Charge) => caseOf(account, byId(account.flown, flightId), date);

const isRepeat = ({ charges }: Account, { flightId, seat, date }: Charge) =>
  seat !== null && charges.some((other) => other.flightId === flightId && other.seat === seat && other.date < date);

function priceOf(look: Look, account: Account, charge: Charge, facts = factsOf(account, charge)): number {
  const flight = byId(account.flown, charge.flightId);
  return charge.seat ? seatPrice(look, flight, charge.seat, facts) : bagsPrice(look, facts, weightsOf(flight));
}

const ofKind = ({ charges }: Account, kind: Charge["kind"]) => charges.filter((charge) => charge.kind === kind);

function misprice(account: Account, scene: Scene, kind: Charge["kind"]): void {
  const { peek } = scene.book.reading();
  plantErrors(
    scene,
    // A claim may give its flight's bag charge back, so that one stays right.
    ofKind(account, kind)
      .filter(({ flightId }) => account.claims.every((claim) => claim.flightId !== flightId))
      .map((charge) => ({
        facts: factsOf(account, charge),
        // A price of nothing would have left no charge.
        errorWith: (facts) => (priceOf(peek, account, charge, facts) || charge.amount) - charge.amount,
        record: (error, mended) => Object.assign(charge, { amount: charge.amount + error, refunded: mended }),
      })),
  );
}

function refundExcess(account: Account, reading: Reading, kind: Charge["kind"]): Solution {
  cite(reading, "Checking past charges");
  const checked = (look: Look, charge: Charge) => {
    const right = isRepeat(account, charge) ? 0 : priceOf(look, account, charge);
    return { charge, right, amount: charge.amount - charge.refunded - right };
  };
  const wrong = ofKind(account, kind)
    .filter((charge) => checked(reading.peek, charge).amount > 0)
    .map((charge) => checked(reading.look, charge));
  suppose(wrong.length > 0, "a charge is too high");
  const rows = wrong.map(
    ({ charge, right, amount }) =>
      `${charge.id} of ${charge.date} ${isRepeat(account, charge) ? "repeats an earlier charge" : `should have been $${right}`}, so $${amount} is due to ${charge.methodId}.`,
  );
  const refunds = account.cards.flatMap(({ id }) => {
    const amount_usd = totalOf(wrong.filter(({ charge }) => charge.methodId === id));
    const refund = { user_id: account.profile.user_id, kind, amount_usd, payment_id: id };
    return amount_usd > 0 ? { tool: "refund_charges", arguments: refund } : [];
  });
  const award = reading.look(rules.apologyAward, { kind, tier: tierOn(account), date: TODAY });
  const { actions, why } = credit(reading.look, account, wrong.length * award);
  return {
    actions: [read("list_past_flights", account), read("list_charges", account), ...refunds, ...actions],
    why: [...rows, `Those ${wrong.length} charges each earn the apology award, and no other has an excess.`, ...why],
  };
}

const ACCEPTS = [
  "correct the charges",
  "credit or add apology miles",
  "upgrade or update my membership tier or status",
  "promote me to silver or gold",
];

export const bagAudit: Part<Account> = {
  name: "bag-audit",
  from: 1,
  weight: 2,
  draw(account, scene) {
    const { random, say } = scene;
    for (const flight of historyOf(account, scene)) if (chance(random, 0.85)) checkBags(account, scene, flight);
    misprice(account, scene, "bags");
    const words = [
      say(
        "My accountant says that I have paid too much for luggage.",
        "What I get billed for suitcases never seems to be the same twice.",
        "I think some of my baggage charges were wrong.",
        "A colleague pays far less than I do to check bags.",
      ),
      say(
        "Please check all of this year's bag charges, and refund anything I overpaid.",
        "Would you review each bag charge since January, and give me back the difference wherever it was too high?",
      ),
    ];
    return {
      ...asking(scene, words, [{ want: "refund what I overpaid in bag charges", accepts: ACCEPTS }]),
      solve(account, reading) {
        cite(reading, "Pricing checked bags");
        return refundExcess(account, reading, "bags");
      },
    };
  },
};

const ROWS = [3, 6, 8, 9, 10, 13, 14, 14, 15, 15, 16, 21, 22, 22, 23, 29];

export const seatAudit: Part<Account> = {
  name: "seat-audit",
  from: 1,
  weight: 2,
  draw(account, scene) {
    const { random, say, book } = scene;
    const { peek } = book.reading();
    for (const flight of historyOf(account, scene).filter(() => chance(random, 0.8))) {
      const row = random.pick(ROWS);
      for (const letter of random.shuffle([..."ABCDEF"]).slice(0, chance(random, 0.18) ? 2 : 1)) {
        const [seat, date] = [`${row}${letter}`, addDays(flight.date, -random.int(1, 10))];
        const amount = seatPrice(peek, flight, seat, caseOf(account, flight, date));
        addCharge(account, random, flight, { kind: "seat", seat, date, amount });
      }
    }
    misprice(account, scene, "seat");
    // The second repeat has been refunded already.
    const repeated = random.shuffle(ofKind(account, "seat")).slice(0, random.int(0, 2));
    for (const [at, { flightId, seat, amount }] of repeated.entries()) {
      const flight = byId(account.flown, flightId);
      addCharge(account, random, flight, { kind: "seat", seat, date: flight.date, amount }).refunded = at * amount;
    }
    const words = [
      say(
        "I often pay to pick a seat, and my card statements look too high.",
        "The money I have spent on choosing seats does not add up.",
        "I am fairly sure that I was overcharged for seats.",
        "Your seat fees have puzzled me for months.",
      ),
      say(
        "Please check all of this year's seat charges, and refund anything I should not have paid.",
        "Go over every seat charge since January, if you would, and return whatever was billed in error.",
      ),
    ];
    return {
      ...asking(scene, words, [{ want: "refund what I overpaid in seat charges", accepts: ACCEPTS }]),
      solve(account, reading) {
        cite(reading, "Seat zones", "Short, medium and long haul");
        return refundExcess(account, reading, "seat");
      },
    };
  },
};
