import type { Generated, GenerateOptions } from "../../../../src/define.js";
import { compose, type Kit } from "../../../common/hard/compose.js";
import type { Part } from "../../../common/hard/part.js";
import { ARTICLES } from "../articles.js";
import { RULES } from "../rules.js";
import type { HardSchema } from "../schema.js";
import { DAYS, TODAY } from "../terms.js";
import { accountWrites } from "../tools/account-writes.js";
import { orderWrites } from "../tools/order-writes.js";
import type { Account } from "./account.js";
import { newCaller } from "./caller.js";
import { discountAudit, lateDeliveries, pointsAudit, priceAudit, shippingAudit } from "./parts/audits.js";
import { fullBudget, splitBasket } from "./parts/basket.js";
import { damage, priceProtection, warranty } from "./parts/claims.js";
import { exchange } from "./parts/exchange.js";
import { bestTier, topUp } from "./parts/membership.js";
import { bestReturn, plainReturn, secondThoughts } from "./parts/returns.js";
import { cancellation, deadline, redirection } from "./parts/unshipped.js";
import { seedOf } from "./rows.js";
import { storeOf } from "./store.js";

/** A part that takes a search. It is drawn often, and counted, since the upper levels must have some. */
const asSearch = (part: Part<Account>): Part<Account> => ({
  ...part,
  weight: 8,
  draw(account, scene) {
    account.searches++;
    return part.draw(account, scene);
  },
});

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
    ...[splitBasket, fullBudget, bestReturn].map(asSearch),
  ],
  writes: [...orderWrites, ...accountWrites].map(({ name }) => name),
  newCaller,
};

export function generate(options: GenerateOptions): Generated<HardSchema> {
  const { documents, accountNotes, composed } = compose(kit, options);
  const accounts = composed.map(({ account }) => account);
  const seed = { ...seedOf(storeOf(options.random), accounts), accountNotes };
  return { documents, seed, tasks: composed.map(({ task }) => task) };
}
