import { type Part, suppose } from "../../../common/hard/part.js";
import { fullName } from "../../words.js";
import { type Account, caseOf, selfOf } from "../account.js";
import { newCompanion } from "../caller.js";
import { waiversLeft, waives } from "../prices.js";
import { asking, cite, payer, read, routeName } from "../request.js";
import { rules } from "../rules.js";
import { newTrips } from "../trips.js";

/** One letter is doubled or dropped. */
const misspelt = (name: string, at: number, isDoubled: boolean) =>
  name.slice(0, at) + name.charAt(at).repeat(isDoubled ? 2 : 0) + name.slice(at + 1);

export const nameFix: Part<Account> = {
  name: "name-fix",
  from: 1,
  draw(account, scene) {
    const { random, say, book, level } = scene;
    const card = payer(account, scene);
    const known = [selfOf(account), ...account.companions];
    const friend = newCompanion(random, known);
    const stranger = newCompanion(random, [...known, friend]);
    const wrong = random.int(2, level > 2 ? 3 : 2);
    const spellings = Array.from({ length: wrong + 1 }, (_, at) =>
      at < wrong ? misspelt(friend.last_name, random.int(1, 4), at % 2 === 0) : friend.last_name,
    );
    const trips = newTrips(account, scene, spellings.length, (at) => ({
      ...book.twist(rules.nameFee, random),
      passengers: [selfOf(account), { ...friend, last_name: spellings[at] ?? "" }],
    }));
    account.trips.push(...trips);
    const [name, other, route] = [fullName(friend), fullName(stranger), routeName(trips.at(-1) ?? random.pick(trips))];
    const words = [
      say(
        `My friend ${friend.first_name} is on several of my trips, and I fear I mistyped the surname on some. The passport says ${name}. Please correct it wherever it is wrong.`,
        `${name} is how my travel partner's name is really spelt. Check each of my bookings with ${friend.first_name} on it, and fix any that differs.`,
      ),
      say(
        `Also, from ${route} I would like ${other} to take that seat instead, if that is allowed. If not, it stays as it is.`,
        `And could the seat on ${route} go to ${other}? Should the answer be no, ${friend.first_name} keeps it.`,
      ),
      card.words,
    ];
    const goal = {
      want: `correct the passenger name to ${name}`,
      accepts: ["fix the surname or spelling", "use or apply a waiver", "waive the fee"],
    };
    return {
      ...asking(scene, words, [goal], card.facts),
      solve(account, reading) {
        cite(reading, "Names on a reservation");
        const fixes = trips
          .slice(0, wrong)
          .map((trip, at) => ({
            id: trip.id,
            written: `${friend.first_name} ${spellings[at]}`,
            fee: reading.look(rules.nameFee, caseOf(account, trip, trip.bookedOn)),
          }))
          .sort((a, b) => b.fee - a.fee);
        const left = waiversLeft(reading.look, account);
        suppose(!fixes[left] || fixes[left].fee !== fixes[left - 1]?.fee, "it is clear which fees are waived");
        const why = [`The seat cannot pass to ${other}. Waivers left: ${left}.`];
        const actions = fixes.map(({ id, written, fee }) => {
          const use_waiver = waives(reading.look, account, id);
          why.push(`${id} has ${written}. Its fee is $${fee}, which is ${use_waiver ? "waived" : "charged"}.`);
          return {
            tool: "correct_name",
            arguments: { reservation_id: id, ...friend, ...card.pays(use_waiver ? 0 : fee), use_waiver },
          };
        });
        return { actions: [read("list_reservations", account), ...actions], why };
      },
    };
  },
};
