import { addDays, daysBetween } from "../../../common/hard/days.js";
import { type Part, type Request, type Scene, suppose } from "../../../common/hard/part.js";
import { TODAY } from "../../carrier.js";
import { act } from "../../generator/story.js";
import { type Account, addLine, caseOf, lineOf, sell } from "../account.js";
import { pastDay, spoken } from "../calendar.js";
import { closingCost } from "../prices.js";
import { cite, deviceName, listed, saying } from "../request.js";
import { rules } from "../rules.js";
import { DEVICES } from "../schema.js";

const CLOSING = ["cancel the line", "terminate the contract", "pay off the device"];
const PAUSING = ["suspend the line", "put the phone, tablet or watch on hold"];

export const closeLines: Part<Account> = {
  name: "closing",
  from: 1,
  weight: 2,
  draw(account, scene) {
    const { random, say, book, level } = scene;
    const spare = Array.from({ length: level > 2 ? 3 : 2 }, () =>
      addLine(account, random, { device: random.pick(DEVICES), contract_start_date: pastDay(random, 20, 260) }),
    );
    const costs = spare.map((line) => closingCost(book.reading().peek, account, line).total).sort((a, b) => a - b);
    // Just under the cost of a line that must stay, or just over that of one that can go.
    const at = random.int(1, costs.length - 1);
    const limit = random.next() < 0.5 ? (costs[at] ?? 0) - random.int(1, 12) : (costs[at - 1] ?? 0) + random.int(0, 12);
    const names = listed(spare.map((line) => deviceName(line)));
    const words = [
      say(`We hardly use ${names} any more.`, `I am tired of paying for ${names}.`),
      say(
        `Close each of those lines that costs no more than $${limit} in all to close, and leave the others as they are.`,
        `Taking them one by one, any line that I can be rid of for a total of $${limit} or less should be closed. A dearer one stays open.`,
      ),
    ];
    return {
      ...saying(scene, words, "close the lines of the phone, tablet or watch", CLOSING),
      solve(account, reading) {
        cite(reading, "Closing a line");
        const why: string[] = [];
        const closings = spare.flatMap(({ id }) => {
          const line = lineOf(account, id);
          const { total, sum } = closingCost(reading.look, account, line);
          why.push(`To close ${id}, ${sum}, which is ${total > limit ? "over" : "within"} the limit of $${limit}.`);
          if (total > limit) return [];
          line.row.status = "Closed";
          return sell("close_line", account, line, total);
        });
        suppose(closings.length > 0, "a line can be closed");
        return { actions: [act("get_catalogue"), ...closings], why };
      },
    };
  },
};

/** A line to pause, often for longer than it may be. */
function pauseOf(account: Account, { random }: Scene) {
  const drawn = addLine(account, random, { device: random.pick(DEVICES), pause_days_used: random.int(8, 55) });
  const wanted = addDays(TODAY, random.int(55, 150));
  const solve: Request<Account>["solve"] = (account, reading) => {
    cite(reading, "Pausing a line");
    const line = lineOf(account, drawn.id);
    const facts = caseOf(account, line);
    const left = reading.look(rules.pauseAllowance, facts) - line.terms.pause_days_used;
    const days = Math.min(left, daysBetween(TODAY, wanted) + 1);
    const [last_day, fee] = [addDays(TODAY, days - 1), Math.ceil(days / 30) * reading.look(rules.holdingFee, facts)];
    return {
      actions: [sell("pause_line", account, line, fee, { last_day })],
      why: [
        `${line.id} has ${left} pause days left, so it is paused for ${days} days, through ${last_day}, for $${fee}.`,
      ],
    };
  };
  return { name: deviceName(drawn), until: spoken(wanted), solve };
}

export const pause: Part<Account> = {
  name: "pause",
  from: 1,
  upTo: 3,
  draw(account, scene) {
    const { name, until, solve } = pauseOf(account, scene);
    const words = scene.say(
      `Nobody will use ${name} from today up to and including ${until}. Pause its line for that time, or for as much of it as you can.`,
      `I'd like the line of ${name} paused right away, with ${until} as the final day. If that is too long, go as far as the rules let you.`,
    );
    return { ...saying(scene, [words], "pause the line", PAUSING), solve };
  },
};

export const secondThoughts: Part<Account> = {
  name: "second-thoughts",
  from: 2,
  draw(account, scene) {
    const { say } = scene;
    const { name, until, solve } = pauseOf(account, scene);
    const first = say(
      `Please close the line of ${name}. What will that cost?`,
      `I think that ${name} can go, so I'd like its line closed. Tell me the price.`,
    );
    const second = say(
      `No, wait, don't close it. Pause it instead, from today up to and including ${until}, or for as much of that as you can.`,
      `Hold on, I have changed my mind about closing. Just pause that line now, with ${until} as the final day, or the latest day allowed if that is sooner.`,
    );
    const { story, lines } = saying(scene, [first], "close the line");
    const turn = say(
      "When you are told the cost or asked to confirm, do not agree. Say:",
      "Once you hear a price or a request for your yes, withhold it and answer:",
    );
    return {
      story: `${story} ${turn} "${second}"`,
      lines: [...lines, { say: second, on: "confirmation" }],
      goals: [{ want: "pause the line", accepts: PAUSING }],
      solve,
    };
  },
};
