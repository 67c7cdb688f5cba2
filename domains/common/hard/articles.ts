import type { Document } from "../../../src/define.js";
import { capitalised } from "../capitalised.js";
import type { Provision } from "./provisions.js";
import type { Rule } from "./rule.js";

/** For a domain's policy, which must say how to read the articles. The rulebook's `look` does just this. */
export const PRECEDENCE =
  "A temporary notice overrides an exception, and an exception overrides a schedule. Between two articles of one kind " +
  "that both apply, the one that took effect later holds.";

export const scopeText = ({ by }: Rule, scope: Readonly<Record<string, string>>): string =>
  Object.entries(by)
    .flatMap(([name, dimension]) => (scope[name] ? `the ${dimension.name} is ${scope[name]}` : []))
    .join(" and ");

export function overviewOf(rule: Rule, id: string): Document {
  const factors = Object.values(rule.by).map(({ name }) => `the ${name}`);
  const text = [
    rule.about,
    `The ${rule.name} can depend on ${factors.join(" and on ")}. Its schedules, exceptions and temporary notices are ` +
      `separate articles. The date that decides which of them are in force is ${rule.datedBy}.`,
    PRECEDENCE,
  ];
  const { say, scale } = rule.quantity;
  if (scale)
    text.push(
      `For a member of a programme it may be adjusted, but never below ${say(scale.least)} or above ${say(scale.most)}.`,
    );
  return { id, title: `${capitalised(rule.name)}: how it works`, text: text.join("\n\n") };
}

function scheduleOf(rule: Rule, { id, from, values, elsewhere }: Provision): Document {
  const [dimension] = Object.values(rule.by);
  const table = [
    `| ${capitalised(dimension?.name ?? "")} | ${capitalised(rule.name)} |`,
    "| --- | --- |",
    ...Object.entries(values).map(([key, value]) => `| ${key} | ${rule.quantity.say(value)} |`),
  ];
  const reach = elsewhere
    ? `This schedule is only for ${elsewhere}, from ${from}. It changes nothing for other customers.`
    : `This schedule applies when ${rule.datedBy} is ${from} or later, until a later schedule takes its place.`;
  return { id, title: `${capitalised(rule.name)}: schedule from ${from}`, text: `${table.join("\n")}\n\n${reach}` };
}

export function articlesOf(rule: Rule, provision: Provision): Document[] {
  const { id, kind, scope, from, until, withdrawal, values } = provision;
  if (kind === "schedule") return [scheduleOf(rule, provision)];
  const [name, where] = [capitalised(rule.name), scopeText(rule, scope)];
  const sets = `Where ${where}, the ${rule.name} is: ${rule.quantity.say(Object.values(values)[0])}.`;
  const when = until ? `from ${from} to ${until}, both included` : `${from} or later`;
  const article = {
    id,
    title: `${name}: ${until ? "temporary notice" : "exception"} where ${where}`,
    text: `This ${kind} applies when ${rule.datedBy} is ${when}.\n\n${sets}`,
  };
  if (!withdrawal) return [article];
  const ended = `The exception in ${id} no longer applies when ${rule.datedBy} is ${withdrawal.from} or later. It still holds for earlier dates.`;
  return [article, { id: withdrawal.id, title: `${name}: an exception is withdrawn`, text: ended }];
}
