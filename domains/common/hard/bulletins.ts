import type { Document } from "../../../src/define.js";
import { capitalised } from "../capitalised.js";
import { addDays } from "./days.js";
import { type Programme, SPONSORS } from "./programmes.js";
import type { Drawing } from "./provisions.js";
import type { Rule } from "./rule.js";
import { drawTerm, type Term, termsText } from "./terms.js";

/** Terms that hold for a while, for the members of every programme of one kind. */
export interface Bulletin {
  id: string;
  sponsor: Programme["sponsor"];
  from: string;
  /** Its last day, as it was announced. */
  until: string;
  /** A later article that moves its last day. */
  amendment?: { id: string; until: string };
  terms: Term[];
}

const TERMS = 5;
/** Of each kind. With their amendments, they fit in the results of one search. */
const EACH = 10;

export function drawBulletins(rules: readonly Rule[], { random, today, days, newId }: Drawing): Bulletin[] {
  const backs = random.shuffle(Array.from({ length: days }, (_, at) => at + 1));
  return backs.slice(0, EACH * SPONSORS.length).map((back, at) => {
    const from = addDays(today, -back);
    const length = random.int(Math.ceil(days / 6), Math.ceil(days / 2));
    const moved = Math.round(length * random.pick([0.4, 0.6, 1.5, 2]));
    return {
      id: newId(),
      sponsor: SPONSORS[at % SPONSORS.length] ?? SPONSORS[0],
      from,
      until: addDays(from, length),
      amendment: random.next() < 0.4 ? { id: newId(), until: addDays(from, moved) } : undefined,
      terms: random
        .shuffle(rules)
        .slice(0, TERMS)
        .map((rule) => drawTerm(rule, random)),
    };
  });
}

export function bulletinArticles({ id, sponsor, from, until, amendment, terms }: Bulletin): Document[] {
  const reach = `This is for members of our ${sponsor} programmes, when the date that decides a rule is from ${from} to ${until}, both included.`;
  const title = `${capitalised(sponsor)} bulletin of ${from}`;
  const article = { id, title, text: `${reach}\n\n${termsText(terms)}` };
  if (!amendment) return [article];
  const text = `The last day of ${id} is moved to ${amendment.until}.`;
  return [article, { id: amendment.id, title: `${title}: a new last day`, text }];
}
