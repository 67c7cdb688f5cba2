import type { Charter } from "../../common/hard/rulebook.js";
import { TODAY } from "../carrier.js";
import { COUNTRIES, ZONE_MOVES, ZONES } from "./catalogue.js";
import { rules } from "./rules.js";

export const BLOCK_MB = 250;
export const PROTECTION_WAIT = 30;

const numbered = (...items: string[]) => `\n\n${items.map((item, at) => `${at + 1}. ${item}`).join("\n")}`;
const AUDITS = 'For a charge that is too high, see "Correcting past charges".';

export const ARTICLES = {
  "Zones and their countries": [
    ...ZONES.map((zone) => `- ${zone}: ${COUNTRIES[zone].join(", ")}`),
    '\nThe zones serve roaming, international calls and travel passes. Some of these countries have since moved: see "Countries that changed zone".',
  ].join("\n"),
  "Countries that changed zone": ZONE_MOVES.map(
    ({ country, zone, from }) => `- ${country} is in the ${zone} zone on ${from} and later.`,
  ).join("\n"),
  "Correcting past charges": `Check every charge of the kind that the customer asks about, on every line, and no other kind.${numbered(
    'Work out its right price: see "Pricing a day of roaming", "Pricing an international call", "Pricing a month\'s overage" or "Pricing a past month\'s plan".',
    "Its excess is its amount, less what is already credited on it, less the right price. A charge whose excess is zero or less is left alone, and offsets nothing.",
    "Credit each line with the sum of its excesses, giving the kind of charge as the reason. There is no time limit and no minimum.",
  )}`,
  "Pricing a day of roaming": `Each roaming charge is for one line on one day. The zone is the country's on that day: see "Zones and their countries". ${AUDITS}${numbered(
    "Take the included megabyte quota off the megabytes used.",
    `Count what is left, if anything, in blocks of ${BLOCK_MB} megabytes. A started block counts in full.`,
    "The price is the daily roaming fee, plus the excess block price for each block.",
  )}`,
  "Pricing an international call": `The zone is that of the country called, on the day of the call: see "Zones and their countries". ${AUDITS}${numbered(
    "Divide the minutes by the billing interval, round up, and multiply by the international tariff.",
    "On a Saturday or a Sunday, work out the weekend reduction of that product, round it down, and take it off.",
    "Add the call connection fee.",
  )}`,
  "Pricing a month's overage": `An overage charge is for one line, and is dated the last day of its month. A month's allowance is the whole data of the plan that the line had on that month's last day, with no proration. ${AUDITS}${numbered(
    "Take the previous month's use off the previous month's allowance. If anything is left, the rollover is the rollover share of it, rounded down to whole GB. What rolled into the previous month plays no part.",
    "Take the month's own allowance and the rollover off its use. Multiply what is left, if anything, by the overage rate.",
    "The price is that or the bill shock ceiling, whichever is less.",
  )}`,
  "Pricing a past month's plan": `A plan charge is for one line, and is dated the last day of its month. The day on which a plan starts belongs to that plan. ${AUDITS}${numbered(
    "For each plan that the line had in the month, multiply its list price by its days, divide by the days in the month, and round down. List prices have not changed.",
    "Add these up.",
    "Work out the loyalty discount of that sum, round it down, and take it off. One rate serves the whole month: that for the plan family and the tier on its last day.",
  )}`,
  "What an account costs each month": `A line can have any plan, and each add-on at most once. The add-ons hotspot and voicemail_text give those features to a plan that lacks them. The add-ons extra_5gb and extra_12gb raise its monthly data by 5 GB and 12 GB, and a line may have both. The account's monthly cost is the sum of this over all its lines that are not Closed, suspended ones too:${numbered(
    "Take the plan's list price. Work out the loyalty discount, round it down, and take it off.",
    "Take off the group saving, if the plan's family reaches the household threshold. So moving one line can change what others cost.",
    "Add the add-on price of each add-on.",
  )}\n\nWhen you compare plans, count neither rollover nor the switching fee. Change each line in one call, which names its plan and all its add-ons and charges the switching fee. Nothing else is due today, and the change holds at once.`,
  "Credits for outages": `An outage earns a credit if all of these hold.${numbered(
    "Its cause was ours: equipment_failure, software_fault or cable_cut. A storm and announced maintenance are not.",
    "It lasted for at least the qualifying downtime.",
    "It is within the look-back limit.",
    "It is not marked as settled.",
  )}\n\nEach outage is judged by itself, even if it overlaps another. Round each such outage up to whole hours, and multiply by the hourly outage credit. Credit each line with the sum for its outages, giving outage as the reason.`,
  "Stopping third-party subscriptions": `Leave a subscription that the customer wants to keep, and its charges, alone. For each of the others:${numbered(
    "If it was confirmed by PIN, cancel it only if its minimum commitment is over. None of its charges is credited.",
    "If it was not confirmed by PIN, cancel it whatever its age. Each of its charges within the dispute window is owed back, less what is already credited on it.",
  )}\n\nCancelling is free. Credit each line with the sum that it is owed, giving subscription as the reason.`,
  "Travel passes": `A pass is for one line and one zone, and lasts for up to 1, 3 or 7 days in a row. See the single-day pass price, the three-day pass price, the seven-day pass price and "Zones and their countries".${numbered(
    "A far pass also works in the middle and near zones, and a middle pass also works in the near zone.",
    "The customer starts each pass on the day that they choose. Starting one ends the one before it for good, even if it had days left.",
    "No pass works on a ship at sea, so such days cannot be covered. A pass that is running keeps running through them.",
    "Charge each line the sum of its passes' prices. If roaming is not enabled on a line that gets a pass, enable it without being asked. That is free.",
  )}`,
  "Closing a line": `Closing a line costs the sum of these three, charged in the call that closes it.${numbered(
    "The payoff of its device: see the payoff rebate.",
    "The early termination fee for each calendar month after this one, up to and including the month in which its contract ends.",
    "This month's plan: its list price times the days of this month up to and including today, divided by the days in the month and rounded down. No discount applies.",
  )}`,
  "Pausing a line": `A pause starts today, and both today and its last day count among its days.${numbered(
    "The days that a line has left are the yearly pause entitlement less the pause days that it has used. If the customer wants more, the pause ends on the last day that those allow.",
    "Divide the pause's days by 30, round up, and charge the holding fee that many times. Nothing else is due.",
  )}`,
  "Upgrading a phone": `A phone can be upgraded to any model in the catalogue once the upgrade waiting period is over. The old one is always traded in. What is due today is worked out for each line by itself:${numbered(
    "Take the down payment of the new model's price, rounded down.",
    "Add the payoff of the old phone: see the payoff rebate.",
    "Take off the trade-in value of the old phone's price, rounded down. If the result is below zero, it is zero.",
  )}`,
  "Replacing a damaged or stolen device": `The customer's word settles what happened and when. A device that was dropped or crushed is a breakage, and one that got wet is a liquid incident. It is replaced only if both of these hold.${numbered(
    `The incident was at least ${PROTECTION_WAIT} days after the day since which the line has been protected. A line with no such date has no protection.`,
    "The reporting deadline has not passed.",
  )}\n\nCharge the protection deductible of the device's price, rounded down. The line stays as it is, even after a theft.`,
  "Spreading a bill over instalments": `A payment plan has from 2 to 12 equal monthly instalments.${numbered(
    "The balance is the total of the bill whose status is Issued, plus all that you have charged to the account's lines so far in this conversation, less all that you have credited to them. No other bill counts.",
    "Work out the finance surcharge of the balance, round it down, and add it.",
    "Divide by the number of instalments, and round up to a whole dollar. That is each instalment.",
  )}`,
  "Troubleshooting a phone": `One fault often hides another. Whatever the complaint, a phone is mended only when it has service, a speed test is rated Excellent, and a picture message can be sent. Have the customer test all three before you move on. Go by what the phone and our records show, and not by what the customer believes that they have done.${numbered(
    'Read the line. See "When a line is suspended for a bill", "Repairing a line that the network has dropped" and "When a line has used up its data".',
    'Get service back: see "A phone with no service".',
    'Get data to full speed: see "Mobile data that is slow or missing".',
    'Get picture messages through: see "Picture messages that fail".',
  )}`,
  "A phone with no service": `Ask the customer for the network status and the APN settings.${numbered(
    "If airplane mode is on, they turn it off.",
    "If the SIM card is not detected, they reseat it.",
    "If the APN name is broken, they reset the APN settings and then restart the phone.",
    "After a line is resumed or repaired, they restart the phone.",
  )}`,
  "Mobile data that is slow or missing": `Ask the customer for a speed test. If it is not rated Excellent:${numbered(
    'If mobile data is off, they turn it on. If there is service and still no connection, see "When a line has used up its data".',
    "If data saver is on, they turn it off.",
    "If the preferred network mode is not 4g_5g_preferred, they choose that.",
    "If a VPN is connected and performs poorly, they disconnect it.",
  )}`,
  "Picture messages that fail": `Picture messages need working data. If the customer still cannot send one:${numbered(
    "If Wi-Fi calling is on, they turn it off.",
    "If the messaging app lacks the sms or the storage permission, they grant it.",
    "If the MMSC URL in the APN settings is not set, they reset the APN settings and then restart the phone.",
  )}`,
  "When a line is suspended for a bill": `A line that is Suspended and not paused waits for the account's Overdue bill. That bill is paid in full, and no credit or payment plan applies to it.${numbered(
    "Send a payment request for it, and ask the customer to pay that on the phone.",
    "Check that the bill shows as Paid.",
    "Resume the line, charging the reactivation fee.",
  )}`,
  "When a line has used up its data": `Data stops when this month's use reaches the plan's data plus the extra data bought this month. Rollover does not count here.${numbered(
    "What a line has left is its plan's data, plus its extra data, less this month's use. That can be below zero.",
    "Sell the fewest whole top-ups that leave it with at least what the customer wants to have left: see the top-up size.",
    "Add their total GB, and charge the top-up cost for each.",
  )}`,
  "Repairing a line that the network has dropped": `A line with an open repair has no service until the repair is committed. Repairs are free.${numbered(
    "Take the four steps of the re-registration sequence, one at a time and in its order. Two are yours, and two are the customer's.",
    "The repair's log shows each step that really took place. Read it after each of the customer's steps, because people sometimes believe that they have restarted a phone when they have not. Ask again for a step that is missing.",
    "The last four entries of the log must be the sequence. Earlier ones do not matter, so after a mistake you can start again.",
    "Commit the repair. This can be done only once: with any other last four entries, the repair fails for good.",
    'Have the customer restart the phone, and go on with "Troubleshooting a phone".',
  )}`,
};

export const charter: Charter = {
  rules: Object.values(rules),
  articles: ARTICLES,
  elsewhere: ["business accounts", "prepaid SIM cards", "wholesale partners"],
  today: TODAY,
  days: 145,
};
