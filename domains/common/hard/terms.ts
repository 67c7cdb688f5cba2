import type { Random } from "../../../src/define.js";
import { scopeText } from "./articles.js";
import type { Facts, Rule } from "./rule.js";

/** A change to a rule's value, on top of what the rule's own articles set. */
export interface Term {
  rule: Rule;
  /** The values that a case must have, by dimension. */
  scope: Record<string, string>;
  /** It is 0 where a revision drops the term. */
  change: number;
}

export const fits = (scope: Term["scope"], facts: Facts): boolean =>
  Object.entries(scope).every(([name, value]) => facts[name] === value);

export function drawTerm(rule: Rule, random: Random): Term {
  const [name, { values }] = random.pick(Object.entries(rule.by));
  const scope = random.next() < 0.4 ? { [name]: random.pick(values) } : {};
  return { rule, scope, change: rule.quantity.scale?.drawChange(random) ?? 0 };
}

export const changeText = ({ rule, change }: Term): string =>
  `${rule.quantity.scale?.sayChange(Math.abs(change))} ${change > 0 ? "higher" : "lower"}`;

function termText(term: Term): string {
  const { rule, scope, change } = term;
  if (change === 0) return `The term on the ${rule.name} is dropped.`;
  const where = scopeText(rule, scope);
  return `The ${rule.name} is ${changeText(term)}${where && ` where ${where}`}.`;
}

export const termsText = (terms: readonly Term[]): string => terms.map((term) => `- ${termText(term)}`).join("\n");
