import type { Random } from "../../../src/define.js";
import { type Address, inventDigits, type Person, peopleFrom } from "../../common/people.js";
import { sumMoney } from "../money.js";
import type { LineRecord, MethodRecord, ProductRecord, UserRecord, VariantRecord } from "../records.js";
import type { ShopRecords, StoredOrder } from "../rows.js";
import { inventCatalogue } from "./catalogue.js";
import { chance, ensure, pickFrom } from "./draw.js";

/** An order has a first line, which customers name it by. */
export type Order = StoredOrder & { items: [LineRecord, ...LineRecord[]] };
type GiftCard = Extract<MethodRecord, { balance: unknown }> & { balance: number };

interface OrderDetails {
  items?: LineRecord[];
  paidWith?: MethodRecord;
  address?: Address;
}

/** The most that a gift card holds, in dollars, unless a plot sets its balance. */
export const MAX_GIFT_CARD = 90;
const BRANDS = ["visa", "mastercard", "discover"];
const SEED_STATUSES = ["pending", "processed", "delivered", "delivered", "cancelled"] as const;

export const totalOf = (lines: readonly { price: number }[]): number => sumMoney(lines.map(({ price }) => price));

const keyedBy = <T>(records: readonly T[], key: (record: T) => string) =>
  Object.fromEntries(records.map((record) => [key(record), record]));

export class Shop {
  readonly catalogue: ProductRecord[];
  readonly newPerson: () => Person;
  private readonly customers: Customer[] = [];
  private readonly usedDigits = new Set<string>();

  constructor(readonly random: Random) {
    this.catalogue = inventCatalogue(random, () => this.newDigits(10));
    this.newPerson = peopleFrom(random);
  }

  newDigits(length: number): string {
    const digits = inventDigits(this.random, length);
    if (this.usedDigits.has(digits)) return this.newDigits(length);
    this.usedDigits.add(digits);
    return digits;
  }

  variantsOf({ product_id }: { product_id: string }): VariantRecord[] {
    return Object.values(this.catalogue.find((product) => product.product_id === product_id)?.variants ?? {});
  }

  /** A customer joins the database only once their task has worked out. */
  admit(customer: Customer): void {
    this.customers.push(customer, ...customer.related);
  }

  records(): ShopRecords {
    const orders = this.customers.flatMap((customer) => this.random.shuffle(customer.orders));
    return {
      products: keyedBy(this.catalogue, (product) => product.product_id),
      users: Object.fromEntries(this.customers.map((customer) => [customer.person.id, customer.profile()])),
      orders: keyedBy(orders, (order) => order.order_id),
    };
  }
}

/** An account that a task furnishes as it goes. It starts with a card and an order or two that play no part. */
export class Customer {
  readonly random: Random;
  readonly orders: Order[] = [];
  /** Other accounts that this customer's task needs. */
  readonly related: Customer[] = [];
  readonly card: MethodRecord;
  private readonly methods: MethodRecord[] = [];
  private readonly unbought: ProductRecord[];
  private gift: GiftCard | undefined;

  constructor(
    readonly shop: Shop,
    readonly person: Person = shop.newPerson(),
  ) {
    this.random = shop.random;
    this.unbought = this.random.shuffle(shop.catalogue);
    this.card = this.addCard();
    if (chance(this.random, 0.4)) this.giftCard();
    if (chance(this.random, 0.5)) this.otherMethod();
    for (let left = this.random.int(1, 2); left > 0; left--) this.order(this.random.pick(SEED_STATUSES));
  }

  giftCard(): GiftCard {
    if (!this.gift) {
      const id = `gift_card_${this.shop.newDigits(7)}`;
      this.gift = { source: "gift_card", id, balance: this.random.int(500, MAX_GIFT_CARD * 100) / 100 };
      this.methods.push(this.gift);
    }
    return this.gift;
  }

  /** PayPal or a second card: neither `card` nor the gift card. */
  otherMethod(): MethodRecord {
    const existing = this.methods.find((method) => method !== this.card && method !== this.gift);
    if (existing) return existing;
    if (chance(this.random, 0.4)) return this.addCard();
    const paypal: MethodRecord = { source: "paypal", id: `paypal_${this.shop.newDigits(7)}` };
    this.methods.push(paypal);
    return paypal;
  }

  /** A product that is on none of the customer's orders, so that its name points to one line. */
  newProduct(): ProductRecord {
    const product = this.unbought.pop();
    ensure(product);
    return product;
  }

  line(product = this.newProduct(), variant = pickFrom(this.random, this.shop.variantsOf(product))): LineRecord {
    const { item_id, price, options } = variant;
    return { name: product.name, product_id: product.product_id, item_id, price, options };
  }

  /** An order with these items, or with one to three others. */
  order(status: Order["status"], details: OrderDetails = {}): Order {
    const { paidWith = this.card, address = this.person.address } = details;
    const [first, ...rest] = details.items ?? Array.from({ length: this.random.int(1, 3) }, () => this.line());
    ensure(first);
    const items: Order["items"] = [first, ...rest];
    const entry = { amount: totalOf(items), payment_method_id: paidWith.id };
    const shipped = status === "processed" || status === "delivered";
    const order: Order = {
      order_id: `#W${this.shop.newDigits(7)}`,
      user_id: this.person.id,
      address,
      items,
      status,
      fulfillments: shipped
        ? [{ tracking_id: [this.shop.newDigits(12)], item_ids: items.map((line) => line.item_id) }]
        : [],
      payment_history: [{ transaction_type: "payment", ...entry }],
    };
    if (status === "cancelled") order.payment_history.push({ transaction_type: "refund", ...entry });
    this.orders.push(order);
    return order;
  }

  /** An order that holds these lines among up to two others. */
  orderWith(status: Order["status"], ...lines: LineRecord[]): Order {
    const others = Array.from({ length: this.random.int(0, 2) }, () => this.line());
    return this.order(status, { items: this.random.shuffle([...lines, ...others]) });
  }

  stranger(): Customer {
    return this.relate(this.shop.newPerson());
  }

  secondAccount(): Customer {
    const { firstName, lastName } = this.person;
    const { address } = this.shop.newPerson();
    ensure(address.zip !== this.person.address.zip);
    const digits = this.shop.newDigits(6);
    const id = `${firstName}_${lastName}_${digits}`.toLowerCase();
    return this.relate({ firstName, lastName, id, address, email: `${lastName.toLowerCase()}${digits}@example.com` });
  }

  profile(): UserRecord {
    const { id, firstName, lastName, address, email } = this.person;
    return {
      user_id: id,
      name: { first_name: firstName, last_name: lastName },
      address,
      email,
      payment_methods: keyedBy(this.random.shuffle(this.methods), (method) => method.id),
      orders: this.orders.map((order) => order.order_id),
    };
  }

  private relate(person: Person): Customer {
    const other = new Customer(this.shop, person);
    this.related.push(other);
    return other;
  }

  private addCard(): MethodRecord {
    const last_four = inventDigits(this.random, 4);
    ensure(this.methods.every((method) => method.last_four !== last_four));
    const id = `credit_card_${this.shop.newDigits(7)}`;
    const card: MethodRecord = { source: "credit_card", id, brand: this.random.pick(BRANDS), last_four };
    this.methods.push(card);
    return card;
  }
}
