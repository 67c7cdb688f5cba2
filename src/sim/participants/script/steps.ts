import type { Json, JsonObject } from "../../../base/json.js";
import type { Step } from "../../../env/domain.js";
import { type Act, actOf, onlyLooks, positionIn } from "../../../language/acts.js";
import { type Instruction, instructionsIn } from "../../../language/instructions.js";
import { wordsIn } from "../../../language/things.js";
import { assigned, assignmentsIn, isSwitch, type Parameter, valueIn } from "./arguments.js";
import { type Profile, readerOf, writerOf } from "./likeness.js";

/** How many clauses away a pronoun's noun or an argument's value may be. */
const REACH = 6;
/** Acts that mean nothing without an object. "Please restart" needs none. */
const NEEDS_OBJECT = ["on", "off", "flip", "set", "do", "accept", "remove", "reset", "grant"];

interface Match {
  tool: Profile;
  /** The earlier clause that a pronoun stands for. */
  antecedent?: Instruction;
}

/** The tool that a clause names as a program would. A name of one word is read as any other word is. */
function namedIn({ text, mood, act }: Instruction, tools: readonly Profile[]): Profile[] {
  if (mood === "barred" || (mood === "told" && /\b(?:i|since|after|once|thanks?|\w+ed|ran|did)\b/i.test(text)))
    return [];
  const names = text.match(/[\w-]+/g) ?? [];
  const found = names.flatMap((word) => tools.filter(({ name }) => name.toLowerCase() === word.toLowerCase()));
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

/** The nearest thing named before that the act can be done to. It does not reach past a step about something else. */
function pointedAt(act: Act, before: readonly Instruction[], tools: readonly Profile[]): Match | undefined {
  const able = act === "try" ? tools.filter(({ acts }) => acts.has("try")) : tools;
  for (const antecedent of before.toReversed()) {
    if (!antecedent.act && /^(?:which|this|that|it can|it may)\b/i.test(antecedent.text)) continue;
    for (const thing of antecedent.things) {
      const tool = onlyLooks(act) ? readerOf(act, [thing], able) : writerOf(act, [thing], able);
      if (tool) return { tool, antecedent };
    }
    const [subject] = antecedent.things;
    const isSubject = antecedent.act ? antecedent.act !== "do" : /\b(?:is|are)\b/.test(antecedent.text);
    if (subject && isSubject && act !== "try") return undefined;
  }
  return undefined;
}

function matchOf(
  instruction: Instruction,
  before: readonly Instruction[],
  tools: readonly Profile[],
): Match | undefined {
  const { act, verb = "", things } = instruction;
  if (!act) return undefined;
  // To turn a thing off and then on is to restart it, unless it has a switch.
  const acts = act === "on" && before.some((earlier) => earlier.act === "off") ? [act, "restart"] : [act];
  const [direct] = things.length > 0 ? acts.flatMap((each) => toolFor(each, verb, things, tools) ?? []) : [];
  if (direct) return { tool: direct };
  const spelt = tools.find(({ name }) =>
    ` ${wordsIn(instruction.text).join(" ")} `.includes(` ${wordsIn(name).join(" ")} `),
  );
  // A name that is all verb, such as `switch_on`, is said in full whatever its object.
  const takesAny = spelt?.subjects[0]?.length === 0 && spelt.verbs[0] === verb;
  if (spelt && (act === "do" || things.length === 0 || takesAny) && !(spelt.writes && onlyLooks(act)))
    return { tool: spelt };
  // "Set it to 5G" names a value and no thing.
  const isBare = things.length === 0 || (act === "set" && /^\w+ (?:it|that|this) /i.test(instruction.text));
  if (!isBare || act === "tell" || act === "go" || act === "do") return undefined;
  const [pointed] = acts.flatMap((each) => pointedAt(each, before, tools) ?? []);
  if (pointed || NEEDS_OBJECT.includes(act)) return pointed;
  const able = tools.filter((tool) => (onlyLooks(act) ? !tool.writes && tool.name === verb : tool.acts.has(act)));
  const isOther = /\b(?:it|them)\b/i.test(instruction.text) && before.at(-1)?.act && before.at(-1)?.things.length;
  return able.length === 1 && able[0] && !isOther ? { tool: able[0] } : undefined;
}

/** Without a value, to select something is to open its menu. */
function chosenBy(
  instruction: Instruction,
  before: readonly Instruction[],
  tools: readonly Profile[],
): Match | undefined {
  const match = matchOf(instruction, before, tools);
  const { act, verb = "", text } = instruction;
  if (act !== "set" || !/^(?:select|choose|pick)$/.test(verb) || match?.tool.verbs[0] === verb) return match;
  const isGiven = (parameter: Parameter) =>
    parameter.type !== "object" && parameter.examples.length === 0 && valueIn(text, parameter, true) !== undefined;
  return match?.tool.parameters.some(isGiven) ? match : matchOf({ ...instruction, act: "go", verb: "" }, before, tools);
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

/** The steps that a message asks of the customer, in order. "Try again" with nothing to point at repeats `lastTest`. */
export function stepsIn(message: string, tools: readonly Profile[], lastTest?: Profile): Step[] {
  const instructions = instructionsIn(message, new Set(tools.flatMap(({ verbs }) => verbs)));
  const written = assignmentsIn(message);
  return instructions.flatMap((instruction, at) => {
    const { act, text, things, condition } = instruction;
    const before = instructions.slice(Math.max(0, at - REACH), at);
    const named = namedIn(instruction, tools).map((tool): Match => ({ tool }));
    const retried = act === "try" && things.length === 0 && /\b(?:again|another|more|now)\b/i.test(text) && lastTest;
    const matches =
      named.length > 0 ? named : [chosenBy(instruction, before, tools) ?? (retried ? { tool: retried } : [])].flat();
    return matches.map(({ tool, antecedent }) => {
      const purpose = named.length > 0 ? / to (?:turn|switch) (.*)/i.exec(text)?.[1] : undefined;
      const way = purpose ? positionIn(`turn ${purpose.toLowerCase()}`) : act === "grant" ? "on" : act;
      const turn = (["on", "off"] as const).find((each) => each === way && tool.writes && tool.acts.has(each));
      const step = { words: text, ...(turn && { turn }), ...(condition && { condition }) } as const;
      const after = instructions.slice(at + 1, at + REACH).filter(({ mood }) => mood !== "barred" && mood !== "told");
      // What a setting was before is not what to set it to.
      const earlier = tool.writes ? (antecedent && act !== "set" ? [antecedent] : []) : before.toReversed();
      const near = [...earlier, ...after].map((clause) => clause.text);
      return { tool: tool.name, arguments: argumentsOf(tool, step, near, written), ...step };
    });
  });
}
