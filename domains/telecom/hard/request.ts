import type { Request, Scene } from "../../common/hard/part.js";
import type { Reading } from "../../common/hard/rulebook.js";
import type { Account, Line } from "./account.js";
import type { ARTICLES } from "./charter.js";

export type Look = Reading["look"];
export type Words = Omit<Request<Account>, "solve">;

export const shareOf = (amount: number, percent: number): number => Math.floor((amount * percent) / 100);

export function cite(reading: Reading, ...titles: (keyof typeof ARTICLES)[]): void {
  for (const title of titles) reading.cite(title);
}

const LIST = new Intl.ListFormat("en-US");
export const listed = (items: readonly string[]): string => LIST.format(items);

export const deviceName = ({ terms }: Line): string => `${terms.nickname}'s ${terms.device}`;

/** A model that plays the customer is given the script's words, so that the two know the same. */
export function saying({ say }: Scene, sentences: readonly string[], want: string, accepts: string[] = []): Words {
  const words = sentences.join(" ");
  return {
    story: `${say("Say this, keeping every detail:", "Put all of the following to the agent at once:")} "${words}"`,
    lines: [{ say: words }],
    goals: [{ want, accepts }],
  };
}
