import { asc, eq, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import { prepared } from "../../../src/define.js";
import { products, variants } from "../schema.js";
import * as table from "./schema.js";

const id = sql.placeholder("id");

const rowsBy = <Table extends SQLiteTable>(from: Table, key: SQLiteColumn, ...order: SQLiteColumn[]) =>
  prepared((db) =>
    db
      .select()
      .from(from)
      .where(eq(key, id))
      .orderBy(...[key, ...order].map(asc))
      .prepare(),
  );

const { addedPoints, addresses, adjustments, coupons, orderLines, orders, productTraits, returns } = table;
const { members, sales, tiers, warrantyClaims } = table;

export const memberById = rowsBy(members, members.userId);
export const tiersOfUser = rowsBy(tiers, tiers.userId, tiers.since);
export const addressById = rowsBy(addresses, addresses.id);
export const addressesOfUser = rowsBy(addresses, addresses.userId, addresses.label);
export const couponsOfUser = rowsBy(coupons, coupons.userId, coupons.code);
export const orderById = rowsBy(orders, orders.id);
export const ordersOfUser = rowsBy(orders, orders.userId, orders.placedOn, orders.id);
export const adjustmentsOfOrder = rowsBy(
  adjustments,
  adjustments.orderId,
  adjustments.date,
  adjustments.reason,
  adjustments.itemId,
);
export const returnsOfOrder = rowsBy(returns, returns.orderId, returns.date);
export const claimsOfOrder = rowsBy(warrantyClaims, warrantyClaims.orderId, warrantyClaims.date, warrantyClaims.itemId);
export const pointsOfOrder = rowsBy(addedPoints, addedPoints.orderId, addedPoints.date);
export const salesOfProduct = rowsBy(sales, sales.productId, sales.firstDay);

export const linesOfOrder = prepared((db) =>
  db
    .select({ line: orderLines, name: products.name, options: variants.options, traits: productTraits })
    .from(orderLines)
    .innerJoin(variants, eq(variants.id, orderLines.itemId))
    .innerJoin(products, eq(products.id, variants.productId))
    .innerJoin(productTraits, eq(productTraits.productId, products.id))
    .where(eq(orderLines.orderId, id))
    .orderBy(products.name)
    .prepare(),
);

export const catalogue = prepared((db) =>
  db
    .select({
      name: products.name,
      product_id: products.id,
      category: productTraits.category,
      bulky: productTraits.bulky,
    })
    .from(products)
    .innerJoin(productTraits, eq(productTraits.productId, products.id))
    .orderBy(products.name)
    .prepare(),
);
