import { addDays } from "../../common/hard/days.js";
import { CYCLE_END, TODAY } from "../carrier.js";
import { type Account, type Charge, caseOf, type Facts, type Line, planOn } from "./account.js";
import { dayOfMonth, monthOf, weekdayOf } from "./calendar.js";
import { zoneOf } from "./catalogue.js";
import { BLOCK_MB } from "./charter.js";
import { type Look, shareOf } from "./request.js";
import { rules } from "./rules.js";

/** What a past charge should have been. */
export type Pricing = (look: Look, charge: Charge, line: Line, facts: Facts) => number;

const abroad = ({ country, date }: Charge, facts: Facts) => ({ ...facts, zone: zoneOf(country ?? "", date) });

export const roamingPrice: Pricing = (look, charge, _, given) => {
  const facts = abroad(charge, given);
  const blocks = Math.ceil(((charge.megabytes ?? 0) - look(rules.includedMegabytes, facts)) / BLOCK_MB);
  return look(rules.roamingFee, facts) + (blocks > 0 ? blocks * look(rules.excessPrice, facts) : 0);
};

export const callPrice: Pricing = (look, charge, _, given) => {
  const facts = abroad(charge, given);
  const timed = Math.ceil((charge.minutes ?? 0) / look(rules.interval, facts)) * look(rules.tariff, facts);
  const isWeekend = weekdayOf(charge.date) % 6 === 0;
  return (
    timed - (isWeekend ? shareOf(timed, look(rules.weekendReduction, facts)) : 0) + look(rules.connectionFee, facts)
  );
};

export const overagePrice: Pricing = (look, { date }, line, facts) => {
  const unusedIn = (end: string) => planOn(line, end).data_gb - (line.usage[monthOf(end)] ?? 0);
  const spare = unusedIn(addDays(date, -dayOfMonth(date)));
  const over = -unusedIn(date) - (spare > 0 ? shareOf(spare, look(rules.rollover, facts)) : 0);
  return over > 0 ? Math.min(over * look(rules.overageRate, facts), look(rules.overageCeiling, facts)) : 0;
};

export const planPrice: Pricing = (look, { date }, { plans }, facts) => {
  const length = dayOfMonth(date);
  /** How many of the month's days come before a date. */
  const before = (day = "9999") => (day > date ? length : monthOf(day) < monthOf(date) ? 0 : dayOfMonth(day) - 1);
  const listed = plans
    .map(({ since, plan }, at) =>
      Math.floor((plan.list_price * (before(plans[at + 1]?.since) - before(since))) / length),
    )
    .reduce((sum, share) => sum + share);
  return listed - shareOf(listed, look(rules.loyaltyDiscount, facts));
};

export function payoffOf(look: Look, account: Account, line: Line): number {
  const owed = line.terms.device_instalment * line.terms.instalments_left;
  return owed - shareOf(owed, look(rules.payoffRebate, caseOf(account, line)));
}

const monthNumber = (date: string) => Number(date.slice(0, 4)) * 12 + Number(date.slice(5, 7));

export function closingCost(look: Look, account: Account, line: Line) {
  const months = monthNumber(line.row.contract_end_date ?? TODAY) - monthNumber(TODAY);
  const payoff = payoffOf(look, account, line);
  const exit = months * look(rules.exitFee, caseOf(account, line, line.terms.contract_start_date));
  const plan = Math.floor((planOn(line).list_price * dayOfMonth(TODAY)) / dayOfMonth(CYCLE_END));
  const total = payoff + exit + plan;
  return { total, sum: `$${payoff} of payoff, $${exit} for ${months} months and $${plan} of plan make $${total}` };
}
