import { integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { accountNotes } from "../../common/hard/notes.js";
import { paymentMethods, products, users, variants } from "../schema.js";
import { CARRIERS, CATEGORIES, REASONS, REMEDIES, STATUSES, TIERS } from "./terms.js";

const flag = (name: string) => integer(name, { mode: "boolean" }).notNull();
const userId = () =>
  text("user_id")
    .notNull()
    .references(() => users.id);
const productId = () =>
  text("product_id")
    .notNull()
    .references(() => products.id);
const itemId = () =>
  text("item_id")
    .notNull()
    .references(() => variants.id);
const paymentMethodId = () =>
  text("payment_method_id")
    .notNull()
    .references(() => paymentMethods.id);

export const productTraits = sqliteTable("product_traits", {
  productId: productId().primaryKey(),
  category: text({ enum: CATEGORIES }).notNull(),
  bulky: flag("bulky"),
});

export const sales = sqliteTable(
  "sales",
  {
    productId: productId(),
    firstDay: text("first_day").notNull(),
    lastDay: text("last_day").notNull(),
    percentOff: integer("percent_off").notNull(),
  },
  (sale) => [primaryKey({ columns: [sale.productId, sale.firstDay] })],
);

export const members = sqliteTable("members", { userId: userId().primaryKey(), points: integer().notNull() });

export const tiers = sqliteTable(
  "tiers",
  { userId: userId(), since: text().notNull(), tier: text({ enum: TIERS }).notNull() },
  (row) => [primaryKey({ columns: [row.userId, row.since] })],
);

export const addresses = sqliteTable("addresses", {
  id: text().primaryKey(),
  userId: userId(),
  label: text().notNull(),
  street: text().notNull(),
  city: text().notNull(),
  state: text().notNull(),
});

export const coupons = sqliteTable("coupons", {
  code: text().primaryKey(),
  userId: userId(),
  /** A percentage of this category's items where there is one, and otherwise dollars. */
  off: integer().notNull(),
  category: text({ enum: CATEGORIES }),
  minimum: integer().notNull(),
  stackable: flag("stackable"),
  expiresOn: text("expires_on").notNull(),
  used: flag("used"),
});

const shipment = () => ({
  id: text().primaryKey(),
  userId: userId(),
  carrier: text({ enum: CARRIERS }).notNull(),
  addressId: text("address_id")
    .notNull()
    .references(() => addresses.id),
});

export const orders = sqliteTable("orders", {
  ...shipment(),
  status: text({ enum: STATUSES }).notNull(),
  placedOn: text("placed_on").notNull(),
  deliveredOn: text("delivered_on"),
  paymentMethodId: paymentMethodId(),
  basketDiscount: real("basket_discount").notNull(),
  shippingFee: real("shipping_fee").notNull(),
  points: integer().notNull(),
});

const orderId = () =>
  text("order_id")
    .notNull()
    .references(() => orders.id);

export const orderLines = sqliteTable(
  "order_lines",
  {
    orderId: orderId(),
    itemId: itemId(),
    listPrice: real("list_price").notNull(),
    onSale: flag("on_sale"),
    price: real().notNull(),
    returnedOn: text("returned_on"),
    exchangedFor: text("exchanged_for").references(() => variants.id),
  },
  (line) => [primaryKey({ columns: [line.orderId, line.itemId] })],
);

// What follows is keyed by the record and the day, so that neither the order of calls nor their splitting shows.
const dated = () => ({ orderId: orderId(), date: text().notNull() });

/** Money that moved after an order was paid. */
export const adjustments = sqliteTable(
  "adjustments",
  {
    ...dated(),
    reason: text({ enum: REASONS }).notNull(),
    /** Empty for the order as a whole. */
    itemId: text("item_id").notNull(),
    type: text({ enum: ["payment", "refund"] }).notNull(),
    amount: real().notNull(),
    paymentMethodId: paymentMethodId(),
  },
  (row) => [primaryKey({ columns: [row.orderId, row.date, row.reason, row.itemId] })],
);

export const returns = sqliteTable("returns", { ...dated(), freeLabel: flag("free_label") }, (row) => [
  primaryKey({ columns: [row.orderId, row.date] }),
]);

export const warrantyClaims = sqliteTable(
  "warranty_claims",
  { ...dated(), itemId: itemId(), remedy: text({ enum: REMEDIES }).notNull() },
  (row) => [primaryKey({ columns: [row.orderId, row.date, row.itemId] })],
);

export const addedPoints = sqliteTable("added_points", { ...dated(), points: integer().notNull() }, (row) => [
  primaryKey({ columns: [row.orderId, row.date] }),
]);

/** Orders placed today. */
export const newOrders = sqliteTable("new_orders", {
  ...shipment(),
  itemIds: text("item_ids", { mode: "json" }).$type<string[]>().notNull(),
});

export const newOrderPayments = sqliteTable(
  "new_order_payments",
  {
    orderId: text("order_id")
      .notNull()
      .references(() => newOrders.id),
    paymentMethodId: paymentMethodId(),
    amount: real().notNull(),
  },
  (row) => [primaryKey({ columns: [row.orderId, row.paymentMethodId] })],
);

export const schema = {
  products,
  variants,
  users,
  paymentMethods,
  productTraits,
  sales,
  members,
  tiers,
  addresses,
  coupons,
  orders,
  orderLines,
  adjustments,
  returns,
  warrantyClaims,
  addedPoints,
  newOrders,
  newOrderPayments,
  accountNotes,
};

export type HardSchema = typeof schema;
