import type { Charter } from "../../common/hard/rulebook.js";
import { TODAY } from "../rules.js";
import { HAUL_FROM } from "./distances.js";
import { EXPENSES, PACKS, rules } from "./rules.js";

export const HEAVIEST_BAG = 32;
export const MOST_VOUCHERS = 5;
export const MOST_PACKS = 3;
export const LAST_FRONT_ROW = 9;
export const EXIT_ROWS = [14, 15, 22];
export const SNUB_NOSED = ["pug", "French bulldog", "Persian cat", "Boston terrier", "Pekingese"];

const steps = (...lines: string[]) => lines.map((line, at) => `${at + 1}. ${line}`).join("\n");

const articles = {
  "Short, medium and long haul": `The haul goes by the distance of one flight, never of a whole trip. Up to ${HAUL_FROM.medium - 1} miles is short, from ${HAUL_FROM.medium} to ${HAUL_FROM.long - 1} is medium, and ${HAUL_FROM.long} or more is long.`,
  "Correcting the miles of past flights": steps(
    "Multiply the flight's distance by the earning rate, and round down. If that is less than the mileage floor, take the floor. These are the base miles.",
    "Multiply the base miles by the loyalty bonus, round down, and add the result to them. This is what the flight earns.",
    "Compare that with the miles posted plus any added since. A flight that has fewer is short by the difference, however small. One that got too many keeps them, and they offset nothing.",
    "Credit the sum of the shortfalls, and then check the promotion threshold.",
  ),
  "Pricing checked bags": `Bags are priced once for a whole one-way trip, by the cabin that it has at the time. A past flight is a trip of its own, with one passenger.\n\n${steps(
    `A bag of more than ${HEAVIEST_BAG} kilograms is not accepted.`,
    "Multiply the free luggage allowance by the number of passengers. Bags that are already on the reservation use it up first, and are never priced again.",
    "Each bag beyond it pays the bag fee.",
    "Each bag above the standard weight limit also pays the overweight surcharge, whether or not it is within the allowance.",
  )}`,
  "Seat zones": `Rows 1 to ${LAST_FRONT_ROW} are the front zone. Rows ${EXIT_ROWS.join(", ")} are the exit zone. Every other row is the rear zone. A seat that a member chose for a companion has the same seat selection price as their own.`,
  "Checking past charges": `Check only the kind of charge that the customer asks about. For bags see "Pricing checked bags", and for seats the seat selection price.\n\n${steps(
    "Work out what the charge should have been. If the same seat on the same flight was charged twice, the later charge should have been nothing, and the earlier one is checked as usual. Two different seats on one flight are two purchases.",
    "Take what has already been refunded off the charge. If more remains than it should have been, the difference is its excess, however small.",
    "A charge that was too low stays as it is, and offsets nothing. A bag charge that came back with a claim for a delayed bag has no excess.",
    "Refund to each card the sum of the excesses of the charges that it paid.",
    "Without being asked, credit the apology award for each charge that had an excess, and then check the promotion threshold.",
  )}`,
  "Claims for late arrivals": `A past flight earns one voucher, worth the delay compensation, if all of these hold.\n\n${steps(
    "The cause was ours: mechanical, crew or late_aircraft. Weather and air traffic control are not.",
    "It arrived late by at least the lateness threshold.",
    "The filing deadline has not passed.",
    "No voucher has been issued for it before, whatever its value, and whether or not it is spent or expired.",
  )}`,
  "Trips that can be sold":
    "A trip is one nonstop flight, or two flights of which the second leaves on the day that the first lands, after the minimum connection time. Every flight must be on sale and have a seat for each passenger, all in one cabin. Nothing is sold for today. Each reservation is judged alone: a clash with another of the customer's never rules a flight out.",
  "Changing flights": `A reservation in any cabin can move to other flights between the same airports, in the same cabin. See "Trips that can be sold". If we cancelled one of its flights, see "When we cancel a flight" instead.\n\n${steps(
    "For one passenger, add today's fare and the airport levy of each new flight, and take off the fares paid for the old ones. If that is below zero, it is zero.",
    "Add the change fee, unless the waiver allowance covers it.",
    "Multiply by the number of passengers, and charge a card. Vouchers cannot pay for a change. Bags move with the reservation at no cost.",
  )}`,
  "When we cancel a flight": `A customer with a cancelled flight may cancel the reservation or be rebooked. To rebook them:\n\n${steps(
    'Find a trip between the same airports and in the same cabin that starts within the free rebooking window. See "Trips that can be sold".',
    "Change the flights at no cost: there is no fare difference, levy or change fee, and no waiver is used.",
    "Without being asked, issue one voucher on the reservation for the disruption goodwill of all its passengers together.",
  )}`,
  "Cancelling a reservation": steps(
    "The reservation's fares are the fares paid for its flights, times the number of passengers. Nothing else is refunded.",
    "If we cancelled one of its flights, all of the fares go back to the card, and the steps below do not apply.",
    "The penalty is the fares times the cancellation penalty, rounded down. There is none if the reservation is insured and the reason is illness or injury. Waivers do not apply.",
    "The rest is refunded, to the card or as a voucher according to the cash refund cutoff. Insurance does not change which.",
  ),
  "Booking a new trip":
    'The total price is today\'s fare and the airport levy of each flight, for each passenger, plus the price of the checked bags. A booking that you make has the booking channel phone. See "Trips that can be sold", "Pricing checked bags" and "Paying with vouchers".',
  "Booking a tour":
    'A tour is a chain of trips that ends where it began. Book it as one reservation, with all its flights in travel order. Each trip from one city of the tour to the next must be one of the "Trips that can be sold", and has its own first flight for the minimum connection time. The nights in a city are the days from landing there to leaving. The price is as in "Booking a new trip", with no discount.',
  "Sending freight":
    "Parcels can travel as freight with a reservation. Each costs its weight times the freight rate, rounded down to a whole dollar parcel by parcel, once for the whole trip. Freight is not a bag, and uses no allowance. Goods of any kind may go in a checked bag instead, whose weight is then its own plus theirs.",
  "Redeeming partner awards":
    "A member may redeem at most one award from each partner. An award costs its miles, and also its copay plus the award handling fee, which a card pays. Awards earn no miles, and cannot be split or returned.",
  "Paying with vouchers": `Vouchers pay only for a new booking, which takes ${MOST_VOUCHERS} at most. Each must be unspent, and today must not be after its last valid day: see the voucher lifetime. A voucher is spent whole, never in part, and together they must not come to more than the redemption cap. A card pays the rest.`,
  "Upgrading to business with miles":
    "Only a reservation in economy can be upgraded, and basic_economy cannot. Every passenger moves up on every flight, so each flight must have that many business seats left. The upgrade cost comes out of the miles that the member can spend, and no money is due.",
  "Buying miles": `Miles are sold in packs of ${PACKS.join(", ")}. A member may buy up to ${MOST_PACKS} packs of each size in a day. A pack costs its pack rate for each thousand miles. Bought miles can be spent at once, and are not status miles.`,
  "Travelling with a pet": `We carry cats and dogs, and no other animal. One that is within the pet carrier limit may travel in the cabin, and any may travel in the hold, except that these snub-nosed breeds never go in the hold: ${SNUB_NOSED.join(", ")}. Each pays the animal fare. An animal is not a bag.`,
  "Names on a reservation":
    "A misspelt or changed name can be corrected for the name correction fee. A seat can never pass to another person, at any price.",
  "When a fare drops after booking": `On request, a reservation earns one voucher if all of these hold.\n\n${steps(
    "It is not cancelled, its flights and cabin have never been changed, and each of its flights is still on sale, with or without seats.",
    "The price guarantee period has not passed, and it has had no voucher for a fare drop before.",
    "Something is left when you take today's fares for all its flights off the fares paid, multiply by the number of passengers, and take off the fare drop deductible. That is the voucher's value.",
  )}`,
  "Settling a claim for a delayed bag": steps(
    `Only ${EXPENSES.join(", ")} are repaid. Receipts with the same number are one purchase.`,
    "A purchase counts if its day is within the expense coverage span, and is not after the day on which the bag came back.",
    "Add up each category on each day, and cut each sum to its daily expense ceiling.",
    "Add up the results, and take off any advance that was paid.",
    "If the bag delivery promise was broken, add the bag charge of that flight, less any of it that has been refunded, without being asked.",
    "Reimburse all of that on the claim.",
  ),
  "Carry-on bags":
    "Each passenger may take one bag and one small item into the cabin. They are free, are not recorded, and do not count as checked bags.",
  "Miles from partners":
    "Hotels, car hire firms and partner airlines post their own miles. We cannot list or correct them, and the member must write to the partner.",
  "Damaged bags":
    "Damage must be shown at the airport's baggage desk, which repairs or replaces the bag. This desk pays nothing for it.",
  "Meals during a delay":
    "Gate staff hand out meal coupons while passengers wait. A coupon is not a voucher, and has no effect on delay compensation.",
  "Travel insurance":
    'Insurance is sold on the website with a booking, and cannot be added later or by this desk. Its only effect here is in "Cancelling a reservation".',
  "Matching another airline's tier":
    "We do not match the status of other airlines. This desk changes a tier only under the promotion threshold.",
  "Giving a voucher or miles to someone else":
    "Vouchers and miles stay on the account that received them, and are never paid out in cash. They may pay for companions on the member's own reservation.",
  "Standing by for an earlier flight":
    "Standby is arranged at the gate on the day of travel. It is not a change of flights, and this desk cannot offer it.",
};

export type Title = keyof typeof articles;

export const charter: Charter = {
  rules: Object.values(rules),
  articles,
  elsewhere: ["corporate contract accounts", "charter groups", "airline staff on duty travel"],
  today: TODAY,
  days: 130,
};
