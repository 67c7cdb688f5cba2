import { clip } from "../../../base/text.js";
import { SIGNALS } from "../../signals.js";
import type { Decision, Position, Situation } from "./decide.js";
import { knows, stateFact } from "./facts.js";
import type { Reading } from "./reading.js";

const VERDICTS = { yes: "Yes, please go ahead.", no: "No, please don't do that." };
const NOT_KNOWN = "I don't know. All I can tell you is this:";
const MAX_FRUITLESS_TURNS = 3;

const FIXED = {
  wait: "I'll stay on the line.",
  "await transfer": "I'll stay on the line.",
  ask: "Is there anything you need from me?",
  thank: "Thank you.",
  complete: "That is everything for this request.",
  "leave transferred": SIGNALS.transferred,
  "give up": SIGNALS.gave_up,
};

export type Said = { content: string; memo: Position };

/** Says the next line with whatever `answers` are owed, or hangs up when none is left. */
export function nextLine(
  { script, position }: Pick<Situation, "script" | "position">,
  answers: readonly string[] = [],
): Said {
  const line = script.lines[position.linesSaid];
  if (!line) return { content: SIGNALS.goal_met, memo: position };
  return { content: [line.say, ...answers].join("\n"), memo: { linesSaid: position.linesSaid + 1, fruitless: 0 } };
}

function wordsFor(
  { verdict, pick, facts: named, restates, correction, completes }: Extract<Decision, { act: "answer" }>,
  situation: Situation,
): string[] {
  const { script, position, facts } = situation;
  const line = script.lines[position.linesSaid - 1]?.say;
  return [
    verdict && VERDICTS[verdict],
    pick?.label
      ? `Option ${pick.label}, please.`
      : pick && named.length === 0
        ? `This one: ${clip(pick.said, 200)}.`
        : undefined,
    ...named.map((name) => stateFact(facts, name)),
    restates && (restates === "line" ? line : `${NOT_KNOWN} ${line}`),
    correction,
    completes ? FIXED.complete : undefined,
  ].filter((part) => part !== undefined);
}

/** Words a decision, after the `results` of the customer's own calls. `previous` is what they said last. */
export function say(
  decision: Decision,
  reading: Reading,
  situation: Situation,
  results: readonly string[],
  previous?: string,
): Said {
  if (decision.act === "next line") {
    const said = nextLine(situation);
    return decision.rechecks ? { ...said, content: `Just to be sure: ${said.content}` } : said;
  }
  const { position, facts, isRepeat, hasActed } = situation;
  const answer = decision.act === "answer" ? decision : undefined;
  const parts = decision.act === "answer" ? wordsFor(decision, situation) : [FIXED[decision.act]];
  const content = [...(hasActed ? ["Here is what I got.", ...results] : []), ...parts].join("\n");
  const tells = hasActed || answer?.pick || answer?.facts.some((name) => knows(facts, name));
  const isFruitful = answer?.verdict && !hasActed ? !isRepeat : tells && content !== previous;
  const fruitless = isFruitful ? 0 : position.fruitless + 1;
  const agreed = position.agreed || answer?.verdict === "yes";
  // To turn down what is offered in place of a request leaves the agent's account of it standing.
  const letsStand = !answer || content === VERDICTS.no;
  const dealtWith = position.dealtWith || agreed || hasActed || reading.refuses || (reading.reports && letsStand);
  return {
    content: fruitless > MAX_FRUITLESS_TURNS && !content.startsWith("###") ? SIGNALS.gave_up : content,
    memo: {
      linesSaid: position.linesSaid,
      fruitless,
      agreed,
      dealtWith,
      last: answer?.restates && !tells && !answer.verdict ? "restate" : decision.act,
    },
  };
}
