import { z } from "zod";
import { defineTool, ToolError } from "../../../../src/define.js";
import { NOTES_TOOL, notesOf } from "../../../common/hard/notes.js";
import { userId } from "../../tools/inputs.js";
import { reads as released } from "../../tools/reads.js";
import { cents, percentOf } from "../cents.js";
import * as query from "../queries.js";
import { memberRecord, memberRow, orderRecord, orderRow, variantRow } from "../records.js";
import { ORDERS_PER_PAGE } from "../terms.js";
import { itemId, orderId } from "./inputs.js";

const own = [
  defineTool({
    name: "get_user_details",
    description:
      "Read a customer's profile: payment methods, loyalty points, each tier with the day on which it began, saved " +
      "addresses, coupons and the ids of their orders.",
    effect: "read",
    input: z.strictObject({ user_id: userId }),
    run: ({ user_id }, { db }) => memberRecord(db, user_id),
    concerns: ({ user_id }) => user_id,
  }),
  defineTool({
    ...NOTES_TOOL,
    effect: "read",
    input: z.strictObject({ user_id: userId }),
    run: ({ user_id }, { db }) => notesOf(db, memberRow(db, user_id).userId),
    concerns: ({ user_id }) => user_id,
  }),
  defineTool({
    name: "get_order_details",
    description:
      "Read an order: its dates, carrier, items and figures, and any later refunds, payments, returns, warranty " +
      "claims and added points. An item is bulky or was bought on sale only where it says so.",
    effect: "read",
    input: z.strictObject({ order_id: orderId }),
    run: ({ order_id }, { db }) => orderRecord(db, orderRow(db, order_id)),
    concerns: (_, order) => order.user_id,
  }),
  defineTool({
    name: "list_orders",
    description: `Read a customer's orders in full, oldest first, ${ORDERS_PER_PAGE} to a page. Says how many pages there are.`,
    effect: "read",
    input: z.strictObject({ user_id: userId, page: z.int().min(1).default(1) }),
    run({ user_id, page }, { db }) {
      const all = query.ordersOfUser(db).all({ id: memberRow(db, user_id).userId });
      const pages = Math.max(1, Math.ceil(all.length / ORDERS_PER_PAGE));
      if (page > pages) throw new ToolError(`The last page is ${pages}.`);
      const shown = all.slice((page - 1) * ORDERS_PER_PAGE, page * ORDERS_PER_PAGE);
      return { page, pages, orders: shown.map((order) => orderRecord(db, order)) };
    },
    concerns: ({ user_id }) => user_id,
  }),
  defineTool({
    name: "list_all_product_types",
    description: "List everything the shop sells, with its product id, its category and whether it is bulky.",
    effect: "read",
    input: z.strictObject({}),
    run: (_, { db }) => query.catalogue(db).all(),
  }),
  defineTool({
    name: "get_price_history",
    description: "List the past sales of one variant, each with its first day, its last day and its price.",
    effect: "read",
    input: z.strictObject({ item_id: itemId }),
    run({ item_id }, { db }) {
      const { productId, price } = variantRow(db, item_id);
      const sales = query.salesOfProduct(db).all({ id: productId });
      return {
        item_id,
        regular_price: price,
        sales: sales.map(({ firstDay, lastDay, percentOff }) => ({
          first_day: firstDay,
          last_day: lastDay,
          sale_price: (cents(price) - percentOf(cents(price), percentOff)) / 100,
        })),
      };
    },
  }),
];

export const reads = [...released.filter(({ name }) => !own.some((tool) => tool.name === name)), ...own];
