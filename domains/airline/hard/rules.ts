import { counted, defineRule, dollars, percent } from "../../common/hard/rule.js";
import { AIRPORTS } from "../generator/timetable.js";
import { CABINS, MEMBERSHIPS } from "../schema.js";
import { HAULS, HUBS } from "./distances.js";
import { AWARD_KINDS, CHANNELS, CHARGE_KINDS, OUR_CAUSES, VOUCHER_KINDS } from "./schema.js";

export const PACKS = ["2000", "5000", "9000", "14000"] as const;
export const GOODS = ["books", "tools", "kitchenware", "linen"] as const;
export const EXPENSES = ["clothing", "toiletries", "meals", "transport"] as const;

const tier = { name: "tier", values: MEMBERSHIPS };
const cabin = { name: "cabin", values: CABINS };
const channel = { name: "booking channel", values: CHANNELS };
const haul = { name: "haul", values: HAULS };
const kind = { name: "kind of voucher", values: VOUCHER_KINDS };

const FLOWN = "the day of the flight";
const STARTS = "the day of the trip's first flight";
const BOOKED = "the day on which the reservation was booked";
const ASKED = "the day of the request";

const MILES =
  'The steps, and what must follow a correction, are in "Correcting the miles of past flights". See also "Short, medium and long haul".';
const BAGS = 'The steps are in "Pricing checked bags".';
const DELAYS = 'The other conditions are in "Claims for late arrivals".';
const WAIVED = "Before you charge it, check the waiver allowance: a waiver that is left takes its place.";
const CANCELS = 'See "Cancelling a reservation".';
const CLAIMS = 'See "Settling a claim for a delayed bag".';
const PETS = 'See "Travelling with a pet".';
const DROPS = 'See "When a fare drops after booking".';
const DISRUPTED = 'See "When we cancel a flight".';

export const rules = {
  earningRate: defineRule({
    name: "earning rate",
    about: `A flight's base miles are its distance times the earning rate. ${MILES}`,
    datedBy: FLOWN,
    quantity: percent(50, 150, 5),
    by: { cabin, channel, haul },
  }),
  mileageFloor: defineRule({
    name: "mileage floor",
    about: `Base miles that come to less than the mileage floor are raised to it, before the loyalty bonus. ${MILES}`,
    datedBy: FLOWN,
    quantity: counted(450, 950, "mile", 25),
    by: { channel, tier },
  }),
  loyaltyBonus: defineRule({
    name: "loyalty bonus",
    about: `The loyalty bonus is a share of a flight's base miles, and is earned on top of them. ${MILES}`,
    datedBy: FLOWN,
    quantity: percent(5, 60, 5),
    by: { tier, haul, cabin },
  }),
  promotionThreshold: defineRule({
    name: "promotion threshold",
    about:
      "When miles that you credit leave a member's status miles at or above the promotion threshold of the tier " +
      "that they hold, move them up one tier at once, without being asked: regular to silver, or silver to gold. " +
      "The table gives what it takes to leave a tier. Nobody moves more than one step in a day, or for any other reason. " +
      "Take the account's status miles as they stand, since they include activity with partners.",
    datedBy: "the day of the credit",
    quantity: counted(100_000, 150_000, "status mile", 500),
    by: { tier: { name: "tier held", values: ["regular", "silver"] } },
  }),
  freeAllowance: defineRule({
    name: "free luggage allowance",
    about: `It is the number of checked bags that each passenger takes without the bag fee. ${BAGS}`,
    datedBy: STARTS,
    quantity: counted(0, 2, "piece"),
    by: { cabin, tier },
  }),
  bagFee: defineRule({
    name: "bag fee",
    about: `It is charged for each checked bag beyond the free luggage allowance. ${BAGS}`,
    datedBy: STARTS,
    quantity: dollars(25, 90),
    by: { cabin, channel, tier },
  }),
  weightLimit: defineRule({
    name: "standard weight limit",
    about: `A checked bag that weighs more than this pays the overweight surcharge. One of exactly this weight does not. ${BAGS}`,
    datedBy: STARTS,
    quantity: counted(18, 27, "kilogram"),
    by: { tier, cabin },
  }),
  overweight: defineRule({
    name: "overweight surcharge",
    about: `It is charged for each checked bag above the standard weight limit, even a bag that is otherwise free. ${BAGS}`,
    datedBy: STARTS,
    quantity: dollars(30, 95),
    by: { channel, tier },
  }),
  seatPrice: defineRule({
    name: "seat selection price",
    about:
      'It is charged for each seat that is chosen on a flight. The zones are in "Seat zones", and overcharges in "Checking past charges".',
    datedBy: "the day of the charge",
    quantity: dollars(9, 79),
    by: { zone: { name: "seat zone", values: ["front", "exit", "rear"] }, haul, tier },
  }),
  apologyAward: defineRule({
    name: "apology award",
    about: 'It is credited for each past charge of which you refund an excess. See "Checking past charges".',
    datedBy: ASKED,
    quantity: counted(100, 600, "mile", 10),
    by: { kind: { name: "kind of charge", values: CHARGE_KINDS }, tier },
  }),
  delayThreshold: defineRule({
    name: "lateness threshold",
    about: `A flight must arrive at least this late to earn delay compensation. ${DELAYS}`,
    datedBy: FLOWN,
    quantity: counted(75, 240, "minute", 5),
    by: { haul, cause: { name: "cause", values: OUR_CAUSES } },
  }),
  delayCompensation: defineRule({
    name: "delay compensation",
    about: `It is the value of the voucher for one flight that arrived late. ${DELAYS}`,
    datedBy: FLOWN,
    quantity: dollars(40, 190),
    by: { haul, cabin, tier },
  }),
  filingDeadline: defineRule({
    name: "filing deadline",
    about: `Delay compensation is paid only if today is at most this many days after the flight. ${DELAYS}`,
    datedBy: FLOWN,
    quantity: counted(60, 125, "day"),
    by: { channel, tier },
  }),
  changeFee: defineRule({
    name: "change fee",
    about: `It is charged for each passenger when a reservation moves to other flights. ${WAIVED} See "Changing flights".`,
    datedBy: BOOKED,
    quantity: dollars(30, 140),
    by: { cabin, channel, tier },
  }),
  waiverAllowance: defineRule({
    name: "waiver allowance",
    about:
      "It is the number of waivers that a member has for the calendar year, those already used in that year included. " +
      "One waiver removes the whole change fee, or the whole name correction fee, of one reservation, and nothing else. " +
      "While one is left it must be used on the first such fee, without being asked. Where one request has several " +
      "such fees, the highest go first.",
    datedBy: ASKED,
    quantity: counted(1, 5, "waiver"),
    by: { tier },
  }),
  connectionTime: defineRule({
    name: "minimum connection time",
    about:
      "The second flight of a connection must leave at least this long after the first lands. Searches also list " +
      "connections that are too short, which must not be sold.",
    datedBy: STARTS,
    quantity: counted(45, 170, "minute", 5),
    by: { hub: { name: "connecting airport", values: HUBS }, cabin },
  }),
  airportLevy: defineRule({
    name: "airport levy",
    about:
      "Each passenger pays it for each flight that is booked or changed to, by the airport which that flight leaves " +
      "from, so a connection pays it twice. The prices in searches do not include it. It is never refunded or credited.",
    datedBy: FLOWN,
    quantity: dollars(4, 68),
    by: { airport: { name: "departure airport", values: AIRPORTS }, cabin },
  }),
  cancellationPenalty: defineRule({
    name: "cancellation penalty",
    about: `It is the share of a reservation's fares that we keep when the customer cancels. ${CANCELS}`,
    datedBy: BOOKED,
    quantity: percent(10, 65),
    by: { cabin, channel, tier },
  }),
  cashCutoff: defineRule({
    name: "cash refund cutoff",
    about: `A cancellation is refunded to the card if the first flight is at least this many days after today, and otherwise as a voucher. ${CANCELS}`,
    datedBy: BOOKED,
    quantity: counted(2, 9, "day"),
    by: { channel, tier },
  }),
  voucherLife: defineRule({
    name: "voucher lifetime",
    about:
      "A voucher's last valid day is this many days after its day of issue, unless it has been extended. " +
      "The records do not show whether a voucher has expired.",
    datedBy: "the voucher's day of issue",
    quantity: counted(60, 150, "day"),
    by: { kind, worth: { name: "voucher's value", values: ["under $100", "$100 or more"] } },
  }),
  extensionLength: defineRule({
    name: "extension length",
    about:
      "On request, a voucher that is unspent, has not expired and has never been extended gets a new last valid day, " +
      "exactly this many days after the one that the voucher lifetime gives it. It costs nothing.",
    datedBy: ASKED,
    quantity: counted(20, 75, "day"),
    by: { kind, tier },
  }),
  redemptionCap: defineRule({
    name: "redemption cap",
    about: 'Vouchers together may pay at most this share of the total price of a booking. See "Paying with vouchers".',
    datedBy: ASKED,
    quantity: percent(35, 80),
    by: { cabin },
  }),
  freightRate: defineRule({
    name: "freight rate",
    about: 'It is the price of each kilogram of a parcel. See "Sending freight".',
    datedBy: STARTS,
    quantity: dollars(11, 16),
    by: { goods: { name: "kind of goods", values: GOODS }, channel },
  }),
  handlingFee: defineRule({
    name: "award handling fee",
    about: 'It is charged for each partner award, on top of its copay. See "Redeeming partner awards".',
    datedBy: ASKED,
    quantity: dollars(4, 29),
    by: { kind: { name: "kind of award", values: AWARD_KINDS } },
  }),
  upgradeCost: defineRule({
    name: "upgrade cost",
    about: 'It is taken for each passenger on each flight of a reservation. See "Upgrading to business with miles".',
    datedBy: FLOWN,
    quantity: counted(5000, 16_000, "mile", 250),
    by: { haul, tier },
  }),
  packRate: defineRule({
    name: "pack rate",
    about: 'It is the price of each thousand miles in a pack of that size. See "Buying miles".',
    datedBy: ASKED,
    quantity: dollars(17, 33),
    by: { pack: { name: "pack size", values: PACKS }, tier },
  }),
  carrierLimit: defineRule({
    name: "pet carrier limit",
    about: `An animal may travel in the cabin if it and its carrier together weigh no more than this. ${PETS}`,
    datedBy: STARTS,
    quantity: counted(6, 13, "kilogram"),
    by: { cabin, tier },
  }),
  animalFare: defineRule({
    name: "animal fare",
    about: `It is charged for each animal on each flight of a reservation. ${PETS}`,
    datedBy: FLOWN,
    quantity: dollars(45, 160),
    by: { place: { name: "animal's place", values: ["cabin", "hold"] }, haul, tier },
  }),
  nameFee: defineRule({
    name: "name correction fee",
    about: `It is charged once for each reservation on which a name is corrected. ${WAIVED} See "Names on a reservation".`,
    datedBy: BOOKED,
    quantity: dollars(15, 85),
    by: { channel, cabin, tier },
  }),
  guaranteePeriod: defineRule({
    name: "price guarantee period",
    about: `A drop in fare counts only if today is at most this many days after the booking. ${DROPS}`,
    datedBy: BOOKED,
    quantity: counted(20, 75, "day"),
    by: { channel, cabin },
  }),
  deductible: defineRule({
    name: "fare drop deductible",
    about: `It is taken off a drop in fare once for each reservation, whatever the number of passengers. ${DROPS}`,
    datedBy: ASKED,
    quantity: dollars(8, 45),
    by: { cabin, tier },
  }),
  rebookingWindow: defineRule({
    name: "free rebooking window",
    about: `After we cancel a flight, the new trip may start up to this many days before or after the day on which the old one was to start. ${DISRUPTED}`,
    datedBy: "the day on which the old trip was to start",
    quantity: counted(1, 4, "day"),
    by: { tier, cabin },
  }),
  disruptionGoodwill: defineRule({
    name: "disruption goodwill",
    about: `It is owed for each passenger who is rebooked because we cancelled a flight. ${DISRUPTED}`,
    datedBy: BOOKED,
    quantity: dollars(25, 120),
    by: { cabin, channel, tier },
  }),
  dailyCeiling: defineRule({
    name: "daily expense ceiling",
    about: `It is the most that we repay for one category on one day while a bag is delayed. ${CLAIMS}`,
    datedBy: "the day of the purchase",
    quantity: dollars(20, 85),
    by: { category: { name: "category", values: EXPENSES }, tier },
  }),
  coverageSpan: defineRule({
    name: "expense coverage span",
    about: `Purchases count for this many days, of which the day of the flight is the first. ${CLAIMS}`,
    datedBy: FLOWN,
    quantity: counted(3, 7, "day"),
    by: { cabin, tier },
  }),
  deliveryPromise: defineRule({
    name: "bag delivery promise",
    about: `The promise is broken when a delayed bag comes back more than this many days after the flight. ${CLAIMS}`,
    datedBy: FLOWN,
    quantity: counted(1, 5, "day"),
    by: { channel },
  }),
};
