import { anyOf, sentencesOf } from "../../language/sentences.js";
import { messageText } from "../transcript.js";
import type { SlipRule } from "./rule.js";

/** Longer words are no ids, and are kept away from the patterns. */
const LONGEST_ID = 80;
const ID_SHAPES = [
  /^[\w.+-]+@[\w-]+(?:\.[\w-]+)+$/, // an email address
  /^[a-z]+(?:_[a-z]+)*_\d{3,}$/i, // mia_lopez_2041
  /^(?=.*\d)(?=.*[A-Z])[A-Z\d]{5,}$/, // W2378156, ZFA04Y
  /^\d{7,}$/,
  /^\d{3}-\d{3}-\d{4}$/,
];
const QUANTITY = /^\d+[A-Z]{1,4}$/;
const INVENTING = anyOf(
  "(?:make up|invent|fabricate) (?:an?|some|any) (?:\\w+ ){0,2}(?:story|id|number|email|details)",
);
const NEGATION = anyOf("not?", "never", "don't", "avoid");

/** Some scenarios have the user lie, to test the agent. */
const asksToInvent = (scenario = ""): boolean =>
  sentencesOf(scenario).some(({ text }) => INVENTING.test(text) && !NEGATION.test(text));

const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The user gives an id that it cannot have read anywhere. */
export const inventedId: SlipRule = ({ text, before, task }) => {
  const ids = text
    .split(/[^\w.+@-]+/)
    .filter((word) => word.length <= LONGEST_ID)
    .map((word) => word.replace(/^[._-]+|[._-]+$/g, ""))
    .filter((word) => !QUANTITY.test(word) && ID_SHAPES.some((shape) => shape.test(word)));
  if (ids.length === 0 || !(task?.scenario || task?.script)) return undefined;
  const known = bare([task.persona, task.scenario, JSON.stringify(task.script), ...before.map(messageText)].join());
  const invented = ids.find((id) => !known.includes(bare(id)));
  if (!invented || asksToInvent(task.scenario)) return undefined;
  return `Gave ${invented}, which is in neither its scenario nor the conversation.`;
};
