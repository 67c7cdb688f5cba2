import { z } from "zod";

export const userId = z.string().describe("The customer's user id, as a lookup returned it.");
export const orderId = z.string().describe('The order id with its leading "#", such as "#W1234567".');

export const paymentMethodId = (purpose: string) =>
  z.string().describe(`${purpose} Give an id from the customer's profile, such as "credit_card_1234567".`);

export const itemIds = (purpose: string) =>
  z.array(z.string()).min(1, "name at least one item").describe(`${purpose} Repeat an id once for each unit.`);

export const addressFields = {
  address1: z.string().describe('House number and street, such as "48 Heron Lane".'),
  address2: z.string().describe('Apartment, unit or suite, such as "Apt 12". Empty when there is none.'),
  city: z.string().describe('Such as "Boise".'),
  state: z.string().describe('The two-letter code, such as "ID".'),
  country: z.string().describe('Such as "USA".'),
  zip: z.string().describe('Five digits, such as "83702".'),
};

export const swapInput = z.strictObject({
  order_id: orderId,
  item_ids: itemIds("The item ids that are on the order now."),
  new_item_ids: itemIds("What each becomes, in the same order: an available variant of the same product."),
  payment_method_id: paymentMethodId("The method that pays or receives the price difference."),
});
