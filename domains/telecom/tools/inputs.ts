import { z } from "zod";

export const noInput = z.strictObject({});
export const customerInput = z.strictObject({ customer_id: z.string().describe("A customer id, such as C2041.") });
export const lineInput = customerInput.extend({
  line_id: z.string().describe("The id of one of that customer's lines, such as L3107."),
});
export const appInput = z.strictObject({ app_name: z.string().describe('An installed app, such as "messaging".') });

export const namedCustomer = ({ customer_id }: { customer_id: string }): string => customer_id;
