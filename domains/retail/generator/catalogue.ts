import type { Random } from "../../../src/define.js";
import type { ProductRecord } from "../records.js";
import type { Options } from "../schema.js";
import { chance } from "./draw.js";

/** Name, lowest price in dollars, and three options. The first option is a size, with its values from small to large. */
const RANGE: [name: string, price: number, ...options: string[]][] = [
  ["Stovetop Kettle", 35, "capacity: 1-quart, 2-quart, 3-quart", "finish: copper, enamel", "handle: beech, silicone"],
  ["Reading Lamp", 45, "height: 14-inch, 18-inch, 24-inch", "shade: linen, glass", "base: brass, marble, oak"],
  ["Rain Jacket", 90, "size: small, medium, large", "color: olive, navy, mustard", "lining: mesh, fleece"],
  ["Camping Tent", 180, "size: 2-person, 4-person, 6-person", "color: moss, sand", "frame: aluminum, fiberglass"],
  ["Chef Knife", 60, "length: 6-inch, 8-inch, 10-inch", "blade: carbon, stainless", "handle: walnut, resin"],
  ["Wool Blanket", 75, "size: twin, queen, king", "color: charcoal, rust, cream", "weave: herringbone, waffle"],
  ["Duffel Bag", 55, "capacity: 30-liter, 50-liter, 80-liter", "fabric: canvas, nylon", "color: black, teal"],
  ["Portable Speaker", 70, "output: 10-watt, 20-watt, 40-watt", "color: slate, coral", "casing: rubber, steel"],
  ["Standing Desk", 340, "width: 40-inch, 48-inch, 60-inch", "top: bamboo, maple", "lift: crank, electric"],
  ["Dutch Oven", 85, "capacity: 3-quart, 5-quart, 7-quart", "color: plum, ivory, cobalt", "shape: round, oval"],
  ["Computer Monitor", 210, "size: 24-inch, 27-inch, 32-inch", "screen: matte, glossy", "stand: fixed, swivel"],
  ["Bicycle Helmet", 50, "size: small, medium, large", "color: white, lime", "visor: clear, tinted"],
  ["Garden Hose", 28, "length: 25-foot, 50-foot, 100-foot", "material: vinyl, rubber", "nozzle: fan, pistol"],
  ["Record Player", 160, "output: 15-watt, 30-watt, 60-watt", "cabinet: cherry, ash", "drive: belt, direct"],
  ["Picture Frame", 18, "size: 8-inch, 12-inch, 20-inch", "finish: gold, pewter, birch", "mount: wall, easel"],
  ["Sleeping Pad", 65, "length: short, regular, long", "filling: foam, down", "color: orange, gray"],
  ["Stand Mixer", 240, "capacity: 4-quart, 5-quart, 7-quart", "color: mint, crimson", "bowl: ceramic, steel"],
  ["Area Rug", 120, "width: 4-foot, 6-foot, 9-foot", "fiber: jute, cotton", "pattern: striped, diamond, floral"],
  ["Telescope", 260, "aperture: 70mm, 90mm, 130mm", "mount: tabletop, tripod", "tube: silver, indigo"],
  ["Cordless Drill", 80, "battery: 12-volt, 18-volt, 24-volt", "chuck: keyed, keyless", "case: soft, hard"],
  ["Bird Feeder", 22, "capacity: 2-pound, 4-pound, 8-pound", "material: cedar, acrylic", "mount: hanging, pole"],
  ["Ukulele", 58, "size: 21-inch, 23-inch, 26-inch", "body: mahogany, spruce", "finish: satin, lacquered"],
  ["Hammock", 48, "width: 40-inch, 55-inch, 70-inch", "fabric: rope, quilted", "color: sage, amber"],
  ["Humidifier", 42, "tank: 2-liter, 4-liter, 6-liter", "mist: cool, warm", "color: pearl, graphite"],
  ["Bookcase", 130, "height: 3-shelf, 4-shelf, 6-shelf", "wood: pine, acacia", "front: open, glazed"],
  ["Cooler", 68, "capacity: 20-quart, 45-quart, 65-quart", "color: tan, aqua", "base: flat, wheeled"],
];

function combinations(options: readonly string[]): Options[] {
  return options.reduce<Options[]>(
    (partial, option) => {
      const [name = "", ...values] = option.split(/[:,] /);
      return partial.flatMap((chosen) => values.map((value) => ({ ...chosen, [name]: value })));
    },
    [{}],
  );
}

/** No two variants of a product cost the same, so "the cheapest" always means one item. */
export function inventCatalogue(random: Random, newId: () => string): ProductRecord[] {
  return RANGE.map(([name, lowest, ...options]) => {
    const all = combinations(options);
    const band = Math.floor((lowest * 60) / all.length);
    const variants = random.shuffle(all).map((chosen, rank) => ({
      item_id: newId(),
      options: chosen,
      available: chance(random, 0.7),
      price: (lowest * 100 + rank * band + random.int(0, band - 1)) / 100,
    }));
    const listed = random.shuffle(variants).map((variant) => [variant.item_id, variant]);
    return { name, product_id: newId(), variants: Object.fromEntries(listed) };
  });
}

/** Higher for a bigger size. */
export function sizeRank(productName: string, { options }: { options: Options }): number {
  const sizes = RANGE.find(([name]) => name === productName)?.[2]?.split(/[:,] /) ?? [];
  return sizes.indexOf(Object.values(options)[0] ?? "");
}
