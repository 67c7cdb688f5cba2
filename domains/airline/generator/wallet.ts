import type { Customer, Trip } from "./database.js";

/** A payment method, and how its owner refers to it. */
export interface Payer {
  id: string;
  name: string;
}

export function creditCards({ profile }: Customer): Payer[] {
  return Object.values(profile.payment_methods).flatMap((method) => {
    if (method.source !== "credit_card") return [];
    const brand = (method.brand ?? "").replace(/^./, (initial) => initial.toUpperCase());
    return [{ id: method.id, name: `my ${brand} ending in ${method.last_four}` }];
  });
}

/** Gift cards or certificates, the largest first. */
export function balances({ profile }: Customer, source: "gift_card" | "certificate"): { id: string; amount: number }[] {
  return Object.values(profile.payment_methods)
    .flatMap((method) => (method.source === source ? [{ id: method.id, amount: method.amount }] : []))
    .sort((a, b) => b.amount - a.amount);
}

/** One of the customer's credit cards, which they may describe only as the one that paid for the trip. */
export function anyCard(customer: Customer, trip?: Trip): Payer {
  const card = customer.random.pick(creditCards(customer));
  const isOriginal = trip?.payment_history[0]?.payment_id === card.id && customer.random.next() < 0.4;
  return isOriginal ? { ...card, name: "the card I originally paid with" } : card;
}
