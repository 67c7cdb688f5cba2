import { sum } from "../../../base/collections.js";
import { once, oncePer, recently } from "../../../base/once.js";
import type { Tool } from "../../../env/tool.js";
import { toolSpec } from "../../../env/tool-spec.js";
import { akin, termsOf } from "../../../language/deeds.js";
import { centsOf } from "../../../language/figures.js";
import type { Phrase } from "../../../language/phrases.js";
import { anyOf, wordsOf } from "../../../language/sentences.js";
import { valuesIn } from "../../../language/values.js";
import { objectsIn } from "../honesty/facts.js";
import { movementsOf } from "../honesty/movements.js";
import { isField, MOVES } from "./amounts.js";
import { type Argument, type Deal, givenTo, replacedBy, type Term } from "./terms.js";

const ISO_DATE = /^\d{4}-\d\d-\d\d/;
const BIRTH = /birth|\bdob\b|\bborn\b/i;
const NOT_THE_DAY = anyOf(
  "today|until|by|before|since|(?:booked|created|made|placed) (?:on|at|in)|(?<=was )(?:booked|created|made|placed)|(?:booked|created|made|placed)(?=:)|expires?|current\\w*|original\\w*",
  "check-in|deadline|due|refund\\w*|cycle",
);
const NOT_THE_COUNT = anyOf(
  "per|up to|allow\\w*|limit|max\\w*|used|current\\w*|exceed\\w*|entitled|remaining|left|available",
);
const IN_ALL = /\bnow ha(?:ve|s)\b|\bin total\b|\btotal(?: [a-z]+){0,3}:? \d/;
const IN_GENERAL = anyOf("up to|max\\w*|per (?:passenger|person|customer|member|month)");
const AS_IT_WAS = anyOf("from|current\\w*|old|previous\\w*|replac\\w+|in place of");
/** Set phrases in which a word is no choice. */
const IDIOM = / business (?:days?|hours|trip|meeting)(?= )/g;
const REMARK = /\([^()\d]*\)/g;
const PROSE_KEY = /reason|note|summary|comment|description|message|text/i;
/** A count this large does not turn up by chance, so it needs no noun. */
const TELLING_COUNT = 100;
const NAME = "\\p{Lu}[\\p{L}'-]{1,30}";

/** A tool's arguments at any depth and in its own order, each with its values where it has a fixed few. */
const fieldsOf = oncePer((tool: Tool) => {
  const fields = objectsIn(toolSpec(tool).parameters).flatMap(({ properties }) => Object.entries(properties ?? {}));
  return new Map(fields.map(([key, field]) => [key, valuesIn(Object(field).enum)]));
});

/** A value that the write was given elsewhere, or that it replaces, is rightly mentioned. */
function isRival(found: string, own: string, { write, together }: Deal): boolean {
  const value = found.toLowerCase();
  const wasReplaced = together.some((one) => replacedBy(one).has(value));
  return !givenTo(write).has(value) && (!wasReplaced || replacedBy(write).has(own.toLowerCase()));
}

const startingFrom = recently(200, (choice) => new RegExp(` from${wordsOf(choice)}(?=(?:\\w+ )?to )`));

function choiceTerm(key: string, value: string, choices: readonly string[], deal: Deal): Term {
  // Longest first, as "economy" is part of "basic economy".
  const ordered = choices.toSorted((a, b) => b.length - a.length);
  const isGoal = (choice: string, { words, heading }: Phrase) =>
    [" to", " to the new", ` new ${key}`].some((lead) => words.includes(lead + wordsOf(choice))) ||
    (words.startsWith(wordsOf(key)) && /\b(?:new|updated)\b/.test(heading.slice(-200)));
  const namedIn = (phrases: readonly Phrase[]) =>
    phrases.flatMap(({ words }) => {
      if (!ordered.some((choice) => words.includes(wordsOf(choice)))) return [];
      // What a change starts from is not what it sets.
      let rest = ordered.reduce((kept, choice) => kept.replace(startingFrom(choice), " "), words.replace(IDIOM, " "));
      return ordered.filter((choice) => {
        const before = rest;
        rest = rest.replaceAll(wordsOf(choice), " | ");
        return rest !== before;
      });
    });
  return {
    key,
    value,
    isNamedIn: (phrases) => namedIn(phrases).includes(value),
    // The old value is rightly mentioned, but not as where the change leads.
    rivalsIn: (phrases) =>
      phrases.flatMap((phrase) =>
        namedIn([phrase]).filter(
          (choice) => isRival(choice, value, deal) || (choice !== value && isGoal(choice, phrase)),
        ),
      ),
  };
}

/** A yes or a no, as in "with insurance" or "Insurance: none". */
function switchTerm(key: string, value: string): Term {
  const noun = termsOf(key).at(-1);
  const on = new RegExp(`\\b${noun}: (?:yes|included|added)\\b|\\b(?:with|including) (?:(?!no )[a-z]+ )?${noun}\\b`);
  const off = new RegExp(`\\b${noun}: (?:no|none|declined)\\b|\\b(?:no|without) (?:[a-z]+ )?${noun}\\b`);
  const [own, other, rival] = value === "yes" ? ([on, off, "no"] as const) : ([off, on, "yes"] as const);
  return {
    key,
    value: `${key} ${value}`,
    isNamedIn: (phrases) => phrases.some(({ text }) => own.test(text)),
    rivalsIn: (phrases) => (phrases.some(({ text }) => other.test(text) && !/\bif\b/.test(text)) ? [rival] : []),
  };
}

function dateTerm({ key, value }: Argument, deal: Deal): Term {
  const day = String(value).slice(0, 10);
  const datesIn = (phrases: readonly Phrase[]) =>
    phrases.flatMap((phrase) =>
      phrase
        .dates()
        .flatMap(({ type, value }) =>
          type === "date" && !(BIRTH.test(key) && String(value).startsWith("-"))
            ? [String(value).replace(/^-/, day.slice(0, 4))]
            : [],
        ),
    );
  const isAbout = ({ text }: Phrase) => BIRTH.test(text) === BIRTH.test(key) && !NOT_THE_DAY.test(text);
  const isNear = (date: string) => BIRTH.test(key) || Math.abs(Number(date.slice(0, 4)) - Number(day.slice(0, 4))) <= 1;
  return {
    key,
    value: day,
    isLoose: true,
    isNamedIn: (phrases) => datesIn(phrases).includes(day),
    rivalsIn: (phrases) => datesIn(phrases.filter(isAbout)).filter((date) => isNear(date) && isRival(date, day, deal)),
  };
}

function quantityTerm({ key, value }: Argument, { write, together }: Deal): Term {
  const units = termsOf(key).filter((word) => !/^(?:total|amount|new|number|count|num|quantity|of)$/.test(word));
  const nouns = units.length > 0 ? units : [...termsOf(key), ...termsOf(write.tool.name).slice(-1)];
  const counts = (words: string) => termsOf(words).some((word) => nouns.some((noun) => akin(word, noun)));
  const countsIn = (phrases: readonly Phrase[]) =>
    phrases.flatMap((phrase) =>
      counts(phrase.text)
        ? phrase.mentions().flatMap(({ type, value, unit, names, at }) => {
            const label =
              /[a-z]+(?:\W{1,4}|(?: from \d+)? to )$/.exec(phrase.text.slice(Math.max(0, at - 30), at))?.[0] ?? "";
            return type === "number" && !names && counts(unit ?? label) ? [Number(value)] : [];
          })
        : [],
    );
  // "Add two bags" may bring the total to three.
  const steps = write.rows.flatMap(({ before, after, columns }) =>
    columns.flatMap((column) =>
      after?.[column] === value ? [Math.abs(Number(value) - Number(before?.[column] ?? 0))] : [],
    ),
  );
  // An amount to add is not contradicted by what there is in all.
  const isBeside = ({ text }: Phrase) =>
    NOT_THE_COUNT.test(text.replace(REMARK, "")) || (/amount|add|extra/i.test(key) && IN_ALL.test(text));
  const inAll = sum(together.map((one) => (one.tool === write.tool ? Number(one.arguments[key] ?? 0) : 0)));
  const fits = (count: number) => count === value || steps.includes(count) || (count > 0 && count === inAll);
  return {
    key,
    value: `${key} ${value}`,
    isLoose: true,
    isNamedIn(phrases) {
      const said = countsIn(phrases.filter(({ text }) => !IN_GENERAL.test(text)));
      const each = countsIn(phrases.filter(({ text }) => /\b(?:each|per)\b/.test(text) && /\b(?:add|with)/.test(text)));
      const total = said.length > 1 && sum(said);
      const isBare =
        Number(value) >= TELLING_COUNT &&
        phrases.some((phrase) => phrase.mentions().some((one) => one.type === "number" && one.value === value));
      return said.some(fits) || isBare || total === value || each.some((count) => Number(value) % count === 0);
    },
    rivalsIn: (phrases) =>
      countsIn(phrases.filter((phrase) => !isBeside(phrase)))
        .filter((count) => count > 0)
        .map(String),
  };
}

/** Free text, such as a street or a surname. Its rivals are built like it, or stand where it would beside its neighbours. */
function textTerm({ key, value, holder }: Argument, deal: Deal): Term {
  const text = String(value);
  const escaped = (words: string) => words.replace(/[^\p{L}\p{N} ]/gu, ".");
  const keys = [...fieldsOf(deal.write.tool).keys()];
  const [previous, next] = [-1, 1].map((step) => holder[keys[keys.indexOf(key) + step] ?? ""]);
  const isWord = (neighbour: unknown): neighbour is string =>
    typeof neighbour === "string" && /^\p{Lu}/u.test(neighbour);
  const shape = escaped(text).replace(/\d+/g, (digits) => (digits === text ? `\\d{${digits.length}}` : "\\d{1,6}"));
  const patterns = /\d/.test(text)
    ? [/^\d+ \p{L}/u.test(text) ? `\\d{1,6}(?: ${NAME}){2,3}` : shape]
    : [
        ...(isWord(next) ? [`(?:${NAME} ){0,${text.split(" ").length - 1}}${NAME}(?=,? ${escaped(next)}\\b)`] : []),
        ...(isWord(previous) && /name/i.test(key) ? [`(?<=\\b${escaped(previous)} )${NAME}`] : []),
      ];
  const label = key
    .replace(/\P{L}+/gu, " ")
    .trim()
    .replace(/^\p{L}/u, (first) => `[${first}${first.toUpperCase()}]`);
  if (!/\d/.test(text)) patterns.push(`(?<=\\b${label}: )${NAME}(?: ${NAME})?`);
  const pattern = once(() => new RegExp(`(?<![\\w$#.,-])(?:${patterns.join("|")})(?![\\w-])`, "gu"));
  // "12 Elm St" is "12 Elm Street".
  const core = wordsOf(/^\d+ \S+ /.exec(text)?.[0] ?? text);
  const coreOf = (found: string) => wordsOf(found).split(" ").slice(0, 3).join(" ");
  const old = [...replacedBy(deal.write)];
  const fresh = valuesIn(holder).filter(
    (other) => other !== text && other.length > 3 && !old.includes(other.toLowerCase()),
  );
  const others = [...givenTo(deal.write)].filter((given) => !given.includes("_")).map(wordsOf);
  return {
    key,
    value: text,
    isLoose: true,
    isNamedIn: (phrases) => phrases.some(({ words }) => words.includes(core)),
    rivalsIn(phrases) {
      const spellsOut = fresh.some((other) => phrases.some(({ words }) => words.includes(wordsOf(other))));
      return phrases.flatMap(({ written, text: said, heading }) =>
        (written.match(pattern()) ?? []).filter((found) => {
          // An old value that stands among new ones was meant to stay.
          const stays = spellsOut && !AS_IT_WAS.test(`${heading} ${said}`);
          const known = old.find((was) => coreOf(was) === coreOf(found)) ?? found;
          return (stays || isRival(known, text, deal)) && !others.some((given) => given.includes(wordsOf(found)));
        }),
      );
    },
  };
}

/** The term for an argument that is neither a record nor a way to pay, where words can be compared with it. */
export function detailTerm(argument: Argument, deal: Deal): Term | undefined {
  const { key, value, holder } = argument;
  if (typeof value === "number") {
    // Of "three bags, one of them paid", only the whole is sure to be said.
    const isPart = Object.values(holder).some((other) => typeof other === "number" && other > value);
    // Money is compared as money, and counts nothing.
    const isMoney = movementsOf(deal.write).some(({ cents }) => cents === centsOf(value)) && isField(key, MOVES);
    return isPart || isMoney || (value === 0 && /free|paid/.test(key)) ? undefined : quantityTerm(argument, deal);
  }
  const choices = fieldsOf(deal.write.tool).get(key) ?? [];
  if (choices.length > 0)
    return choices.includes("yes") ? switchTerm(key, value) : choiceTerm(key, value, choices, deal);
  if (ISO_DATE.test(value)) return dateTerm(argument, deal);
  return value.length > 3 && value.length < 60 && !PROSE_KEY.test(key) ? textTerm(argument, deal) : undefined;
}
