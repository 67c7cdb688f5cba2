import type { Generated, GenerateOptions } from "../../../../src/define.js";
import { compose, type Kit } from "../../../common/hard/compose.js";
import { ARTICLES } from "../articles.js";
import { RULES } from "../rules.js";
import type { HardSchema } from "../schema.js";
import { DAYS, TODAY } from "../terms.js";
import { accountWrites } from "../tools/account-writes.js";
import { orderWrites } from "../tools/order-writes.js";
import type { Account } from "./account.js";
import { newCaller } from "./caller.js";
import { discountAudit, lateDeliveries, pointsAudit, priceAudit, shippingAudit } from "./parts/audits.js";
import { cheapestBasket } from "./parts/basket.js";
import { damage, priceProtection, warranty } from "./parts/claims.js";
import { exchange } from "./parts/exchange.js";
import { bestTier, topUp } from "./parts/membership.js";
import { bestReturn, plainReturn, secondThoughts } from "./parts/returns.js";
import { cancellation, deadline, redirection } from "./parts/unshipped.js";
import { seedOf } from "./rows.js";
import { storeOf } from "./store.js";

export const kit: Kit<Account> = {
  charter: {
    rules: Object.values(RULES),
    articles: ARTICLES,
    elsewhere: ["trade accounts", "showroom purchases", "goods from marketplace sellers"],
    today: TODAY,
    days: DAYS,
  },
  parts: [
    plainReturn,
    exchange,
    cancellation,
    deadline,
    warranty,
    damage,
    priceProtection,
    topUp,
    lateDeliveries,
    shippingAudit,
    redirection,
    bestTier,
    secondThoughts,
    priceAudit,
    pointsAudit,
    discountAudit,
    cheapestBasket,
    bestReturn,
  ],
  writes: [...orderWrites, ...accountWrites].map(({ name }) => name),
  newCaller,
};

export function generate(options: GenerateOptions): Generated<HardSchema> {
  const { documents, composed } = compose(kit, options);
  const accounts = composed.map(({ account }) => account);
  return { documents, seed: seedOf(storeOf(options.random), accounts), tasks: composed.map(({ task }) => task) };
}
