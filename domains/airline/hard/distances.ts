import type { Route } from "../journeys.js";

/** In miles, from each hub. */
const DISTANCES: Record<string, Record<string, number>> = {
  DEN: { ORD: 888, SEA: 1024, SFO: 967, LAX: 862, PHX: 602, ATL: 1199, MIA: 1709, BOS: 1754, PHL: 1558 },
  ORD: { SEA: 1721, SFO: 1846, LAX: 1745, PHX: 1440, ATL: 606, MIA: 1197, BOS: 867, PHL: 678 },
};

export const HUBS = ["DEN", "ORD"] as const;
export const HAULS = ["short", "medium", "long"] as const;
/** The least distance of each haul but the first. */
export const HAUL_FROM = { medium: 1000, long: 1600 };

export const distanceOf = ({ origin, destination }: Route): number =>
  DISTANCES[origin]?.[destination] ?? DISTANCES[destination]?.[origin] ?? 0;

export function haulOf(route: Route): (typeof HAULS)[number] {
  const distance = distanceOf(route);
  if (distance >= HAUL_FROM.long) return "long";
  return distance >= HAUL_FROM.medium ? "medium" : "short";
}
