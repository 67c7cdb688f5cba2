import { z } from "zod";
import { defineTool, ToolError } from "../../../src/define.js";
import * as query from "../queries.js";
import { orderRecord, productRecord, userRecord, variantRecord } from "../records.js";
import { addressFields, orderId, userId } from "./inputs.js";

export const findUserIdByEmail = defineTool({
  name: "find_user_id_by_email",
  description: "Verify a caller by the email address on their account. Gives their user id.",
  effect: "read",
  input: z.strictObject({ email: z.string().describe("The address the caller gave.") }),
  run(input, { db }) {
    const user = query.userByEmail(db).get(input);
    if (!user) throw new ToolError("No account has that email address.");
    return user.id;
  },
  verifies: (_, id) => id,
});

const findUserIdByNameZip = defineTool({
  name: "find_user_id_by_name_zip",
  description:
    "Verify a caller by their name and the zip code of their profile address, for when they have no email address " +
    "that matches. Gives their user id.",
  effect: "read",
  input: z.strictObject({
    first_name: z.string().describe("The caller's given name."),
    last_name: z.string().describe("The caller's family name."),
    zip: addressFields.zip,
  }),
  run(input, { db }) {
    const user = query.userByNameAndZip(db).get(input);
    if (!user) throw new ToolError("No account has that name together with that zip code.");
    return user.id;
  },
  verifies: (_, id) => id,
});

const getUserDetails = defineTool({
  name: "get_user_details",
  description: "Read a customer's profile: name, address, email, payment methods and the ids of their orders.",
  effect: "read",
  input: z.strictObject({ user_id: userId }),
  run: ({ user_id }, { db }) => userRecord(db, user_id),
  concerns: ({ user_id }) => user_id,
});

const getOrderDetails = defineTool({
  name: "get_order_details",
  description: "Read an order: status, items, shipping address, tracking numbers and payments.",
  effect: "read",
  input: z.strictObject({ order_id: orderId }),
  run: ({ order_id }, { db }) => orderRecord(db, order_id),
  concerns: (_, order) => order.user_id,
});

const getProductDetails = defineTool({
  name: "get_product_details",
  description: "List every variant of a product, each with its item id, options, price and availability.",
  effect: "read",
  input: z.strictObject({ product_id: z.string().describe("A product id, which is not the same as an item id.") }),
  run: ({ product_id }, { db }) => productRecord(db, product_id),
});

const getItemDetails = defineTool({
  name: "get_item_details",
  description: "Read one variant: its options, price and availability.",
  effect: "read",
  input: z.strictObject({ item_id: z.string().describe("An item id, which is not the same as a product id.") }),
  run({ item_id }, { db }) {
    const variant = query.variantById(db).get({ id: item_id });
    if (!variant) throw new ToolError(`There is no item with the id "${item_id}".`);
    return variantRecord(variant);
  },
});

const listAllProductTypes = defineTool({
  name: "list_all_product_types",
  description: "List the name and product id of everything the shop sells.",
  effect: "read",
  input: z.strictObject({}),
  run(_, { db }) {
    const catalogue = query.productsByName(db).all();
    return Object.fromEntries(catalogue.map(({ name, id }) => [name, id]));
  },
});

export const reads = [
  findUserIdByEmail,
  findUserIdByNameZip,
  getUserDetails,
  getOrderDetails,
  getProductDetails,
  getItemDetails,
  listAllProductTypes,
];
