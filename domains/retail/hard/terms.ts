export const TODAY = "2025-07-15";
/** How far back orders go. It reaches into last year, for the sake of yearly allowances. */
export const DAYS = 240;

// Tiers and carriers have no rank, since each seed draws what they offer.
export const TIERS = ["Harbor", "Meadow", "Summit"] as const;
export const CARRIERS = ["Arrowpost", "Bluecart", "Coastline", "Dunlin"] as const;
export const CATEGORIES = ["kitchen", "outdoor", "electronics", "furnishings"] as const;
export const ZONES = ["East", "Central", "West"] as const;
export const STATUSES = ["pending", "packed", "shipped", "delivered", "cancelled"] as const;
export const REMEDIES = ["repair", "replacement", "parts kit"] as const;

export const ORDER_REFUNDS = ["late delivery", "shipping overcharge", "missed basket discount"] as const;
export const ITEM_REFUNDS = ["price overcharge", "price protection", "damage"] as const;
export const REASONS = [
  ...ORDER_REFUNDS,
  ...ITEM_REFUNDS,
  "return",
  "exchange",
  "cancellation",
  "shipping change",
  "warranty service",
] as const;

export type Tier = (typeof TIERS)[number];
export type Carrier = (typeof CARRIERS)[number];
export type Category = (typeof CATEGORIES)[number];
export type Zone = (typeof ZONES)[number];
export type Status = (typeof STATUSES)[number];
export type Remedy = (typeof REMEDIES)[number];
export type Reason = (typeof REASONS)[number];

export const STATES: Record<Zone, readonly string[]> = {
  East: ["FL", "GA", "MD", "NC", "PA", "RI", "VA", "VT"],
  Central: ["NE", "OH", "OK", "TN", "WI"],
  West: ["AZ", "CA", "ID", "NM", "WA"],
};

export const ORDERS_PER_PAGE = 15;
export const POINTS_PER_BLOCK = 100;
/** A late-delivery refund is at most this percentage of the subtotal. */
export const LATE_CAP = 20;
export const FREE_SERVICE_DAYS = 45;
export const RECENT_SWITCH_DAYS = 90;
