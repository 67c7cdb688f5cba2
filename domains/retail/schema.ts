import { sql } from "drizzle-orm";
import { index, integer, primaryKey, real, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

export type Options = Record<string, string>;

export const CANCEL_REASONS = ["no longer needed", "ordered by mistake"] as const;

const ORDER_STATUSES = [
  "pending",
  "pending (item modified)",
  "processed",
  "delivered",
  "cancelled",
  "exchange requested",
  "return requested",
] as const;

const PAYMENT_SOURCES = ["credit_card", "gift_card", "paypal"] as const;
const TRANSACTION_TYPES = ["payment", "refund"] as const;

const addressColumns = () => ({
  address1: text().notNull(),
  address2: text().notNull(),
  city: text().notNull(),
  country: text().notNull(),
  state: text().notNull(),
  zip: text().notNull(),
});

export const products = sqliteTable("products", {
  id: text().primaryKey(),
  name: text().notNull().unique(),
});

export const variants = sqliteTable("variants", {
  id: text().primaryKey(),
  productId: text("product_id")
    .notNull()
    .references(() => products.id),
  options: text({ mode: "json" }).$type<Options>().notNull(),
  available: integer({ mode: "boolean" }).notNull(),
  price: real().notNull(),
});

export const users = sqliteTable(
  "users",
  {
    id: text().primaryKey(),
    firstName: text("first_name").notNull(),
    lastName: text("last_name").notNull(),
    email: text().notNull(),
    ...addressColumns(),
  },
  (user) => [
    uniqueIndex("users_by_email").on(sql`lower(${user.email})`),
    index("users_by_zip_and_name").on(user.zip, sql`lower(${user.lastName})`, sql`lower(${user.firstName})`),
  ],
);

const owner = () =>
  text("user_id")
    .notNull()
    .references(() => users.id);

export const paymentMethods = sqliteTable("payment_methods", {
  id: text().primaryKey(),
  userId: owner(),
  source: text({ enum: PAYMENT_SOURCES }).notNull(),
  brand: text(),
  lastFour: text("last_four"),
  /** Only gift cards have one. */
  balance: real(),
});

const paymentMethod = (name: string) => text(name).references(() => paymentMethods.id);

export const orders = sqliteTable("orders", {
  id: text().primaryKey(),
  userId: owner(),
  status: text({ enum: ORDER_STATUSES }).notNull(),
  ...addressColumns(),
  cancelReason: text("cancel_reason", { enum: CANCEL_REASONS }),
  exchangePaymentMethodId: paymentMethod("exchange_payment_method_id"),
  exchangePriceDifference: real("exchange_price_difference"),
  returnPaymentMethodId: paymentMethod("return_payment_method_id"),
});

const placeInOrder = () => ({
  orderId: text("order_id")
    .notNull()
    .references(() => orders.id),
  position: integer().notNull(),
});

const item = () =>
  text("item_id")
    .notNull()
    .references(() => variants.id);

/** One line for each unit bought, at the price paid. */
export const orderLines = sqliteTable(
  "order_lines",
  { ...placeInOrder(), itemId: item(), price: real().notNull() },
  (line) => [primaryKey({ columns: [line.orderId, line.position] })],
);

export const fulfillments = sqliteTable(
  "fulfillments",
  {
    ...placeInOrder(),
    trackingIds: text("tracking_ids", { mode: "json" }).$type<string[]>().notNull(),
    itemIds: text("item_ids", { mode: "json" }).$type<string[]>().notNull(),
  },
  (fulfillment) => [primaryKey({ columns: [fulfillment.orderId, fulfillment.position] })],
);

export const transactions = sqliteTable(
  "transactions",
  {
    ...placeInOrder(),
    type: text({ enum: TRANSACTION_TYPES }).notNull(),
    amount: real().notNull(),
    paymentMethodId: paymentMethod("payment_method_id").notNull(),
  },
  (entry) => [primaryKey({ columns: [entry.orderId, entry.position] })],
);

/** The items of a return or an exchange. Each list is kept sorted, so the order they were named in leaves no trace. */
export const requestItems = sqliteTable(
  "request_items",
  { ...placeInOrder(), role: text({ enum: ["returned", "exchanged", "replacement"] }).notNull(), itemId: item() },
  (entry) => [primaryKey({ columns: [entry.orderId, entry.role, entry.position] })],
);

export const schema = {
  products,
  variants,
  users,
  paymentMethods,
  orders,
  orderLines,
  fulfillments,
  transactions,
  requestItems,
};

export type RetailSchema = typeof schema;
