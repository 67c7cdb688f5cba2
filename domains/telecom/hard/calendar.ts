import type { Random } from "../../../src/define.js";
import { addDays, daysBetween } from "../../common/hard/days.js";
import { TODAY } from "../carrier.js";

/** The last days of the months whose use is on record. The first has no charges, and only rolls over. */
export const MONTH_ENDS = ["2024-09-30", "2024-10-31", "2024-11-30", "2024-12-31", "2025-01-31"];
export const WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

const LONG = new Intl.DateTimeFormat("en-US", { dateStyle: "long", timeZone: "UTC" });

export const weekdayOf = (date: string): number => new Date(date).getUTCDay();
export const dayOfMonth = (date: string): number => Number(date.slice(8, 10));
export const monthOf = (date: string): string => date.slice(0, 7);
export const spoken = (date: string): string => LONG.format(new Date(date));
export const ageOf = (date: string): number => daysBetween(date, TODAY);
export const pastDay = (random: Random, least: number, most: number): string =>
  addDays(TODAY, -random.int(least, most));
