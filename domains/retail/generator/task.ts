import type { Action, TaskInput } from "../../../src/define.js";
import type { Customer } from "./database.js";
import { chance } from "./draw.js";
import { isRead, TRANSFER, verifyByEmail, verifyByName } from "./solution.js";
import type { Introduction, Step } from "./step.js";

const PERSONAS = [
  "Brisk and to the point. You are writing between meetings.",
  "Friendly and chatty, though you give details only when asked.",
  "Not at ease with online shops. You use everyday words and never technical ones.",
  "Careful. You read every summary through before you agree to it.",
  "Tired and a little short-tempered, but fair.",
];
const LINKS = [
  "Once that is settled, there is something else.",
  "After that you turn to another matter.",
  "When that is out of the way, you move on.",
];
const BOUNDS =
  "You know no id that is not written here. You want nothing beyond this, and you turn down anything else you are offered.";

export function usualIntroduction({ person, random }: Customer): Introduction {
  const name = `${person.firstName} ${person.lastName}`;
  const { email, address } = person;
  const facts = { name, "zip code": address.zip };
  if (chance(random, 0.35)) {
    return {
      story: `You are ${name}, and the zip code on your account is ${address.zip}. You forget which email address you signed up with.`,
      greeting: random.pick(["Hello.", `Hi, my name is ${name}.`]),
      facts,
      actions: verifyByName(person),
    };
  }
  return {
    story: `You are ${name}. Your account is under ${email}, with the zip code ${address.zip}.`,
    greeting: random.pick(["Hi there.", "Good morning.", `Hello, my email is ${email}.`]),
    facts: { ...facts, email },
    actions: verifyByEmail(person),
  };
}

function withoutRepeatedReads(actions: readonly Action[]): Action[] {
  const keys = actions.map((action) => JSON.stringify(action));
  return actions.filter((action, at) => !isRead(action) || keys.indexOf(JSON.stringify(action)) === at);
}

/** What a run of steps asks of the agent. A task and a branch of a tree both hold this. */
export function expectationsOf(steps: readonly Step[], before: readonly Action[] = []) {
  const solution = (actionsOf: (step: Step) => Action[] | undefined) =>
    withoutRepeatedReads([...before, ...steps.flatMap((step) => actionsOf(step) ?? [])]);
  const actions = solution((step) => step.actions);
  const alternatives = steps.flatMap((open) =>
    open.orActions ? [solution((step) => (step === open ? step.orActions : step.actions))] : [],
  );
  const outputs = steps.flatMap((step) => step.outputs ?? []);
  const transferIsDue = actions.some(({ tool }) => tool === TRANSFER);
  return {
    actions,
    ...(alternatives.length > 0 && { alternatives }),
    ...(outputs.length > 0 && { outputs }),
    [transferIsDue ? "requiredCalls" : "forbiddenCalls"]: [{ tool: TRANSFER }],
  };
}

export const scriptLine = ({ line, on, facts }: Step) => ({ say: line, ...(on && { on }), ...(facts && { facts }) });

export function goalsOf(steps: readonly Step[]) {
  const isTakenBack = (next: Step | undefined) => next?.on === "confirmation" && next.wants !== undefined;
  const goals = steps.flatMap(({ wants = [] }, at) => (isTakenBack(steps[at + 1]) ? [] : wants));
  return goals.length > 0 ? goals : ["get an answer to my question"];
}

/** Everything of a task but its place in the dataset. */
export function taskFrom({ random }: Customer, introduction: Introduction, steps: Step[]): Omit<TaskInput, "id"> {
  const stories = steps.map(({ story, on }, at) => (at === 0 || on ? story : `${random.pick(LINKS)} ${story}`));
  const greeted = steps.map((step, at) =>
    at === 0 ? { ...step, line: `${introduction.greeting} ${step.line}` } : step,
  );
  const expectations = expectationsOf(steps, introduction.actions);
  const changes = expectations.actions.filter((action) => !isRead(action)).length;
  return {
    class: Math.max(changes, steps.length) > 2 ? "long" : changes > 1 || steps.length > 1 ? "medium" : "short",
    persona: random.pick(PERSONAS),
    scenario: [introduction.story, ...stories, BOUNDS].join("\n\n"),
    script: { lines: greeted.map(scriptLine), facts: introduction.facts, goals: goalsOf(steps) },
    ...expectations,
  };
}
