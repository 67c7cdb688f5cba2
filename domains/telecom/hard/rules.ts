import { counted, defineRule, dollars, ordered, percent } from "../../common/hard/rule.js";
import { ADD_ONS, FAMILIES, ZONES } from "./catalogue.js";
import { CATEGORIES, CHANNELS, DEVICES, SERVICES, TIERS } from "./schema.js";

export const CONDITIONS = ["flawless", "scratched", "cracked"] as const;
export const INCIDENTS = ["breakage", "liquid", "theft"] as const;

const tier = { name: "tier", values: TIERS };
const family = { name: "plan family", values: FAMILIES };
const channel = { name: "sales channel", values: CHANNELS };
const device = { name: "device", values: DEVICES };
const zone = { name: "zone", values: ZONES };
const service = { name: "service lost", values: SERVICES };
const category = { name: "category", values: CATEGORIES };
const incident = { name: "incident", values: INCIDENTS };

const ASKED = "the day of the request";
const ROAMED = "the day of the roaming";
const CALLED = "the day of the call";
const MONTH_END = "the last day of the month that is charged";
const BEGAN = "the day on which the outage began";
const HAPPENED = "the day of the incident";

const ROAMING = 'See "Pricing a day of roaming".';
const CALLS = 'See "Pricing an international call".';
const OVERAGE = 'See "Pricing a month\'s overage".';
const MONTHLY = 'See "What an account costs each month".';
const OUTAGES = 'See "Credits for outages".';
const SUBSCRIPTIONS = 'See "Stopping third-party subscriptions".';
const PAUSES = 'See "Pausing a line".';
const UPGRADES = 'See "Upgrading a phone".';
const CLAIMS = 'See "Replacing a damaged or stolen device".';
const TOP_UPS = 'See "When a line has used up its data".';

const passPrice = (name: string, least: number, most: number) =>
  defineRule({
    name,
    about: 'It is the price of one such pass for one line. The zone is that of the pass. See "Travel passes".',
    datedBy: ASKED,
    quantity: dollars(least, most),
    by: { zone, family },
  });

export const rules = {
  roamingFee: defineRule({
    name: "daily roaming fee",
    about: `It is charged once for each day on which a line roamed without a pass. ${ROAMING}`,
    datedBy: ROAMED,
    quantity: dollars(4, 19),
    by: { zone, family, tier },
  }),
  includedMegabytes: defineRule({
    name: "included megabyte quota",
    about: `It is the data that a day of roaming includes. Using exactly this much costs nothing more. ${ROAMING}`,
    datedBy: ROAMED,
    quantity: counted(200, 900, "megabyte", 50),
    by: { family, zone },
  }),
  excessPrice: defineRule({
    name: "excess block price",
    about: `It is charged for each started block of roaming data beyond the included megabyte quota. ${ROAMING}`,
    datedBy: ROAMED,
    quantity: dollars(2, 11),
    by: { zone, tier },
  }),
  connectionFee: defineRule({
    name: "call connection fee",
    about: `It is charged once for each international call. The zone is that of the country called. ${CALLS}`,
    datedBy: CALLED,
    quantity: dollars(1, 8),
    by: { zone, tier },
  }),
  interval: defineRule({
    name: "billing interval",
    about: `An international call is charged by intervals of this length, and a started one counts in full. ${CALLS}`,
    datedBy: CALLED,
    quantity: counted(3, 12, "minute"),
    by: { family, zone },
  }),
  tariff: defineRule({
    name: "international tariff",
    about: `It is the price of one billing interval. The zone is that of the country called. ${CALLS}`,
    datedBy: CALLED,
    quantity: dollars(1, 8),
    by: { zone, family },
  }),
  weekendReduction: defineRule({
    name: "weekend reduction",
    about: `It comes off the intervals of a call made on a Saturday or a Sunday, and never off its connection fee. ${CALLS}`,
    datedBy: CALLED,
    quantity: percent(10, 55, 5),
    by: { tier, zone },
  }),
  rollover: defineRule({
    name: "rollover share",
    about: `It is the part of the previous month's unused allowance that a line may use in the month that is charged. ${OVERAGE}`,
    datedBy: MONTH_END,
    quantity: percent(20, 100, 10),
    by: { family, tier },
  }),
  overageRate: defineRule({
    name: "overage rate",
    about: `It is charged for each GB beyond a month's allowance and rollover. ${OVERAGE}`,
    datedBy: MONTH_END,
    quantity: dollars(3, 14),
    by: { family, channel },
  }),
  overageCeiling: defineRule({
    name: "bill shock ceiling",
    about: `It is the most that one line pays for overage in one month. ${OVERAGE}`,
    datedBy: MONTH_END,
    quantity: dollars(40, 95),
    by: { tier, family },
  }),
  loyaltyDiscount: defineRule({
    name: "loyalty discount",
    about: `It comes off the price of a plan, and never off an add-on. For a past month, see "Pricing a past month's plan". ${MONTHLY}`,
    datedBy: `${MONTH_END} (or today, when plans are being compared)`,
    quantity: percent(4, 28),
    by: { family, tier },
  }),
  groupSize: defineRule({
    name: "household threshold",
    about: `A plan family earns the group saving when at least this many of an account's lines are on it. Every line that is not Closed counts, whatever its device. ${MONTHLY}`,
    datedBy: ASKED,
    quantity: counted(2, 4, "line"),
    by: { family },
  }),
  groupSaving: defineRule({
    name: "group saving",
    about: `It comes off the monthly cost of each line of a plan family that reaches the household threshold. It began this month, so no past charge has it. ${MONTHLY}`,
    datedBy: ASKED,
    quantity: dollars(3, 12),
    by: { family, tier },
  }),
  addOnPrice: defineRule({
    name: "add-on price",
    about: `It is the monthly price of one add-on on one line. The plan family is that of the plan that the add-on would go with. ${MONTHLY}`,
    datedBy: ASKED,
    quantity: dollars(4, 19),
    by: { addOn: { name: "add-on", values: ADD_ONS }, family },
  }),
  switchingFee: defineRule({
    name: "switching fee",
    about: `It is charged once for each line whose plan or add-ons change. The plan family is that of the plan that the line has afterwards. ${MONTHLY}`,
    datedBy: ASKED,
    quantity: dollars(5, 35),
    by: { family, channel, tier },
  }),
  outageMinimum: defineRule({
    name: "qualifying downtime",
    about: `An outage earns a credit only if it lasted at least this long, to the minute. ${OUTAGES}`,
    datedBy: BEGAN,
    quantity: counted(2, 10, "hour"),
    by: { service, tier },
  }),
  outageRate: defineRule({
    name: "hourly outage credit",
    about: `It is paid for each started hour of an outage that qualifies, from its first minute. ${OUTAGES}`,
    datedBy: BEGAN,
    quantity: dollars(1, 9),
    by: { service, family },
  }),
  outageDeadline: defineRule({
    name: "look-back limit",
    about: `An outage earns a credit only if today is at most this many days after the day on which it began. ${OUTAGES}`,
    datedBy: BEGAN,
    quantity: counted(70, 140, "day", 5),
    by: { tier, channel },
  }),
  disputeWindow: defineRule({
    name: "dispute window",
    about: `A subscription's charge can be credited only if today is at most this many days after it. ${SUBSCRIPTIONS}`,
    datedBy: "the day of the charge",
    quantity: counted(30, 100, "day", 5),
    by: { category, tier },
  }),
  minimumTerm: defineRule({
    name: "minimum commitment",
    about: `A subscription that was confirmed by PIN can be cancelled only if today is at least this many days after it started. ${SUBSCRIPTIONS}`,
    datedBy: "the day on which the subscription started",
    quantity: counted(50, 130, "day", 5),
    by: { category, channel },
  }),
  dayPass: passPrice("single-day pass price", 6, 17),
  shortPass: passPrice("three-day pass price", 15, 38),
  weekPass: passPrice("seven-day pass price", 32, 74),
  exitFee: defineRule({
    name: "early termination fee",
    about: 'It is charged for each month that is left of a line\'s contract. See "Closing a line".',
    datedBy: "the day on which the line's contract started",
    quantity: dollars(4, 19),
    by: { channel, device, tier },
  }),
  payoffRebate: defineRule({
    name: "payoff rebate",
    about:
      "A device's payoff is its instalment times the instalments left, less this share of that product. The share is " +
      "rounded down before it is taken off. The payoff is due when a line is closed or its phone is upgraded.",
    datedBy: ASKED,
    quantity: percent(4, 30),
    by: { device, tier, channel },
  }),
  pauseAllowance: defineRule({
    name: "yearly pause entitlement",
    about: `It is the most days for which one line can be paused, counting the pause days that it has used. ${PAUSES}`,
    datedBy: ASKED,
    quantity: counted(70, 150, "day"),
    by: { tier, family },
  }),
  holdingFee: defineRule({
    name: "holding fee",
    about: `It is charged in advance for each started 30 days of a pause. ${PAUSES}`,
    datedBy: ASKED,
    quantity: dollars(3, 16),
    by: { family, device },
  }),
  upgradeWait: defineRule({
    name: "upgrade waiting period",
    about: `A phone can be upgraded only if today is at least this many days after it was bought. ${UPGRADES}`,
    datedBy: ASKED,
    quantity: counted(240, 440, "day", 10),
    by: { channel, tier },
  }),
  downPayment: defineRule({
    name: "down payment",
    about: `It is the share of a new phone's price that is due today. ${UPGRADES}`,
    datedBy: ASKED,
    quantity: percent(25, 55),
    by: { family, tier },
  }),
  tradeIn: defineRule({
    name: "trade-in value",
    about: `It is a share of the old phone's price. The customer's word settles its condition. ${UPGRADES}`,
    datedBy: ASKED,
    quantity: percent(8, 34),
    by: { condition: { name: "condition", values: CONDITIONS }, family },
  }),
  deductible: defineRule({
    name: "protection deductible",
    about: `It is the share of the device's price that the customer pays for a replacement. ${CLAIMS}`,
    datedBy: HAPPENED,
    quantity: percent(8, 38),
    by: { incident, device, family },
  }),
  reportingDeadline: defineRule({
    name: "reporting deadline",
    about: `A device is replaced only if today is at most this many days after the incident. ${CLAIMS}`,
    datedBy: HAPPENED,
    quantity: counted(25, 70, "day"),
    by: { incident, tier },
  }),
  reactivationFee: defineRule({
    name: "reactivation fee",
    about: 'It is charged when a line is resumed after an overdue bill. See "When a line is suspended for a bill".',
    datedBy: "the day on which the line was suspended",
    quantity: dollars(8, 45),
    by: { tier, channel },
  }),
  topUpSize: defineRule({
    name: "top-up size",
    about: `Extra data is sold only in whole top-ups of this size. ${TOP_UPS}`,
    datedBy: ASKED,
    quantity: counted(2, 7, "gigabyte"),
    by: { family, tier },
  }),
  topUpPrice: defineRule({
    name: "top-up cost",
    about: `It is the price of one top-up, whatever its size. ${TOP_UPS}`,
    datedBy: ASKED,
    quantity: dollars(6, 24),
    by: { family, channel },
  }),
  repairSequence: defineRule({
    name: "re-registration sequence",
    about: 'It is the order of the four steps of a repair. See "Repairing a line that the network has dropped".',
    datedBy: "the day on which the repair was opened",
    quantity: ordered({
      clear_registration: "you clear the registration",
      resend_profile: "you resend the profile",
      phone_restarted: "the customer restarts the phone",
      sim_reseated: "the customer reseats the SIM card",
    }),
    by: { channel, family, tier },
  }),
  financeCharge: defineRule({
    name: "finance surcharge",
    about:
      "It is a share of the balance that a payment plan spreads. The term is short for 2 to 4 instalments, medium " +
      'for 5 to 8, and long for 9 to 12. See "Spreading a bill over instalments".',
    datedBy: ASKED,
    quantity: percent(2, 18),
    by: { term: { name: "term", values: ["short", "medium", "long"] }, tier },
  }),
};
