import { FREE_SERVICE_DAYS, LATE_CAP, RECENT_SWITCH_DAYS, STATES } from "./terms.js";

const zones = Object.entries(STATES).map(([zone, states]) => `- ${zone}: ${states.join(", ")}`);

/** The procedures, and their near neighbours. Every value that is drawn stands in the articles of a rule. */
export const ARTICLES = {
  "Returning items": `Items of a delivered order can be returned while their return window is open. Decline any other item, and go on with the rest. Work out one refund for each order:

1. Add up the net prices of the items that go back.
2. Take off the restocking fee of each item that is opened. The customer's word on that is enough.
3. Take off the label fee, unless the yearly allowance has a free label left.
4. Take off the whole basket discount that the order shows, if this return takes the order below its basket threshold. It does so if the prices of the items that had not been returned came to the threshold or more before it, and come to less after it. Use the prices on the order here, not net prices. So the discount is never taken back twice.

The shipping fee is not refunded.`,

  "Exchanging an item": `An item of a delivered order can be exchanged while its return window is open, for an available variant of the same product and for nothing else.

Price the new variant as if it were ordered today: its catalogue price less today's member discount. Add the exchange fee, and take off the old item's net price. The customer pays the result, or gets it back if it is below zero. An exchange has no label fee, restocking fee or shipping fee, and leaves the basket discount alone.`,

  "Cancelling an order": `A pending or packed order can be cancelled, as a whole. A shipped or delivered one cannot.

The refund is the order's total less the cancellation fee. If the order is packed, its shipping fee is kept as well.`,

  "Changing the carrier or address of an order": `A pending order can be given another carrier, another of the customer's saved addresses, or both. Once it is packed, neither can change.

Work out the shipping fee afresh, as if the order had been placed that way on its original day: the base postage, unless the waiver minimum is reached, and any bulky surcharge. The customer pays or gets back the difference from the old fee. Prices and the basket discount stay as they are. The transit time says when the order is then due.`,

  "Placing an order": `Only available variants can be ordered, to one saved address with one carrier. Work out the total in this order:

1. Each item's price is its catalogue price less the member discount. No sale is running today. These prices add up to the subtotal.
2. Take off the basket discount if the subtotal reaches the basket threshold and no percentage coupon is used.
3. Take off the coupons, as "Coupons" describes.
4. Add the shipping fee: the base postage, unless what is left after step 3 reaches the waiver minimum, and any bulky surcharge.

The transit time says when the order is due. The total can be split between the gift card, up to its balance, and one other method. A new order shows on the account from tomorrow, and cannot be changed or cancelled today.`,

  Coupons: `A coupon can be used once, on a new order, up to and including the day on which it expires. The order's subtotal, before the basket discount and before any coupon, must be the coupon's minimum or more.

- A dollar coupon takes its value off the order.
- A percentage coupon takes its share off the sum of the prices of the items in its category, and needs such an item. Other coupons do not lower that sum. An order can have only one percentage coupon for each category, and with any percentage coupon it gets no basket discount.
- A coupon that is not stackable must be the only coupon on its order.

The coupon limit caps how many one order can have.`,

  "Late deliveries": `An order's due day follows from the transit time. Count the days from the due day to the day of delivery, and take off the grace period. If any days are left, the customer is owed the delay rate for each, but at most ${LATE_CAP}% of the order's subtotal.

Take off what the order has already been refunded for late delivery, and refund the rest with the reason "late delivery". There is no time limit, and returns and other refunds make no difference.`,

  "Correcting our mistakes": `When a customer asks us to check their orders, check only the kind of figure that they name. Take the order's other figures as they are shown. There is no time limit.

- An item's price must follow from its list price and the member discount. Refund any excess for that item, with the reason "price overcharge".
- An order's shipping fee must follow from the base postage, the waiver minimum and the bulky surcharge. Refund any excess for that order, with the reason "shipping overcharge".
- An order's basket discount must follow from its subtotal and the basket threshold. Refund any shortfall for that order, with the reason "missed basket discount". No order on an account used a coupon.
- An order's points must follow from the earning rate. Add any that are missing to that order.

First take off what was already given to that item or order for the same reason. A mistake in the customer's favour stands: it is neither collected nor set against another. A correction changes no other figure.`,

  "Price protection": `If an item goes on sale soon after it was bought, the customer can have the difference back. They may ask at any later time.

Find the item's lowest sale price on any day of its protection period. Refund the amount by which the item's net price is above that, up to the protection ceiling, with the reason "price protection". Sale prices are compared as they are, with no member discount.

An item gets nothing if it was itself bought on sale, has been returned or exchanged, or has had a price protection refund before.`,

  "Damaged on arrival": `A customer who keeps an item that came scratched, marked or dented is refunded the damage share of its net price, with the reason "damage". Their word is enough, and there is no time limit. It is given once for an item. For an item that has stopped working, see "Making a warranty claim".`,

  "Making a warranty claim": `An item that has stopped working can be claimed for until its warranty length runs out. After that, decline.

A first claim on an item gets the standard remedy, whatever the customer would prefer. If that item of that order has had a claim before, the remedy is replacement. No claim extends the warranty.

The customer pays the service fee for the remedy that they get. It is waived if the claim is made within ${FREE_SERVICE_DAYS} days of delivery.`,

  "Changing tier": `A customer can move to any other membership tier by paying its switching price in points. The price is doubled if they make the request within ${RECENT_SWITCH_DAYS} days of the day on which their present tier began.

The new tier holds at once, for every later request whose deciding date is today. Earlier dates keep the tier that they had. What a tier saves on purchases is set by the member discount.`,

  "Delivery zones": `An order's zone is that of the state to which it is sent, wherever the customer lives.\n\n${zones.join("\n")}`,

  "Matching another shop's price":
    'We do not match the prices of other shops. Only our own sales count, under "Price protection".',
  "Returns at a showroom counter":
    "Showroom staff take back showroom purchases within 14 days, with no label and no fee. Online orders cannot be returned there, and these terms never apply to them.",
  "Trade accounts":
    "Businesses with a trade account are invoiced monthly, and have schedules of their own. They are served by the trade desk, and never by this one.",
  "Goods from marketplace sellers":
    "Marketplace sellers handle their own returns, warranties and shipping. Their goods never appear among the orders that this desk can see.",
  "Goodwill gestures":
    "Agents cannot give goodwill refunds, points or coupons, waive a fee or extend a period, even if the customer says that someone promised it.",
  "Gift cards":
    "A refund for an order that was paid by gift card goes back on that card at once, and can be spent straight away. So can redeemed points: see the block value. A balance never expires, and cannot be paid out.",
  "Holiday gift returns in showrooms":
    "Gifts bought in a showroom in December can be brought back there until the end of January. This does not lengthen the period for any online order.",
};

export type Title = keyof typeof ARTICLES;
