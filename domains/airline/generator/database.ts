import type { Random } from "../../../src/define.js";
import { inventDigits, inventName, type Person, peopleFrom } from "../../common/people.js";
import type { Passenger, Reservation, User } from "../records.js";
import type { Records } from "../rows.js";
import { addDays } from "../rules.js";
import { MEMBERSHIPS, type Membership } from "../schema.js";
import { AIRPORTS, Timetable } from "./timetable.js";
import { need } from "./unsuitable.js";

export interface Trip extends Reservation {
  /** Whether the customer has its id at hand, or describes the trip instead. */
  knowsId: boolean;
}

/** An account, and the world that its owner's trips and requests are drawn from. */
export interface Customer {
  database: Database;
  random: Random;
  profile: User;
  /** Where all of the customer's trips start. */
  home: string;
  /** The customer, then the saved passengers, then people who are not on the profile. First names differ. */
  circle: Passenger[];
  trips: Trip[];
}

export interface CustomerSpec {
  membership?: Membership;
  /** Balances. */
  giftCards?: readonly number[];
  certificates?: readonly number[];
  /** The same person's first account. */
  sameAs?: Customer;
}

const ID_CHARACTERS = [..."ABCDEFGHJKLMNPQRSTUVWXYZ23456789"];
const CARD_BRANDS = ["visa", "mastercard", "discover"];
const CIRCLE_SIZE = 7;
export const SAVED_PASSENGERS = 2;

function birthDate(random: Random): string {
  return addDays("1952-01-01", random.int(0, 19_000));
}

function circleAround(random: Random, { firstName, lastName }: Person): Passenger[] {
  const circle = [{ first_name: firstName, last_name: lastName, dob: birthDate(random) }];
  while (circle.length < CIRCLE_SIZE) {
    const name = inventName(random);
    if (circle.some(({ first_name }) => first_name === name.firstName)) continue;
    const last_name = random.pick([lastName, name.lastName]);
    circle.push({ first_name: name.firstName, last_name, dob: birthDate(random) });
  }
  return circle;
}

function inventWallet(random: Random, spec: CustomerSpec): User["payment_methods"] {
  const some = (amount: () => number) => Array.from({ length: random.int(0, 1) }, amount);
  const { giftCards = some(() => random.int(15, 320)), certificates = some(() => 50 * random.int(2, 8)) } = spec;
  const brands = random.shuffle(CARD_BRANDS).slice(0, random.int(1, 2));
  const methods = [
    ...brands.map((brand) => ({ source: "credit_card" as const, brand, last_four: inventDigits(random, 4) })),
    ...giftCards.map((amount) => ({ source: "gift_card" as const, amount })),
    ...certificates.map((amount) => ({ source: "certificate" as const, amount })),
  ].map((method) => ({ ...method, id: `${method.source}_${inventDigits(random, 6)}` }));
  need(new Set(methods.map(({ id }) => id)).size === methods.length);
  return Object.fromEntries(random.shuffle(methods).map((method) => [method.id, method]));
}

/** The records under construction. Each task adds customers of its own, so that no task disturbs another. */
export class Database {
  readonly timetable: Timetable;
  readonly customers: Customer[] = [];
  private readonly nextPerson: () => Person;
  private readonly takenIds = new Set<string>();

  constructor(readonly random: Random) {
    this.timetable = new Timetable(random);
    this.nextPerson = peopleFrom(random);
  }

  addCustomer(spec: CustomerSpec = {}): Customer {
    const { random } = this;
    const { sameAs, membership = random.pick(MEMBERSHIPS) } = spec;
    const person = this.nextPerson();
    const circle = sameAs?.circle ?? circleAround(random, person);
    const [{ dob, ...name }] = circle as [Passenger];
    const handle = `${name.first_name}_${name.last_name}`.toLowerCase();
    const profile: User = {
      user_id: this.claim(() => `${handle}_${inventDigits(random, 4)}`),
      name,
      address: sameAs?.profile.address ?? person.address,
      email: sameAs ? `${handle}@work.example.com` : person.email,
      dob,
      payment_methods: inventWallet(random, spec),
      saved_passengers: circle.slice(1, 1 + SAVED_PASSENGERS),
      membership,
      reservations: [],
    };
    const customer = {
      database: this,
      random,
      profile,
      home: sameAs?.home ?? random.pick(AIRPORTS),
      circle,
      trips: [],
    };
    this.customers.push(customer);
    return customer;
  }

  /** A letter first and a digit inside, so that it reads as neither a number nor a word. */
  newReservationId(): string {
    const { random } = this;
    const some = (length: number) => Array.from({ length }, () => random.pick(ID_CHARACTERS)).join("");
    return this.claim(() => `${random.pick(ID_CHARACTERS.slice(0, 24))}${some(1)}${random.int(2, 9)}${some(3)}`);
  }

  records(): Records {
    const inBookingOrder = (trips: Trip[]) => trips.toSorted((a, b) => (a.created_at < b.created_at ? -1 : 1));
    return {
      flights: this.timetable.flights,
      users: this.customers.map(({ profile, trips }) => ({
        ...profile,
        reservations: inBookingOrder(trips).map((trip) => trip.reservation_id),
      })),
      reservations: this.customers.flatMap(({ trips }) => trips),
    };
  }

  private claim(invent: () => string): string {
    const id = invent();
    if (this.takenIds.has(id)) return this.claim(invent);
    this.takenIds.add(id);
    return id;
  }
}
