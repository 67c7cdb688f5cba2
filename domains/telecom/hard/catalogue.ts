export const FAMILIES = ["starter", "standard", "premium"] as const;
export type Family = (typeof FAMILIES)[number];

export const FEATURES = ["hotspot", "voicemail_text"] as const;
export type Feature = (typeof FEATURES)[number];
export const ADD_ONS = [...FEATURES, "extra_5gb", "extra_12gb"] as const;
export type AddOn = (typeof ADD_ONS)[number];
export const EXTRA_GB: Partial<Record<AddOn, number>> = { extra_5gb: 5, extra_12gb: 12 };

export interface Plan {
  plan_id: string;
  family: Family;
  data_gb: number;
  list_price: number;
  includes: readonly Feature[];
}

const plansOf = (family: Family, includes: readonly Feature[], prices: Record<number, number>): Plan[] =>
  Object.entries(prices).map(([gb, list_price]) => ({
    plan_id: `${family}_${gb}`,
    family,
    data_gb: Number(gb),
    list_price,
    includes,
  }));

export const PLANS = [
  ...plansOf("starter", [], { 6: 27, 14: 38, 24: 51 }),
  ...plansOf("standard", ["hotspot"], { 10: 39, 20: 53, 35: 68 }),
  ...plansOf("premium", FEATURES, { 16: 56, 30: 71, 50: 87 }),
];

/** No two have the same storage, and more of it does not always cost more. */
export const MODELS = [
  { model: "Wren 9", storage_gb: 64, price: 430 },
  { model: "Halcyon 4", storage_gb: 96, price: 585 },
  { model: "Wren 9 Plus", storage_gb: 128, price: 540 },
  { model: "Corvid S5", storage_gb: 192, price: 765 },
  { model: "Halcyon 4 Max", storage_gb: 256, price: 720 },
  { model: "Corvid S5 Pro", storage_gb: 384, price: 935 },
  { model: "Tern Fold 2", storage_gb: 512, price: 1240 },
  { model: "Corvid Ultra", storage_gb: 768, price: 1115 },
  { model: "Tern Studio", storage_gb: 1024, price: 1490 },
] as const;

/** Nearest first. A pass also covers the zones before its own. */
export const ZONES = ["near", "middle", "far"] as const;
export type Zone = (typeof ZONES)[number];

export const COUNTRIES: Record<Zone, readonly string[]> = {
  near: ["Canada", "Mexico", "Ireland", "Portugal", "Iceland"],
  middle: ["Norway", "Turkey", "Chile", "Japan", "Morocco"],
  far: ["Kenya", "Vietnam", "Peru", "India", "Fiji"],
};

export const ZONE_MOVES: readonly { country: string; zone: Zone; from: string }[] = [
  { country: "Iceland", zone: "middle", from: "2024-12-01" },
  { country: "Turkey", zone: "far", from: "2025-01-01" },
  { country: "Peru", zone: "middle", from: "2024-11-15" },
];

export function zoneOf(country: string, date: string): Zone {
  const moved = ZONE_MOVES.find((move) => move.country === country && move.from <= date);
  const zone = moved?.zone ?? ZONES.find((candidate) => COUNTRIES[candidate].includes(country));
  if (!zone) throw new RangeError(`${country} is in no zone.`);
  return zone;
}

export const PASS_DAYS = [1, 3, 7] as const;
export const passName = (zone: Zone, days: number): string => `${zone}_${days}_day`;
export const PASSES = ZONES.flatMap((zone) => PASS_DAYS.map((days) => passName(zone, days)));
