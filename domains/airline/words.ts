import { CITIES } from "./airports.js";
import type { Passenger } from "./records.js";
import type { Cabin } from "./schema.js";

// How customers and the reference agent put things.

export const NUMBER_WORDS = "no one two three four five six seven eight nine ten eleven twelve".split(" ");

export const cityName = (airport: string): string => CITIES[airport] ?? airport;
export const cabinName = (cabin: Cabin): string => cabin.replace("_", " ");
export const fullName = ({ first_name, last_name }: Omit<Passenger, "dob">): string => `${first_name} ${last_name}`;
export const dollars = (amount: number): string => `$${amount.toLocaleString("en-US")}`;

const dayFormat = new Intl.DateTimeFormat("en-US", { month: "long", day: "numeric", timeZone: "UTC" });

/** "May 20" */
export const dayName = (date: string): string => dayFormat.format(Date.parse(date));

/** "May 20, 2024" */
export const dateName = (date: string): string => `${dayName(date)}, ${date.slice(0, 4)}`;

/** "two checked bags" */
export function counted(count: number, noun: string): string {
  return `${NUMBER_WORDS[count] ?? count} ${noun}${count === 1 ? "" : "s"}`;
}

const listFormat = new Intl.ListFormat("en-GB");

/** "a, b and c" */
export const listed = (items: readonly string[]): string => listFormat.format(items);
