import { otherCustomer, switchAccount, wrongDetails } from "./callers.js";
import { rankedPreference, superlative } from "./choices.js";
import { forbiddenWithFallback, handOver, refusalUnderPressure } from "./limits.js";
import { detailToLookUp } from "./look-ups.js";
import { amountsToReport, giftCardFunds } from "./money.js";
import { oneActionPerOrder, routine, severalOrders } from "./orders.js";
import { changeOfMind, hedge, switchOrder } from "./second-thoughts.js";

export const FAMILIES = [
  routine,
  rankedPreference,
  changeOfMind,
  severalOrders,
  forbiddenWithFallback,
  switchOrder,
  superlative,
  otherCustomer,
  oneActionPerOrder,
  hedge,
  detailToLookUp,
  refusalUnderPressure,
  switchAccount,
  amountsToReport,
  wrongDetails,
  giftCardFunds,
  handOver,
];
