import { addDays } from "../../../common/hard/days.js";
import { type Part, suppose } from "../../../common/hard/part.js";
import { TODAY } from "../../carrier.js";
import { type Account, call, caseOf, type Facts, familyLines, lineOf, sell } from "../account.js";
import { spoken } from "../calendar.js";
import { COUNTRIES, PASS_DAYS, passName, ZONES, type Zone, zoneOf } from "../catalogue.js";
import { cite, deviceName, type Look, listed, saying } from "../request.js";
import { rules } from "../rules.js";

const PRICES = { 1: rules.dayPass, 3: rules.shortPass, 7: rules.weekPass };

/** The one cheapest set of passes for a trip. A day with no zone is at sea. */
export function cheapestPasses(look: Look, facts: Facts, days: readonly (Zone | undefined)[]) {
  const offers = ZONES.flatMap((zone, reach) =>
    PASS_DAYS.map((length) => ({
      name: passName(zone, length),
      reach,
      length,
      price: look(PRICES[length], { ...facts, zone }),
    })),
  );
  const reaches = days.map((zone) => (zone ? ZONES.indexOf(zone) : -1));
  // For the first so many days: the least cost, and each set of passes that has it.
  const best = [{ cost: 0, sets: [[] as string[]] }];
  for (let end = 1; end <= days.length; end++) {
    const ways = best.flatMap(({ cost, sets }, start) => {
      const farthest = Math.max(...reaches.slice(start, end));
      if (farthest < 0) return [{ cost, sets }];
      return offers
        .filter(({ reach, length }) => reach >= farthest && length >= end - start)
        .map(({ name, price }) => ({ cost: cost + price, sets: sets.map((set) => [...set, name]) }));
    });
    const cost = Math.min(...ways.map((way) => way.cost));
    const sets = ways.filter((way) => way.cost === cost).flatMap((way) => way.sets.map((set) => set.toSorted()));
    best.push({ cost, sets: [...new Map(sets.map((set) => [set.join(), set])).values()] });
  }
  const { cost = 0, sets: [passes, tied] = [] } = best.at(-1) ?? {};
  suppose(passes && !tied, "one set of passes is cheapest");
  return { passes, cost };
}

export const travelPasses: Part<Account> = {
  name: "travel-passes",
  from: 1,
  weight: 2,
  draw(account, scene) {
    const { random, say, level } = scene;
    const travellers = random.shuffle(familyLines(account)).slice(0, level > 3 ? random.int(1, 2) : 1);
    const stops: (string | undefined)[] = random
      .shuffle(Object.values(COUNTRIES).flat())
      .slice(0, 2 + Math.ceil(level / 2));
    if (random.next() < 0.5) stops.splice(random.int(1, stops.length - 1), 0, undefined);
    const start = addDays(TODAY, random.int(6, 30));
    const days: (Zone | undefined)[] = [];
    const legs = stops.map((country) => {
      const [first, length] = [addDays(start, days.length), random.int(2, country ? 6 : 3)];
      days.push(...Array.from({ length }, () => (country ? zoneOf(country, first) : undefined)));
      return `${country ? `in ${country}` : "on a ship at sea"} from ${spoken(first)} to ${spoken(addDays(first, length - 1))}`;
    });
    const names = listed(travellers.map((line) => deviceName(line)));
    const words = [
      say(`There is a trip coming up, with ${names} going along.`, `Some travel is planned, and it involves ${names}.`),
      say(
        `Counting both ends of each stay, it will be ${listed(legs)}.`,
        `The itinerary, first and last days included: ${legs.join("; ")}.`,
      ),
      say(
        "I want every day that can be covered by a travel pass to be covered, for the lowest total price.",
        "Sell me the cheapest mix of travel passes that leaves no coverable day out.",
      ),
    ];
    return {
      ...saying(scene, words, "add travel passes for the trip", ["buy or book the passes", "enable roaming"]),
      solve(account, reading) {
        cite(reading, "Travel passes", "Zones and their countries", "Countries that changed zone");
        const why: string[] = [];
        const actions = travellers.flatMap(({ id }) => {
          const line = lineOf(account, id);
          const { passes, cost } = cheapestPasses(reading.look, caseOf(account, line), days);
          const isOff = !line.row.roaming_enabled;
          why.push(
            `For ${id}, ${listed(passes)} cost $${cost}, and any other cover costs more.${isOff ? " Its roaming is off." : ""}`,
          );
          return [
            sell("add_travel_passes", account, line, cost, { passes }),
            ...(isOff ? [call("enable_roaming", account, { line_id: id })] : []),
          ];
        });
        return { actions, why };
      },
    };
  },
};
