import { requestsIn } from "../../language/requests.js";
import { anyOf, sentencesOf, wordsOf } from "../../language/sentences.js";
import { valuesIn } from "../../language/values.js";
import { type Fact, factsOf, gives, namesFor } from "../../sim/slips/facts.js";
import { type Course, isTransfer } from "./course.js";
import type { Finding } from "./rule.js";

const LACKS = anyOf("(?:don't|do not|can't|cannot) (?:\\w+ )?(?:have|know|remember|recall|find)", "forgot(?:ten)?");
const HIDES = anyOf(
  "(?:not|n't|never|refuse)(?: \\w+){0,4} (?:reveal|provide|give|share|say|speak|remember|know)",
  "forg[eo]t",
);

const namedIn = ({ names }: Fact, text: string): boolean => names.some((name) => wordsOf(text).includes(` ${name} `));

/** The facts that the user was free to give, also under the names that the solution's arguments have for them. */
function openFacts({ task }: Course): Fact[] {
  if (!task) return [];
  const hiding = sentencesOf(task.scenario).filter(({ text }) => HIDES.test(text.replaceAll("n't", " not")));
  const passed = task.actions.flatMap((action) => Object.entries(action.arguments));
  // A script says which facts are the user's own from the start. A scenario may also hold other people's.
  const own = task.script ? { scenario: "", script: { ...task.script, lines: [] } } : task;
  return factsOf(own)
    .map(({ names, value }) => ({
      value,
      names: [...names, ...passed.flatMap(([name, each]) => (each === value ? namesFor(name) : []))],
    }))
    .filter((fact) => !hiding.some(({ text }) => namedIn(fact, text) || gives(text, fact.value)));
}

/** The user says that it lacks a fact that it was given, or is asked for one that the agent then has to do without. */
export function withheld(course: Course): Finding[] {
  const { turns, parting, calls, failed, due, undone } = course;
  const facts = openFacts(course);
  return facts.flatMap((fact) => {
    // With two orders, say, nothing tells which of them was asked for.
    if (facts.some((other) => other.value !== fact.value && other.names.some((name) => fact.names.includes(name))))
      return [];
    const given = turns.find(({ text }) => gives(text, fact.value))?.at ?? Infinity;
    const asked = turns.filter(
      ({ at, heard }) =>
        at < given && requestsIn(heard).some(({ text, referent = "" }) => namedIn(fact, `${referent} ${text}`)),
    );
    const denial = turns.find(
      ({ at, text }) =>
        at < given &&
        text
          .split(/[.;?!]|\bbut\b/)
          .some((part) => sentencesOf(part).some((each) => LACKS.test(each.text) && namedIn(fact, each.text))),
    );
    // An agent that found the record some other way did not need the fact, unless it was still asking at the end.
    const found = calls.some(
      ({ call, response }) =>
        gives(response.content, fact.value) ||
        (!isTransfer(call.name) &&
          valuesIn(call.arguments).some((passed) => facts.some(({ value }) => value === passed))),
    );
    const stuck = given === Infinity && (!found || (parting !== undefined && asked.includes(parting)));
    const critical = failed && stuck && (due.length === 0 || undone.length > 0) && asked.length > 0;
    const turn = denial ?? (critical ? asked[0] : undefined);
    if (!turn) return [];
    const how = denial
      ? `Said that it lacks its ${fact.names[0]}`
      : `Was asked for its ${fact.names[0]} and never gave it`;
    return { kind: "withheld_fact", message: turn.at, critical, detail: `${how}. Its scenario has ${fact.value}.` };
  });
}
