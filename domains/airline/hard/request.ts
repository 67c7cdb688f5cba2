import type { Action, ScriptInput } from "../../../src/define.js";
import type { Request, Scene } from "../../common/hard/part.js";
import type { Reading } from "../../common/hard/rulebook.js";
import type { Route } from "../journeys.js";
import type { Passenger } from "../records.js";
import type { Cabin } from "../schema.js";
import { cityName, fullName, listed } from "../words.js";
import type { Account, Card } from "./account.js";
import type { Title } from "./charter.js";

export const read = (tool: string, { profile }: Account): Action => ({ tool, arguments: { user_id: profile.user_id } });

export function cite(reading: Reading, ...titles: Title[]): void {
  for (const title of titles) reading.cite(title);
}

export const figure = (miles: number): string => miles.toLocaleString("en-US");

/** What a customer answers while an agent books for this party, of which they are the first. */
export const bookingFacts = ([, ...others]: readonly Passenger[], cabin: Cabin) => ({
  passengers: `It is me and ${listed(others.map(fullName))}.`,
  "date of birth": "All our dates of birth are on my profile.",
  cabin: `In ${cabin}, please.`,
  insurance: "No insurance, thanks.",
});

export const routeName = ({ origin, destination }: Route): string => `${cityName(origin)} to ${cityName(destination)}`;

/** The card that the customer chooses for a request, with the words that choose it. */
export function payer({ cards }: Account, { random, say }: Scene) {
  const card: Card = random.pick(cards);
  const name = `${card.brand} ending in ${card.lastFour}`;
  return {
    id: card.id,
    words: say(
      `Put any charge on my ${name}.`,
      `Should there be something to pay, the ${name} is the card to use.`,
      `I'll pay with my ${name}.`,
      `My ${name} can cover what it costs.`,
    ),
    facts: { "payment method": `Please use my ${name}.` },
    pays: (amount: number) => ({ amount_usd: amount, ...(amount > 0 && { payment_id: card.id }) }),
  };
}

/** A request in the customer's own words. A model gets the same words as the script, so neither knows more. */
export function asking(
  { say }: Scene,
  sentences: readonly string[],
  goals: NonNullable<ScriptInput["goals"]>,
  facts?: ScriptInput["facts"],
): Omit<Request<Account>, "solve"> {
  const words = sentences.filter(Boolean).join(" ");
  const story = say(
    `Tell the agent this, and leave out no detail: "${words}"`,
    `Get all of this across in one go: "${words}"`,
  );
  return { story, lines: [{ say: words, ...(facts && { facts }) }], goals };
}
