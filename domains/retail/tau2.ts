import type { Tau2Mapping } from "../../src/define.js";
import { rowsOf, type ShopRecords } from "./rows.js";
import type { RetailSchema } from "./schema.js";

export const tau2: Tau2Mapping<RetailSchema> = {
  stores: { agent: "db.json" },
  // τ²-bench stores its records in the shape of the tools' results.
  rows: ({ agent }) => rowsOf(agent as unknown as ShopRecords),
};
