import { type Part, suppose } from "../../../common/hard/part.js";
import { type Account, call, caseOf, credits, idOf, lineOf, mainLines, type Outage } from "../account.js";
import { ageOf, pastDay } from "../calendar.js";
import { cite, type Look, saying } from "../request.js";
import { rules } from "../rules.js";
import { OTHER_CAUSES, OUR_CAUSES, SERVICES } from "../schema.js";

const MINUTE_MS = 60_000;
const timeOf = (day: string, minutes: number) =>
  new Date(Date.parse(day) + minutes * MINUTE_MS).toISOString().slice(0, 16);
const minutesOf = ({ began, ended }: Outage) => (Date.parse(`${ended}Z`) - Date.parse(`${began}Z`)) / MINUTE_MS;

function owedFor(look: Look, account: Account, outage: Outage): number {
  const { line_id, began, service, cause, settled } = outage;
  const facts = { ...caseOf(account, lineOf(account, line_id), began.slice(0, 10)), service };
  const hours = minutesOf(outage) / 60;
  const qualifies =
    !settled &&
    OUR_CAUSES.some((ours) => ours === cause) &&
    hours >= look(rules.outageMinimum, facts) &&
    ageOf(began) <= look(rules.outageDeadline, facts);
  return qualifies ? Math.ceil(hours) * look(rules.outageRate, facts) : 0;
}

export const outageCredits: Part<Account> = {
  name: "outages",
  from: 1,
  weight: 2,
  draw(account, scene) {
    const { random, say, level, book } = scene;
    const { peek } = book.reading();
    const lines = random.shuffle(mainLines(account)).slice(0, 2);
    const days = new Set(Array.from({ length: 5 + 4 * level }, () => pastDay(random, 3, 145)));
    for (const day of [...days].sort()) {
      const [line, service] = [random.pick(lines), random.pick(SERVICES)];
      const least = 60 * peek(rules.outageMinimum, { ...caseOf(account, line, day), service });
      const [start, length] = [random.int(0, 1439), least + random.int(-70, 130)];
      account.outages.push({
        outage_id: idOf(account, "U", account.outages.length),
        line_id: line.id,
        began: timeOf(day, start),
        ended: timeOf(day, start + length),
        service,
        cause: random.next() < 0.8 ? random.pick(OUR_CAUSES) : random.pick(OTHER_CAUSES),
        settled: random.next() < 0.12,
      });
    }
    const words = [
      say(
        "Your network has gone down on us again and again this winter, and we have never had a cent for it.",
        "We have sat through more outages than I can count, all without compensation as far as I know.",
      ),
      say(
        "Please look at all the outages on our lines, and credit whatever we are owed.",
        "I am claiming for each one that qualifies, whoever's line it hit.",
      ),
    ];
    return {
      ...saying(scene, words, "issue a credit for the outages", ["refund"]),
      solve(account, reading) {
        cite(reading, "Credits for outages");
        const owed = account.outages
          .filter((outage) => owedFor(reading.peek, account, outage) > 0)
          .map((outage) => ({ ...outage, due: owedFor(reading.look, account, outage) }));
        suppose(owed.length > 0, "an outage qualifies");
        return {
          actions: [call("list_outages", account), ...credits(account, "outage", owed)],
          why: [
            ...owed.map(
              (one) => `${one.outage_id} lasted ${minutesOf(one)} minutes, and earns ${one.line_id} $${one.due}.`,
            ),
            "Every other outage is too short, too old, not of our making or settled.",
          ],
        };
      },
    };
  },
};
