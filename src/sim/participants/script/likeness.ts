import type { ToolSpec } from "../../../base/calls.js";
import type { Tool } from "../../../env/tool.js";
import { type Act, actOf, onlyLooks, verbOf } from "../../../language/acts.js";
import { termsIn, thingsIn, wordsIn } from "../../../language/things.js";
import { isSwitch, type Parameter, parametersOf } from "./arguments.js";

/** What a domain says of a tool beyond what a model sees. */
export type Hints = Pick<Tool, "name" | "effect" | "askedAs">;

/** The words that a customer's tool is known by. */
export interface Profile {
  name: string;
  /** Its name in words, between blanks. */
  phrase: string;
  writes: boolean;
  /** The verbs of its name, its description and its synonyms, and the acts that it does. */
  verbs: string[];
  acts: Set<Act>;
  /** What it acts on, as the terms of its name and of each synonym. */
  subjects: string[][];
  /** The terms of its arguments' values, and every term that it is known by. */
  values: Set<string>;
  terms: Set<string>;
  parameters: Parameter[];
}

/** Acts that a tool for the first also does. */
const ALSO: Record<Act, Act[]> = {
  flip: ["on", "off"],
  grant: ["on"],
  on: ["grant"],
  pay: ["accept"],
  set: ["update"],
  update: ["set"],
};
const NO_VERBS = new Set<string>();

export function profileOf({ name, description, parameters: schema }: ToolSpec, hints?: Hints): Profile {
  const parameters = parametersOf(schema);
  const named = wordsIn(name);
  const [opening = ""] = wordsIn(description);
  const known = (word = "") => verbOf(word, NO_VERBS) === word;
  const verb = named.find(known) ?? named[0] ?? "";
  const writes = hints ? hints.effect === "write" : !onlyLooks(actOf(verb));
  const synonyms = (hints?.askedAs ?? []).map(wordsIn);
  const leading = [opening, ...synonyms.map(([first = ""]) => first)].filter(known);
  const verbs = [verb, ...leading.filter((word) => actOf(word) !== "do" && onlyLooks(actOf(word)) !== writes)];
  const acts = new Set(verbs.map(actOf));
  // "Turn the alarm off" describes one direction, and "disconnect" is no toggle.
  if (actOf(verb) !== "flip" || named.some((word) => word === "on" || word === "off")) acts.delete("flip");
  for (const way of ["on", "off"])
    if (named.includes(way) || (!acts.has("flip") && actOf(opening) === "flip" && wordsIn(description).includes(way)))
      acts.add(way);
  for (const act of [...acts]) for (const other of ALSO[act] ?? []) acts.add(other);
  if (parameters.some(isSwitch)) acts.add("on").add("off");
  if (acts.has("flip")) acts.add("grant");
  const subjects = [named, ...synonyms].map((words) =>
    thingsIn(
      words.filter((word, at) => !(known(word) && (at === 0 || word === verb)) || (word === "test" && at > 0)),
    ).flat(),
  );
  if (!known(verb) && writes) subjects[0] = subjects[0]?.slice(1) ?? [];
  if (acts.has("restart")) subjects.push(["device"]);
  const values = termsIn(parameters.flatMap(({ choices, examples }) => [...choices, ...examples]).join(" , a "));
  const described = termsIn(`${description} a ${parameters.map((each) => each.name).join(" a ")}`);
  return {
    name,
    phrase: ` ${named.join(" ")} `,
    writes,
    verbs,
    acts,
    subjects,
    values: new Set(values),
    terms: new Set([...subjects.flat(), ...values, ...described]),
    parameters,
  };
}

const isWhole = (subject: readonly string[], thing: readonly string[]) =>
  subject.length > 0 && subject.every((term) => thing.includes(term));
/** In "see if your phone has signal" and "take your phone out of airplane mode", the phone is only the place. */
const pastDevice = (things: readonly string[][]) =>
  things.length > 1 && `${things[0]}` === "device" ? things.slice(1) : things;
const isFigure = (term: string) => /^[\d.]+$/.test(term);

/** How well some things name a tool. A term counts for less when many tools have it. */
function likeness(things: readonly string[][], tool: Profile, all: readonly Profile[]): number {
  const said = new Set(things.flat());
  const weight = (term: string) =>
    1 / Math.sqrt(all.filter((other) => other.writes === tool.writes && other.terms.has(term)).length || 1);
  const sum = (terms: readonly string[]) => terms.reduce((total, term) => total + weight(term), 0);
  const bySubject = tool.subjects.map((terms) => {
    const shared = sum(terms.filter((term) => said.has(term)));
    return shared && (shared / sum(terms)) * (1 + shared);
  });
  const known = [...said].filter((term) => tool.terms.has(term));
  return Math.max(0, ...bySubject) + sum(known) / 2 + sum(known.filter((term) => tool.values.has(term))) / 2;
}

/** Whether a thing is the tool's own, and not another with a word in common: "data limit", "battery saver". */
function isAbout(thing: readonly string[], tool: Profile, all: readonly Profile[]): boolean {
  const strange = thing.filter((term) => !tool.terms.has(term) && !isFigure(term) && !/\d{4}/.test(term));
  const isOthers = (term: string) =>
    !tool.subjects.flat().includes(term) && all.some(({ subjects }) => subjects.flat().includes(term));
  if (strange.length === 0)
    return !thing.every((term) => isOthers(term) && (term === "device" || tool.values.has(term)));
  if (thing.some(isFigure) && tool.parameters.length > 0 && strange.length === 1) return true;
  const isOwn = (term: string) =>
    !all.some((other) => other.writes && `${other.subjects[0]}` !== `${tool.subjects[0]}` && other.terms.has(term));
  const namesFully = (terms: string[]) => isWhole(terms, thing) && (terms.length > 1 || terms.every(isOwn));
  return !strange.includes(thing.at(-1) ?? "") && strange.length === 1 && tool.subjects.some(namesFully);
}

/** Alone, these name no screen: "your name" is no access point's. */
const OF_ANYTHING = ["device", "name"];

const ENOUGH = 0.5;
/** A question may be after a fact, so one word of a description is too little: "What is your name?" */
const ENOUGH_TO_TELL = 0.85;
/** How far ahead of the next a tool that writes must score. */
const CLEAR_LEAD = 0.2;

function best(scored: { tool: Profile; score: number }[], enough: number, lead: number): Profile | undefined {
  const [first, second] = scored.filter(({ score }) => score >= enough).sort((a, b) => b.score - a.score);
  return first && first.score - (second?.score ?? 0) >= lead ? first.tool : undefined;
}

/** The tool that shows these things. A test is preferred for trying, and a screen for looking. */
export function readerOf(act: Act, said: readonly string[][], all: readonly Profile[]): Profile | undefined {
  const things = pastDevice(said);
  const scored = all
    .filter(({ writes }) => !writes)
    .map((tool) => {
      const own = things.filter(
        (thing) => tool.terms.has(thing.at(-1) ?? "") || tool.subjects.some((terms) => isWhole(terms, thing)),
      );
      // "Tell me the number of the line with no data" asks for a fact.
      const isAsked = act !== "tell" || own[0] === things[0];
      const score = likeness(own, tool, all) + likeness(own.slice(0, 1), tool, all) / 10;
      const named = own.flat().some((term) => !OF_ANYTHING.includes(term));
      return { tool, score: isAsked && named ? score * (act === "try" && tool.acts.has("try") ? 2 : 1) : 0 };
    });
  return best(scored, act === "tell" ? ENOUGH_TO_TELL : ENOUGH, 0);
}

/**
 * The tool that makes this change. Unlike a read, it must do what the verb says, to the first thing that is named, and
 * stand clear of every other tool.
 */
export function writerOf(act: Act, said: readonly string[][], all: readonly Profile[]): Profile | undefined {
  const things = act === "restart" || act === "reset" ? said : pastDevice(said);
  const [object = []] = things;
  const able = all.filter((tool) => tool.writes && tool.acts.has(act) && isAbout(object, tool, all));
  const scored = able.map((tool) => {
    const takesFigure =
      things.flat().some(isFigure) && tool.parameters.some(({ type }) => type === "number" || type === "integer");
    return {
      tool,
      score: likeness([object], tool, all) + likeness(things.slice(1), tool, all) / 4 + (takesFigure ? 0.5 : 0),
    };
  });
  return best(scored, ENOUGH, CLEAR_LEAD);
}
