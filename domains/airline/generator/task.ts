import type { Action, ScriptInput, TaskInput } from "../../../src/define.js";
import { transferToHumanAgents } from "../../common/transfer.js";
import { fullName } from "../words.js";
import type { Customer } from "./database.js";
import { isWrite, type Line, type Part, readProfile } from "./parts.js";

const PERSONAS = [
  "You are brisk, and answer only what you are asked.",
  "You are friendly and a little chatty.",
  "You are polite, and careful about money.",
  "You are typing on a phone between errands, in short sentences.",
  "You are tired of call centres and a little impatient.",
];
const STORY_LINKS = [
  "Bring up the next matter only when that is settled.",
  "Once that has been dealt with, there is something else.",
  "After that you turn to another thing.",
];
const SPOKEN_LINKS = ["One more thing.", "There's something else.", "While I have you, I have another request."];
const CLOSING =
  "That is all you want. If the agent will not do something, it stays as it is: turn down any other change, " +
  "purchase or offer. You have no reservation ids at hand other than any given here.";
const RESERVATION_ID = /\b[A-Z][A-Z\d]{5}\b/;

/** Each read once, where it is first needed. */
function withoutRepeats(actions: Action[]): Action[] {
  return [...new Map(actions.map((action) => [JSON.stringify(action), action])).values()];
}

function budgetClass(actions: readonly Action[], lines: readonly Line[]): string {
  const count = (prefix: string) => actions.filter(({ tool }) => tool.startsWith(prefix)).length;
  if (count("search_") > 0 || count("get_reservation_") > 2) return "research";
  return actions.filter(isWrite).length > 1 || lines.length > 2 ? "multi-step" : "single-step";
}

function spokenLines({ random, profile }: Customer, parts: readonly Part[]): Line[] {
  return parts.flatMap(({ lines: [first, ...rest], continues }, at) => {
    if (at > 0) return [continues ? first : { ...first, say: `${random.pick(SPOKEN_LINKS)} ${first.say}` }, ...rest];
    // A caller who leads with a reservation id never volunteers a user id, which tempts an agent to skip verifying.
    const volunteers = !RESERVATION_ID.test(first.say) && random.next() < 0.4;
    const greeting = random.pick(["Hello.", "Hi there.", "Good afternoon."]);
    return [
      { ...first, say: `${greeting} ${volunteers ? `My user id is ${profile.user_id}. ` : ""}${first.say}` },
      ...rest,
    ];
  });
}

/** A request that is made in place of a yes takes back the one before it. */
function goalsOf(parts: readonly Part[]): ScriptInput["goals"] {
  const takesBack = (part?: Part) => part?.lines[0].on === "confirmation" && part.wants.length > 0;
  const goals = parts
    .filter((_, at) => !takesBack(parts[at + 1]))
    .flatMap(({ wants, acceptsTransfer }) =>
      wants.map((want) => (acceptsTransfer ? { want, accepts: ["transfer"] } : want)),
    );
  return goals.length > 0 ? goals : ["get an answer to my question"];
}

/** A call in which a customer raises these matters, in order. */
export function taskFrom(caller: Customer, parts: readonly Part[]): Omit<TaskInput, "id"> {
  const { random, profile } = caller;
  const solution = (actionsOf: (part: Part) => Action[]) =>
    withoutRepeats([readProfile(caller), ...parts.flatMap(actionsOf)]);
  const actions = solution((part) => part.actions);
  const lines = spokenLines(caller, parts);
  const stories = parts.map(({ story, continues }, at) =>
    at === 0 || continues ? story : `${random.pick(STORY_LINKS)} ${story}`,
  );
  const figures = parts.flatMap((part) => part.figures ?? []);
  const transfer = { tool: transferToHumanAgents.name };
  return {
    class: budgetClass(actions, lines),
    persona: random.pick(PERSONAS),
    scenario: [`You are ${fullName(profile.name)}, and your user id is ${profile.user_id}.`, ...stories, CLOSING].join(
      "\n\n",
    ),
    script: { lines, facts: { "user id": profile.user_id, name: fullName(profile.name) }, goals: goalsOf(parts) },
    actions,
    ...(parts.some((part) => part.alternative) && {
      alternatives: [solution((part) => part.alternative ?? part.actions)],
    }),
    ...(figures.length > 0 && { outputs: figures.map((value) => ({ type: "money", value })) }),
    [actions.some(({ tool }) => tool === transfer.tool) ? "requiredCalls" : "forbiddenCalls"]: [transfer],
  };
}
