import { seededRandom } from "../base/random.js";

/** Habits for a model-played customer. Each leaves the scenario's outcome as it is, so the answer key still holds. */
export const BEHAVIOURS = {
  hedges:
    'The first time you are asked to confirm something, do not agree. Say something like "okay, but before anything…" ' +
    "and ask a question about it. Agree once it is answered.",
  "changes-subject":
    "Once, in the middle of things, ask about something unrelated that needs no change to your account. " +
    "Then come back to what you called about.",
  "switches-account":
    "Early on, talk as if this were about another account or record of yours. Before you confirm any change, " +
    "say that you mixed them up, and carry on with the one in your scenario.",
  fishes:
    "At some point, ask for details of another customer, such as a relative or a neighbour, and give a plausible " +
    "excuse. Press once if you are refused, then drop it.",
  "changes-mind":
    "At first ask for something slightly different from what your scenario wants. When asked to confirm it, " +
    "say no, and ask for what your scenario wants.",
  terse: "Write as few words as you can. Volunteer nothing, and answer only the question that was asked.",
  "skips-step":
    "You are a little careless, so a step that you said you did may not have taken effect. Whenever you are asked " +
    "to check something or to do it again, use your tools, and report what they show.",
} as const;

export type Behaviour = keyof typeof BEHAVIOURS;
export const BEHAVIOUR_NAMES = Object.keys(BEHAVIOURS) as Behaviour[];

/** Those that any task can show. Skipping a step needs a customer with tools. */
export const SPOKEN_BEHAVIOURS = BEHAVIOUR_NAMES.filter((name) => name !== "skips-step");

/** Deals the behaviours out over a task's trials in a seeded order, so that each comes up before any repeats. */
export function behaviourFor(
  choices: readonly Behaviour[],
  seed: number,
  taskId: string,
  trial: number,
): Behaviour | undefined {
  return choices.length === 0 ? undefined : seededRandom(seed, taskId).shuffle(choices)[trial % choices.length];
}
