import type { Json, JsonObject } from "../../../base/json.js";
import { once, oncePer } from "../../../base/once.js";
import type { Step } from "../../../env/domain.js";
import { type Act, actOf, onlyLooks, positionIn } from "../../../language/acts.js";
import { awaitedIn } from "../../../language/awaited.js";
import { type Instruction, instructionsIn } from "../../../language/instructions.js";
import { wordsIn } from "../../../language/things.js";
import { assigned, assignmentsIn, isSwitch, type Parameter, valueIn } from "./arguments.js";
import { type Profile, readerOf, writerOf } from "./likeness.js";

/** How many clauses away a pronoun's noun or an argument's value may be. */
const REACH = 6;
/** Acts that mean nothing without an object. "Please restart" needs none. */
const NEEDS_OBJECT = ["on", "off", "flip", "set", "do", "accept", "remove", "reset", "reseat", "grant"];
const PRONOUN = /\b(?:its?|that|this|them|those)\b/i;
const PLURAL = /\b(?:them|those|these|both|whichever|either|each)\b/i;
const WANTS_FACT =
  /^(?:provide|share|confirm|give me|tell me|what(?:'s| is))\b.{0,30}\b(?:number|name|id|birth|email)\b/i;
const AGAIN = /^re|\b(?:again|another|more|now)\b/i;

interface Match {
  tool: Profile;
  /** The earlier clause that a pronoun stands for. */
  antecedent?: Instruction;
}

/** What a pronoun can stand for: the clauses before its own, and then those of the agent's previous message. */
interface Context {
  before: readonly Instruction[];
  recalled(): readonly Instruction[];
}

const byLowerName = oncePer(
  (tools: readonly Profile[]) => new Map(tools.map((tool) => [tool.name.toLowerCase(), tool])),
);

/** The tool that a clause names as a program would. A name of one word is read as any other word is. */
function namedIn({ text, mood, act }: Instruction, tools: readonly Profile[]): Profile[] {
  if (mood === "barred" || (mood === "told" && /\b(?:i|since|after|once|thanks?|\w+ed|ran|did)\b/i.test(text)))
    return [];
  const names = text.match(/[\w-]+/g) ?? [];
  const found = names.flatMap((word) => byLowerName(tools).get(word.toLowerCase()) ?? []);
  const isCalled = act === "do" || act === "try" || names.length === 1;
  const onlyAsks = mood === "question" || act === "look" || act === "tell";
  return found.filter(({ name, writes }) => (isCalled || wordsIn(name).length > 1) && !(writes && onlyAsks));
}

function toolFor(act: Act, verb: string, things: string[][], tools: readonly Profile[]): Profile | undefined {
  const isNamed = ({ verbs, subjects }: Profile) =>
    verbs[0] === verb &&
    subjects.some((terms) => terms.length > 0 && terms.every((term) => things.flat().includes(term)));
  if (!onlyLooks(act) && act !== "do")
    return writerOf(act, things, tools) ?? tools.find((tool) => !tool.writes && isNamed(tool));
  // "Send the money" and "open the valve" write, but only in the tool's own words.
  const writer = act === "look" ? undefined : writerOf(actOf(verb), things, tools);
  if (writer?.verbs[0] === verb && (act === "try" || isNamed(writer))) return writer;
  return readerOf(act === "do" && /^(?:use|do|perform)$/.test(verb) ? "try" : act, things, tools);
}

/** The tools that can do an act to each of the things that a clause names. */
function matchesIn(antecedent: Instruction, act: Act, tools: readonly Profile[]): Match[] {
  const toolOf = (thing: string[]) => (onlyLooks(act) ? readerOf(act, [thing], tools) : writerOf(act, [thing], tools));
  return antecedent.things.flatMap((thing) => {
    // In "if you see a VPN running", the last word is how the thing stands, as it is in "the SIM status".
    const tool =
      toolOf(thing) ?? (thing.length > 1 && /(?:ing|ed|status)$/.test(`${thing}`) && toolOf(thing.slice(0, -1)));
    return tool ? { tool, antecedent } : [];
  });
}

/** "Them" also stands for the things that are joined to the nearest one: "Check the lights and the fan. Turn them off." */
function withFellows(match: Match, { act = "", text }: Instruction, { before }: Context, tools: readonly Profile[]) {
  if (!match.antecedent || !PLURAL.test(text)) return [match];
  const end = before.indexOf(match.antecedent) + 1;
  const start = before.findLastIndex((_, at) => at < end && !before[at]?.isJoined);
  const fellows = before.slice(Math.max(0, start), end - 1).flatMap((each) => matchesIn(each, act, tools).slice(0, 1));
  return [...fellows.filter(({ tool }) => tool !== match.tool), match];
}

const isPartOfLook = (thing: string[], before: readonly Instruction[], tools: readonly Profile[]): boolean => {
  const reader = readerOf("look", [thing.slice(0, 1)], tools);
  return before.some(({ act, things }) => act && onlyLooks(act) && reader && readerOf(act, things, tools) === reader);
};

/**
 * The nearest thing named before that the act can be done to. It does not reach past a step about something else. The
 * customer has spoken since the previous message, so its order shows nothing, and it counts only if one thing fits.
 */
function pointedAt(act: Act, { before, recalled }: Context, tools: readonly Profile[]): Match | undefined {
  const able = act === "try" ? tools.filter(({ acts }) => acts.has("try")) : tools;
  for (const antecedent of before.toReversed()) {
    if (!antecedent.act && /^(?:which|this|that|there's|it can|it may)\b/i.test(antecedent.text)) continue;
    const [match] = matchesIn(antecedent, act, able);
    if (match) return match;
    const [subject] = antecedent.things;
    // A condition is about a part of what was looked at: "Check the APN. If the URL is missing, reset it."
    if (/^(?:if|unless)\b/i.test(antecedent.text) && subject && isPartOfLook(subject, before, tools)) continue;
    // A switch is not restarted, so "turn the alarm off and restart it" is about something named earlier.
    if (act === "restart" && (antecedent.act === "on" || antecedent.act === "off")) continue;
    const isSubject = antecedent.act ? antecedent.act !== "do" : /\b(?:is|are)\b|(?<!\bit)'s\b/i.test(antecedent.text);
    if (subject && isSubject && act !== "try") return undefined;
  }
  const matches = act === "try" ? [] : recalled().flatMap((each) => matchesIn(each, act, able));
  return matches.every(({ tool }) => tool === matches[0]?.tool) ? matches[0] : undefined;
}

function matchOf(instruction: Instruction, context: Context, tools: readonly Profile[]): Match | undefined {
  const { act, verb = "", things } = instruction;
  const { before } = context;
  // "Its status" is that of the thing named before, unless the words say which tool by themselves.
  const isShared = (term: string) => tools.filter(({ subjects }) => subjects[0]?.includes(term)).length !== 1;
  const isVague = (terms: string[]) => terms.length <= 1 && terms.every(isShared);
  if (act && onlyLooks(act) && /\b(?:its|their)\b/i.test(instruction.text) && isVague(things.flat()))
    return pointedAt("look", context, tools);
  // To take a thing out and then put it in is to reseat it.
  const isTold = instruction.mood === "told" || instruction.mood === "barred";
  const isOut = ({ act, text }: Instruction) => act === "remove" || (act && /\bout\b/i.test(text));
  if (/^(?:re-?)?(?:insert|place|seat|install)\b/i.test(instruction.text) && !isTold && before.some(isOut)) {
    const isBare = things.length === 0 || /^\w+ it\b/i.test(instruction.text);
    const match = isBare ? pointedAt("reseat", context, tools)?.tool : writerOf("reseat", things, tools);
    if (match) return { tool: match };
  }
  if (!act) return undefined;
  // To turn a thing off and then on is to restart it, unless it has a switch.
  const acts = act === "on" && before.some((earlier) => earlier.act === "off") ? [act, "restart"] : [act];
  const [direct] = things.length > 0 ? acts.flatMap((each) => toolFor(each, verb, things, tools) ?? []) : [];
  if (direct) return { tool: direct };
  const said = ` ${wordsIn(instruction.text).join(" ")} `;
  const spelt = tools.find(({ phrase }) => said.includes(phrase));
  // A name that is all verb, such as `switch_on`, is said in full whatever its object.
  const takesAny = spelt?.subjects[0]?.length === 0 && spelt.verbs[0] === verb;
  if (spelt && (act === "do" || things.length === 0 || takesAny) && !(spelt.writes && onlyLooks(act)))
    return { tool: spelt };
  // "Set it to 5G" names a value and no thing.
  const isSum = act === "pay" && things.flat().every((term) => /^[\d.]+$/.test(term));
  const isBare = things.length === 0 || isSum || (act === "set" && /^\w+ (?:it|that|this) /i.test(instruction.text));
  if (!isBare || act === "tell" || act === "go" || act === "do") return undefined;
  const [pointed] = acts.flatMap((each) => pointedAt(each, context, tools) ?? []);
  if (pointed || NEEDS_OBJECT.includes(act)) return pointed;
  const able = tools.filter((tool) => (onlyLooks(act) ? !tool.writes && tool.name === verb : tool.acts.has(act)));
  const isOther = /\b(?:it|them)\b/i.test(instruction.text) && before.at(-1)?.act && before.at(-1)?.things.length;
  return able.length === 1 && able[0] && !isOther ? { tool: able[0] } : undefined;
}

/** Without a value, to select something is to open its menu. */
function chosenBy(instruction: Instruction, context: Context, tools: readonly Profile[]): Match | undefined {
  const match = matchOf(instruction, context, tools);
  const { act, verb = "", text } = instruction;
  if (act !== "set" || !/^(?:select|choose|pick)$/.test(verb) || match?.tool.verbs[0] === verb) return match;
  const isGiven = (parameter: Parameter) =>
    parameter.type !== "object" && parameter.examples.length === 0 && valueIn(text, parameter, true) !== undefined;
  return match?.tool.parameters.some(isGiven)
    ? match
    : matchOf({ ...instruction, act: "go", verb: "" }, context, tools);
}

/** Arguments come from the step's own clause, then from `name=value` anywhere, then from the clauses near it. */
function argumentsOf(
  tool: Profile,
  step: Omit<Step, "tool" | "arguments">,
  near: readonly string[],
  written: Map<string, string>,
): JsonObject {
  const own = assignmentsIn(step.words);
  const valueFor = (parameter: Parameter): Json | undefined => {
    const { name, type, choices } = parameter;
    const isAlone = tool.parameters.filter((other) => other.type === type && other.choices.length === 0).length === 1;
    const given =
      own.has(name) && written.get(name)?.replace(/[*`]/g, "") !== own.get(name) ? own.get(name) : written.get(name);
    if (given !== undefined && (choices.length === 0 || choices.includes(assigned(given, parameter))))
      return assigned(given, parameter);
    const said = valueIn(step.words, parameter, isAlone);
    if (said !== undefined) return said;
    if (step.turn && isSwitch(parameter)) return type === "boolean" ? step.turn === "on" : step.turn;
    const isListed = choices.length + parameter.examples.length > 0;
    return near
      .map((text) => valueIn(text, parameter, false))
      .find((value) => value !== undefined && (isListed ? [...choices, ...parameter.examples].includes(value) : true));
  };
  return Object.fromEntries(
    tool.parameters.flatMap((parameter) => {
      const value = valueFor(parameter);
      return value === undefined ? [] : [[parameter.name, value] as const];
    }),
  );
}

const verbsOf = oncePer((tools: readonly Profile[]) => new Set(tools.flatMap(({ verbs }) => verbs)));

function stepsSaidIn(message: string, tools: readonly Profile[], lastTest: Profile | undefined, previous: string) {
  const own = verbsOf(tools);
  const instructions = instructionsIn(message, own);
  const written = once(() => assignmentsIn(message));
  const earlier = once(() => instructionsIn(previous, own));
  // "Let's check the signal. What is your number?" wants the number for now.
  const wantsFactAt = instructions.findLastIndex(({ mood, text }) => mood !== "barred" && WANTS_FACT.test(text));
  return instructions.flatMap((instruction, at) => {
    if (instruction.isShared && at < wantsFactAt && onlyLooks(instruction.act ?? "")) return [];
    const { act, verb, text, things, condition } = instruction;
    const before = instructions.slice(Math.max(0, at - REACH), at);
    const named = namedIn(instruction, tools).map((tool): Match => ({ tool }));
    const context = {
      before,
      recalled: () => (at <= REACH && PRONOUN.test(text) ? earlier() : []),
    };
    const retried = act === "try" && things.length === 0 && AGAIN.test(`${verb} ${text}`) && lastTest;
    const match =
      named.length > 0 ? undefined : (chosenBy(instruction, context, tools) ?? (retried && { tool: retried }));
    const matches = match ? withFellows(match, instruction, context, tools) : named;
    return matches.map(({ tool, antecedent }) => {
      const purpose = named.length > 0 ? / to (?:turn|switch) (.*)/i.exec(text)?.[1] : undefined;
      const way = purpose ? positionIn(`turn ${purpose.toLowerCase()}`) : act === "grant" ? "on" : act;
      const turn = (["on", "off"] as const).find((each) => each === way && tool.writes && tool.acts.has(each));
      const step = { words: text, ...(turn && { turn }), ...(condition && { condition }) } as const;
      const after = instructions.slice(at + 1, at + REACH).filter(({ mood }) => mood !== "barred" && mood !== "told");
      // What a setting was before is not what to set it to.
      const behind = tool.writes ? (antecedent && act !== "set" ? [antecedent] : []) : before.toReversed();
      const near = [...behind, ...after].map((clause) => clause.text);
      return { tool, act, step: { tool: tool.name, arguments: argumentsOf(tool, step, near, written()), ...step } };
    });
  });
}

/** The steps that a message asks of the customer, in order. "Try again" with nothing to point at repeats `lastTest`. */
export function stepsIn(message: string, tools: readonly Profile[], lastTest?: Profile, previous = ""): Step[] {
  const said = stepsSaidIn(message, tools, lastTest, previous);
  // A step that is waited on is as a rule spelt out too, and it then keeps that place.
  const awaited = said.some(({ tool }) => tool.writes) ? [] : awaitedIn(message, verbsOf(tools));
  const withAwaited =
    awaited.length > 0 ? stepsSaidIn([message, ...awaited].join(".\n"), tools, lastTest, previous) : [];
  const all = [...said, ...withAwaited.filter(({ tool }) => tool.writes)];
  return all.flatMap(({ tool, act, step }, at) => {
    const next = all[at + 1]?.tool;
    // A screen that only lies on the way to a change is not one to report.
    const isOnTheWay =
      act === "go" && !tool.writes && next?.writes && !next.subjects[0]?.every((term) => tool.terms.has(term));
    return isOnTheWay ? [] : step;
  });
}
