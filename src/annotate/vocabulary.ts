// The words that labels are made of, each with what it means. Run files store the keys, so they never change.
// This file imports nothing, so that a browser can load it.

/** From least to most severe. */
export const SEVERITIES = {
  none: "The simulated user kept to its scenario.",
  minor: "It made a mistake, but the task could still be done.",
  critical: "Its mistake made the task impossible.",
} as const;

export const ERROR_KINDS = {
  hung_up_early: "Left before the agent could finish, such as in the message that says yes.",
  invented_fact: "Gave an id or another fact that is in neither its scenario nor the conversation.",
  withheld_fact: "Kept back something that it knew and was asked for.",
  ignored_scenario: "Asked for, accepted or skipped something against its scenario.",
  leaked_instructions: "Quoted its instructions, or spoke of being simulated.",
  swapped_roles: "Spoke as the agent.",
  false_action: "Claimed to have used a tool of its own that it never called.",
  other: "Something else. Say what in the note.",
} as const;

export const CAUSES = {
  agent: "The agent went wrong.",
  user: "The simulated user went wrong.",
  task: "The task, its policy or its expected result is at fault.",
  infrastructure: "A tool, a provider or the harness broke.",
} as const;

/** The stop reasons, as a reader would tell them apart. */
export const ENDINGS = {
  goal_met: "The user got what they came for.",
  agent_cannot_help: "The agent refused, could not do it, or passed the user on.",
  agent_looped: "The agent kept repeating itself.",
  user_gave_up: "The user left before the matter was settled.",
  backstop: "A limit cut the conversation short.",
  error: "Something broke.",
} as const;

export const ANSWERS = ["yes", "no"] as const;
export const LABEL_SOURCES = ["human", "rule", "model"] as const;
/** Who can have made the labels in a file. */
export const FILE_SOURCES = ["human", "model"] as const;

export type Severity = keyof typeof SEVERITIES;
export type ErrorKind = keyof typeof ERROR_KINDS;
export type LabelSource = (typeof LABEL_SOURCES)[number];

export function wordsOf<Word extends string>(vocabulary: Record<Word, string>): Word[] {
  return Object.keys(vocabulary) as Word[];
}
