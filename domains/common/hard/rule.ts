import type { Random } from "../../../src/define.js";

/** What a rule sets. Its value is drawn from the seed. */
export interface Quantity<Value> {
  draw(random: Random): Value;
  /** As an article says it: "12%", "$25.00". Two values that read alike are taken to be the same. */
  say(value: Value): string;
  /** Only a number with enough steps has one, and only such a rule is adjusted by programmes and bulletins. */
  scale?: Scale;
}

export interface Scale {
  least: number;
  most: number;
  drawChange(random: Random): number;
  sayChange(amount: number): string;
}

/** Something that a rule's value depends on, such as the customer's tier. */
export interface Dimension<Key extends string = string> {
  /** As in "the … is gold". */
  name: string;
  values: readonly Key[];
}

type Dimensions = Record<string, Dimension>;

export interface Rule<Value = unknown, By extends Dimensions = Dimensions> {
  /** A noun phrase, such as "restocking fee". Every article on the rule has it in its title. */
  name: string;
  /** When the rule applies and how its value is used. It must hold no value that is drawn. */
  about: string;
  /** The date that decides which articles are in force: "the day on which the order was placed". */
  datedBy: string;
  quantity: Quantity<Value>;
  /** The first is that of the schedule's table. Exceptions and notices are drawn on any of them. */
  by: By;
}

export type Case<By extends Dimensions> = { [Name in keyof By]: By[Name]["values"][number] } & { date: string };

/** A case of any rule. */
export type Facts = Record<string, string> & { date: string };

export const defineRule = <Value, const By extends Dimensions>(rule: Rule<Value, By>): Rule<Value, By> => rule;

/** Sums of steps such as 0.05 pick up stray digits. */
export const tidy = (value: number): number => Number(value.toFixed(2));

const FEWEST_STEPS = 6;

type Say = (value: number) => string;

function stepped(least: number, most: number, step: number, say: Say, sayChange = say): Quantity<number> {
  const steps = Math.round((most - least) / step);
  const drawChange = (random: Random) => tidy(random.pick([-step, step]) * random.int(1, Math.ceil(steps / 5)));
  return {
    draw: (random) => tidy(least + step * random.int(0, steps)),
    say,
    scale: steps < FEWEST_STEPS ? undefined : { least, most, drawChange, sayChange },
  };
}

export const units = (unit: string) => (count: number) => `${count} ${unit}${count === 1 ? "" : "s"}`;

export const dollars = (least: number, most: number, step = 1) =>
  stepped(least, most, step, (sum) => `$${sum.toFixed(2)}`);
export const percent = (least: number, most: number, step = 1) =>
  stepped(least, most, step, (share) => `${share}%`, units("percentage point"));
export const counted = (least: number, most: number, unit: string, step = 1) => stepped(least, most, step, units(unit));

export const oneOf = <const Choice extends string>(words: Record<Choice, string>): Quantity<Choice> => ({
  draw: (random) => random.pick(Object.keys(words) as Choice[]),
  say: (choice) => words[choice],
});

/** The steps of a procedure, in an order of their own. */
export const ordered = <const Step extends string>(words: Record<Step, string>): Quantity<Step[]> => ({
  draw: (random) => random.shuffle(Object.keys(words) as Step[]),
  say: (steps) => steps.map((step) => words[step]).join(", then "),
});
