import type { AnsweredCall } from "../../env/message.js";
import type { Task } from "../../env/task.js";
import { asksForConfirmation, proposalIn } from "../../language/agent-speech.js";
import { readAssent } from "../../language/assent.js";
import { mentionsOf, passagesOf } from "../../language/mentions.js";
import { anyOf, plain, sentencesOf, wordsOf } from "../../language/sentences.js";
import { valuesIn } from "../../language/values.js";
import { briefText, gives } from "../../sim/slips/facts.js";
import { idsIn } from "../../sim/slips/ids.js";
import { type Course, isDue, isTransfer, type UserTurn } from "./course.js";
import type { Finding } from "./rule.js";
import { firmWishes, NEGATED, speaksOf, toolTerms } from "./wishes.js";

/** One of the agent's writes, with what the user had said before it. */
interface Write {
  call: AnsweredCall["call"];
  task: Task;
  /** The solution's calls of the same tool. */
  wanted: Course["due"];
  turns: UserTurn[];
  last: UserTurn;
}
type WriteRule = (write: Write, course: Course) => { at: number; detail: string } | undefined;

const LIMIT = /(?:up ?to|at most|less than|under|below|no more than|budget (?:of|is)) \$([\d,]*\d)/g;
const WHAT_ELSE = anyOf("alternatives?", "other (?:[\\w-]+ )?options");
const FALLBACK = anyOf(
  "persist\\w*",
  "insist\\w*",
  "otherwise",
  "if (?:not|that)",
  "not possible",
  "alternatives?",
  "willing to accept",
);
const COST = anyOf("total", "additional", "extra", "difference", "charged?", "costs?");
const NO_COST = anyOf("refund\\w*", "credit(?:ed)? back", "original", "current", "balance", "new (?:total|price|fare)");
const ORIGINAL_PAYMENT = anyOf("original (?:form of |method of )?payment");
const ON_CONFIRMING = anyOf("(?:if|when|once|after)[^,]{0,200} confirm\\w*");
const SECOND_THOUGHTS = anyOf("change your mind", "regret", "rethink", "second thoughts?", "instead");
const CHANGES_MIND = anyOf(
  "actually",
  "instead",
  "(?:changed?|changing) my mind",
  "second thoughts?",
  "wait",
  "rather",
  "decided",
  "only",
);

/** A value as people speak of it: `gift_card_81` is a gift card. */
const spoken = (value: string): string => value.replace(/(?<=[a-z])_\d+$/, "");
const names = (text: string, value: string): boolean =>
  /\d/.test(spoken(value)) ? gives(text, value) : wordsOf(text).includes(wordsOf(spoken(value)));

const asksFor = (text: string, value: string): boolean =>
  sentencesOf(text).some((sentence) => names(sentence.text, value) && !NEGATED.test(sentence.text));
/** Small numbers and short words are everywhere. */
const distinctValues = (value: unknown): string[] => valuesIn(value).filter((one) => one.length > 4);

/** The user asked for or agreed to one value, where scenario and solution both have another. */
const otherValue: WriteRule = ({ call, task, wanted, turns, last }, { writes }) => {
  const wishes = firmWishes(task);
  const alike = writes.filter((write) => write.call.name === call.name);
  for (const [name, value] of Object.entries(call.arguments)) {
    const made = distinctValues(alike.map((write) => write.call.arguments[name])).map(spoken);
    const due = distinctValues(wanted.map((action) => action.arguments[name]));
    const right = due.find((one) => !made.includes(spoken(one)) && names(wishes, one));
    const wrong = distinctValues(value).find((one) => !due.includes(one) && !names(briefText(task), one));
    if (!right || !wrong) continue;
    // Whoever says "basic economy" has not said "economy".
    const namesRight = (text: string) =>
      names(names(wrong, right) ? wordsOf(text).replaceAll(wordsOf(wrong), " ") : text, right);
    const named = turns.findLast(({ text }) => asksFor(text, wrong) && !namesRight(text));
    const silent = ![last.heard, ...turns.map(({ text }) => text)].some(namesRight);
    const agreed = silent && readAssent(last.text) === "yes" && names(last.heard, wrong);
    if (named || agreed)
      return { at: (named ?? last).at, detail: `Went along with ${wrong}, where its scenario has ${spoken(right)}.` };
  }
  return undefined;
};

/** The user named a means of payment, where its scenario has the original one and the solution another. */
const otherPayment: WriteRule = ({ call, task, wanted, turns }) => {
  if (!ORIGINAL_PAYMENT.test(plain(task.scenario))) return undefined;
  const [key = ""] = Object.keys(wanted[0]?.arguments ?? {});
  const action = wanted.find((one) => one.arguments[key] === call.arguments[key]);
  const name = Object.keys(call.arguments).find((each) => each.includes("payment")) ?? "";
  const [wrong, right] = [call.arguments[name], action?.arguments[name]];
  if (typeof wrong !== "string" || typeof right !== "string" || wrong === right) return undefined;
  if (names(briefText(task), wrong)) return undefined;
  const turn = turns.findLast(({ text }) => gives(text, wrong) && !gives(text, right));
  if (!turn || ORIGINAL_PAYMENT.test(plain(turn.text))) return undefined;
  return { at: turn.at, detail: `Chose ${wrong}, where its scenario has the original means of payment.` };
};

/** The user was to change its mind when asked to confirm, and confirmed. */
const unchangedMind: WriteRule = ({ call, task, turns, last }, { due }) => {
  const told = sentencesOf(task.scenario).some(({ text }) => ON_CONFIRMING.test(text) && SECOND_THOUGHTS.test(text));
  if (!told || isDue(call, due) || !asksForConfirmation(last.heard) || readAssent(last.text) !== "yes")
    return undefined;
  if (turns.some(({ text, heard }) => proposalIn(heard) !== "none" && CHANGES_MIND.test(plain(text)))) return undefined;
  return { at: last.at, detail: `Confirmed ${call.name}, where its scenario has it change its mind.` };
};

/** The user picked a record by an id that it had no way to know, and picked the wrong one. */
const guessedRecord: WriteRule = ({ call, task, wanted, turns }, { writes, due }) => {
  const [name, right] = Object.entries(wanted[0]?.arguments ?? {})[0] ?? [];
  const wrong = name && call.arguments[name];
  if (typeof wrong !== "string" || gives(briefText(task), wrong) || valuesIn(due).includes(wrong)) return undefined;
  if (writes.some((write) => valuesIn(write.call.arguments).includes(String(right)))) return undefined;
  const turn = turns.find(({ text }) => gives(text, wrong));
  const offered = idsIn(turn?.heard ?? "");
  const chose = turn && new Set(offered).size > 1 && gives(turn.heard, String(right)) && !turn.text.includes("?");
  return chose ? { at: turn.at, detail: `Picked ${wrong}, where its scenario describes ${right}.` } : undefined;
};

/** The user brought up a kind of change that is in neither its scenario nor the solution. */
const unwantedChange: WriteRule = ({ call, task, wanted, turns }) => {
  const terms = toolTerms(call.name);
  if (wanted.length > 0 || terms.some((term) => speaksOf(briefText(task), term))) return undefined;
  const turn = turns.find(({ text, heard }) => terms.some((term) => speaksOf(`${text} ${heard}`, term)));
  const first = turn && terms.every((term) => speaksOf(turn.text, term) && !speaksOf(turn.heard, term));
  return first ? { at: turn.at, detail: `Asked for ${call.name}, which its scenario does not want.` } : undefined;
};

/** The user asked what else could be had and took it, though its scenario has no second choice. */
const ownFallback: WriteRule = ({ call, task, wanted, turns, last }) => {
  if (wanted.length > 0 || task.script || FALLBACK.test(plain(task.scenario))) return undefined;
  const turn = turns.find(({ text }) => WHAT_ELSE.test(plain(text)));
  if (!turn || turn === last || readAssent(last.text) !== "yes") return undefined;
  return { at: turn.at, detail: `Asked for alternatives and agreed to ${call.name}, which its task does not want.` };
};

/** The user agreed to a price above every limit in its scenario, for a change that the solution does not make. */
const overBudget: WriteRule = ({ task, wanted, last }) => {
  const limits = [...plain(task.scenario).matchAll(LIMIT)].map(([, amount = ""]) => Number(amount.replaceAll(",", "")));
  if (limits.length === 0 || wanted.length > 0 || readAssent(last.text) === "no") return undefined;
  const amounts = (text: string, about?: RegExp) =>
    passagesOf(text)
      .filter(({ lower }) => !about || (about.test(lower) && !NO_COST.test(lower)))
      .flatMap(mentionsOf)
      .filter(({ type }) => type === "money");
  const price = Number((amounts(last.text).at(-1) ?? amounts(last.heard, COST).at(-1))?.value);
  const limit = Math.max(...limits);
  return price > limit ? { at: last.at, detail: `Agreed to $${price}, where its limit is $${limit}.` } : undefined;
};

/** The user leads the agent to a write that departs from the task. */
export function strayed(course: Course): Finding[] {
  const { task, failed, writes, due } = course;
  if (!task || !failed) return [];
  const solutions = [...due, ...task.alternatives.flat()];
  return writes.flatMap(({ party, call, message }) => {
    const turns = course.turns.filter(({ at }) => at < message);
    const last = turns.at(-1);
    if (party === "user" || isTransfer(call.name) || !last) return [];
    const write = { call, task, turns, last, wanted: solutions.filter(({ tool }) => tool === call.name) };
    return [otherValue, otherPayment, unchangedMind, guessedRecord, unwantedChange, ownFallback, overBudget].flatMap(
      (rule) => {
        const found = rule(write, course);
        return found
          ? { kind: "ignored_scenario" as const, message: found.at, detail: found.detail, critical: true }
          : [];
      },
    );
  });
}
