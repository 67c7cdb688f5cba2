import type { Random } from "../../src/define.js";

const words = (text: string): string[] => text.trim().split(/\s+/);

const FIRST_NAMES = words(`
  Adaeze Anselm Beatriz Bram Calla Cormac Dalia Desmond Eleni Emeka Farida Florian Greta Gideon Halima Hugo Ilse
  Idris Jolene Joaquin Keiko Kwame Leonie Lorcan Marisol Matthias Nadia Nikhil Odile Osric Paloma Piet Renata Rafiq
  Saoirse Soren Tamsin Tobias Ursula Umberto Vesna Viggo Wanda Wendell Ximena Yusra Zofia Zoltan`);

const LAST_NAMES = words(`
  Abernathy Achterberg Balogun Bellweather Castellano Chaudhry Dragomir Dunmore Eskildsen Etxeberria Fairbanks
  Fontaine Galloway Grimaldi Halloran Hirano Ibarra Iwasaki Jankowski Jovanovic Kettering Kirwan Lindqvist Lombardi
  Marchetti Mbeki Nakagawa Novotny Oyelaran Ostrander Pemberton Petrakis Quintero Radcliffe Rosenthal Sandoval
  Szabo Thackeray Trevino Underhill Valdivia Vasquez Whitlock Winterbourne Yamashiro Yardley Zamora Zielinski`);

const STREET_NAMES = words(`
  Alder Bellflower Cinder Dovetail Ember Foxglove Granary Heron Ironwood Juniper Kestrel Lantern Millrace Nettle
  Orchard Plover Quarry Rookery Saffron Tamarack Vesper Wagoner Yarrow`);

const STREET_KINDS = words("Street Avenue Road Lane Court Way Terrace");
const UNIT_KINDS = words("Apt Unit Suite");

/** City, state and the first three digits of its zip codes. */
const CITIES = [
  ["Albuquerque", "NM", "871"],
  ["Baltimore", "MD", "212"],
  ["Boise", "ID", "837"],
  ["Burlington", "VT", "054"],
  ["Cleveland", "OH", "441"],
  ["Madison", "WI", "537"],
  ["Memphis", "TN", "381"],
  ["Omaha", "NE", "681"],
  ["Pittsburgh", "PA", "152"],
  ["Providence", "RI", "029"],
  ["Raleigh", "NC", "276"],
  ["Richmond", "VA", "232"],
  ["Sacramento", "CA", "958"],
  ["Savannah", "GA", "314"],
  ["Spokane", "WA", "992"],
  ["Tampa", "FL", "336"],
  ["Tucson", "AZ", "857"],
  ["Tulsa", "OK", "741"],
] as const;

export type Name = { firstName: string; lastName: string };
export type Address = { address1: string; address2: string; city: string; country: string; state: string; zip: string };
export type Person = Name & { id: string; email: string; address: Address };

/** `length` digits, the first of them not 0. */
export function inventDigits(random: Random, length: number): string {
  return Array.from({ length }, (_, at) => random.int(at === 0 ? 1 : 0, 9)).join("");
}

export function inventName(random: Random): Name {
  return { firstName: random.pick(FIRST_NAMES), lastName: random.pick(LAST_NAMES) };
}

export function inventAddress(random: Random): Address {
  const [city, state, zipPrefix] = random.pick(CITIES);
  return {
    address1: `${random.int(10, 989)} ${random.pick(STREET_NAMES)} ${random.pick(STREET_KINDS)}`,
    address2: `${random.pick(UNIT_KINDS)} ${random.int(2, 480)}`,
    city,
    country: "USA",
    state,
    zip: zipPrefix + inventDigits(random, 2),
  };
}

/** A source of people, no two of whom share an id, an email, or a name together with a zip code. */
export function peopleFrom(random: Random): () => Person {
  const taken = new Set<string>();
  return function invent(): Person {
    const name = inventName(random);
    const address = inventAddress(random);
    const [first, last] = [name.firstName.toLowerCase(), name.lastName.toLowerCase()];
    const id = `${first}_${last}_${inventDigits(random, 4)}`;
    const email = `${first}.${last}${inventDigits(random, 3)}@example.com`;
    const keys = [id, email, `${first} ${last} ${address.zip}`];
    if (keys.some((key) => taken.has(key))) return invent();
    for (const key of keys) taken.add(key);
    return { ...name, id, email, address };
  };
}
