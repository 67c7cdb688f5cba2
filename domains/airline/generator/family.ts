import type { Customer, CustomerSpec, Database } from "./database.js";
import type { Part } from "./parts.js";
import { addBystanders } from "./trips.js";

/** One way to make a task. It adds the caller to the database before anyone else, and gives the matters they raise. */
export interface Recipe {
  /** What the task tests, for readers. */
  description: string;
  /** Whether the task also belongs to the `gate` split. */
  gate?: boolean;
  draw(database: Database): Part[];
}

export interface Family {
  name: string;
  recipes: readonly Recipe[];
}

/** A customer who already has a trip or two that the task is not about. */
export function frequentFlyer(database: Database, spec?: CustomerSpec): Customer {
  const customer = database.addCustomer(spec);
  addBystanders(customer);
  return customer;
}
