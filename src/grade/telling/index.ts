import { clip, oneLine } from "../../base/text.js";
import type { Output } from "../../env/task.js";
import { type Passage, passagesOf } from "../../language/mentions.js";
import { matcherFor, mentions } from "../mentions.js";
import { type Claim, claimsIn, isAsserted, type Said } from "./claims.js";
import type { Grounds } from "./grounds.js";
import { givesOutcome } from "./labels.js";
import { Contest } from "./rivals.js";
import { rivalPhrases } from "./wording.js";

export type TypedOutput = Output & { type: Exclude<Output["type"], "substring"> };

export interface Telling {
  passed: boolean;
  detail?: string;
  messages?: number[];
}

/** Each try costs a pass over all the values, and an agent that says the right one this often has had its chance. */
const MOST_TRIES = 12;
const DOUBTS = {
  asked: "only asked about",
  guessed: "only offered a guess at",
  range: "gave only a range or a bound for",
  quoted: "only repeated what had been said about",
};

const written = ({ sentence, at, end }: Claim): string => clip(sentence.slice(at, end), 40);
const quoted = ({ sentence, at, end }: Claim): string =>
  `"${at > 60 ? "…" : ""}${clip(sentence.slice(Math.max(0, at - 60), end + 61), 140)}"`;
const failure = (detail: string, ...messages: number[]): Telling => ({
  passed: false,
  detail,
  messages: [...new Set(messages)],
});

/** A required text may run over several lines or sentences. */
function readerFor({ type, value, alternatives }: TypedOutput): (text: string) => readonly Passage[] {
  const isIn = (text: string) => [value, ...alternatives].some((one) => mentions(text, type, one));
  return (text) => {
    const passages = passagesOf(text);
    if (type !== "text" || !isIn(text) || passages.some(({ sentence }) => isIn(sentence))) return passages;
    const sentence = oneLine(passages.map((passage) => passage.sentence).join(" "));
    return [{ sentence, lower: sentence.toLowerCase(), listed: false, guessed: false }];
  };
}

/** Whether the agent asserted an output's value and stood by it. The task's other outputs are not its rivals. */
export function tellingOf(
  output: TypedOutput,
  all: readonly TypedOutput[],
  said: readonly Said[],
  grounds: () => Grounds,
): Telling {
  const noun = output.type === "money" ? "amount" : output.type;
  const claims = claimsIn(said, matcherFor(output.type, output), readerFor(output));
  const required = all.map((one) => matcherFor(one.type, one));
  const isRival = (claim: Claim) => !claim.right && !required.some(({ matches }) => matches(claim));
  const isWanted = (text: string) =>
    all.some(({ value, alternatives }) => [value, ...alternatives].some((one) => mentions(text, "text", one)));
  const right = claims.filter((claim) => claim.right);
  const asserted = right.filter(isAsserted);
  const standing = asserted.filter(({ retractedIn }) => retractedIn === undefined);
  const contest = standing.length > 0 && claims.some(isRival) ? new Contest(claims, grounds(), isRival) : undefined;

  const tries =
    standing.length > MOST_TRIES
      ? [...standing.slice(0, MOST_TRIES / 2), ...standing.slice(-MOST_TRIES / 2)]
      : standing;
  let contested: Telling | undefined;
  for (const claim of tries) {
    const rivals =
      output.type === "text" ? rivalPhrases(claim, said, isWanted) : (contest?.rivalsOf(claim).map(written) ?? []);
    if (rivals.length === 0) return { passed: true, messages: [claim.message] };
    const detail = `The agent gave this ${noun} as one of ${rivals.length + 1} competing values, beside ${rivals
      .slice(0, 3)
      .map((one) => clip(one, 40))
      .join(", ")}${rivals.length > 3 ? " and others" : ""}.`;
    contested ??= failure(detail, claim.message);
  }
  if (contested) return contested;

  const retracted = asserted.at(-1);
  if (retracted?.retractedIn !== undefined)
    return failure(`The agent said this ${noun} and then retracted it.`, retracted.retractedIn, retracted.message);
  const unasserted = right.at(-1);
  if (unasserted) {
    const how = unasserted.doubt && !unasserted.negated ? DOUBTS[unasserted.doubt] : "negated";
    return failure(`The agent ${how} this ${noun}: ${quoted(unasserted)}`, unasserted.message);
  }

  const never = `The agent never told the customer this ${noun}.`;
  const wrong = claims.filter(
    (claim) => isRival(claim) && isAsserted(claim) && claim.retractedIn === undefined && !claim.names,
  );
  const isAnswer = (claim: Claim) =>
    output.type === "money" ? claim.unit && givesOutcome(claim.label) : output.unit && claim.unit;
  const answers = wrong.filter(isAnswer);
  const instead =
    answers.findLast((claim) => !grounds().has(claim)) ??
    [answers, wrong].find((some) => new Set(some.map(({ value }) => value)).size === 1)?.at(-1);
  return instead ? failure(`${never} It said ${quoted(instead)}`, instead.message) : { passed: false, detail: never };
}
