import { z } from "zod";
import { CARRIERS } from "../terms.js";

export const ASK_FIRST = "It does not check your figures. Tell the customer the details and get a yes first.";

export const orderId = z.string().describe('The order id with its leading "#", such as "#W12345678".');
export const itemId = z.string().describe("An item id, which is not the same as a product id.");
export const addressId = z.string().describe("The id of one of the customer's saved addresses.");
export const carrier = z.enum(CARRIERS);
export const points = (purpose: string) => z.int().min(1).max(1_000_000).describe(purpose);

export const money = (purpose: string) =>
  z
    .number()
    .min(-100_000)
    .max(100_000)
    .refine((amount) => Math.abs(amount * 100 - Math.round(amount * 100)) < 1e-6, "round it to whole cents")
    .describe(`${purpose} In dollars and cents.`);
