import type { Random } from "../../../src/define.js";
import { addDays } from "./days.js";
import type { Rule } from "./rule.js";

/** Weakest first. Between two of one kind, the one that began later wins. */
export const KINDS = ["schedule", "exception", "notice"] as const;

/** One article's worth of a rule. Both its text and the solver's answers come from this and nothing else. */
export interface Provision<Value = unknown> {
  id: string;
  kind: (typeof KINDS)[number];
  /** The values that a case must have, by dimension. */
  scope: Record<string, string>;
  from: string;
  /** The last day of a notice. */
  until?: string;
  /** A later article that ends an exception, from its own date on. */
  withdrawal?: { id: string; from: string };
  /** The other business that it is written for. It then never applies. */
  elsewhere?: string;
  /** For each value of the rule's first dimension. Only a schedule's differ. */
  values: Record<string, Value>;
}

export interface Calendar {
  today: string;
  /** How many days back the dated records of a dataset go. */
  days: number;
}

export interface Drawing extends Calendar {
  random: Random;
  newId(): string;
  /** Businesses beside ours that the help centre also serves: "trade accounts". */
  elsewhere: readonly string[];
}

const TRIES = 8;

export function drawProvisions<Value>({ by, quantity }: Rule<Value>, drawing: Drawing): Provision<Value>[] {
  const { random, today, days, newId } = drawing;
  const dimensions = Object.entries(by);
  const keys = dimensions[0]?.[1].values ?? [];
  const provisions: Provision<Value>[] = [];
  // No two share a date, so that there is always one that began last.
  const starts = random.shuffle(Array.from({ length: days }, (_, back) => addDays(today, -1 - back)));
  const longAgo = (years: number) => addDays(today, -days - 365 * years - random.int(1, 300));
  const start = () => starts.pop() ?? today;
  /** A value that no earlier article gives for these keys, as far as there is one, so that the wrong article misleads. */
  const fresh = (among: readonly string[]): Value => {
    const taken = provisions.flatMap(({ values }) => among.map((key) => quantity.say(values[key] as Value)));
    const drawn = Array.from({ length: TRIES }, () => quantity.draw(random));
    return drawn.find((value) => !taken.includes(quantity.say(value))) ?? quantity.draw(random);
  };
  const schedule = (from: string, more?: Partial<Provision<Value>>) => {
    const values = Object.fromEntries(keys.map((key) => [key, fresh([key])]));
    provisions.push({ id: newId(), kind: "schedule", scope: {}, from, values, ...more });
  };
  const narrow = (kind: Provision["kind"], from: string, more?: Partial<Provision<Value>>) => {
    const named = random.shuffle(dimensions).slice(0, random.next() < 0.3 ? 2 : 1);
    const scope = Object.fromEntries(named.map(([name, { values }]) => [name, random.pick(values)]));
    const value = fresh(keys);
    provisions.push({
      id: newId(),
      kind,
      scope,
      from,
      values: Object.fromEntries(keys.map((key) => [key, value])),
      ...more,
    });
  };

  schedule(longAgo(1));
  schedule(start());
  if (random.next() < 0.4) schedule(addDays(today, random.int(5, 60)));
  if (dimensions.length > 1) {
    narrow("exception", random.next() < 0.5 ? longAgo(0) : start());
    if (random.next() < 0.6) narrow("exception", longAgo(2), { withdrawal: { id: newId(), from: start() } });
  }
  for (let notices = random.int(1, 2); notices > 0; notices--) {
    const from = start();
    narrow("notice", from, { until: addDays(from, random.int(Math.ceil(days / 5), days)) });
  }
  if (random.next() < 0.7) schedule(start(), { elsewhere: random.pick(drawing.elsewhere) });
  return provisions;
}
