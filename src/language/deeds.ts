import { keptIn, recently } from "../base/once.js";

/** The kinds of deed that a service does: their verbs, and after a bar the nouns that name them. */
const WORDS = {
  cancel: "cancel void terminate revoke withdraw scrap close | cancellation cancelation termination",
  refund: "refund reimburse credit repay | refund reimbursement",
  charge: "charge bill debit deduct pay collect | charge",
  book: "book reserve schedule create purchase | booking reservation order purchase appointment",
  change:
    "update change modify switch upgrade downgrade move rebook reschedule correct amend adjust set edit rename " +
    "reroute redirect revise extend increase raise reduce lower bump save expedite | update change modification upgrade downgrade switch",
  exchange: "exchange swap replace | exchange swap replacement",
  return: "return | return",
  add: "add refuel top load attach enroll assign sign | addition refuel top-up",
  remove: "remove delete drop waive | removal waiver",
  enable: "enable activate reactivate resume restore reinstate unlock unblock unsuspend lift | activation reactivation",
  disable: "disable deactivate suspend pause block freeze | suspension",
  send: "send issue grant email give | compensation",
  transfer: "transfer escalate hand forward | transfer escalation",
  /** These leave it to their object to say what was done, as in "the return has been processed". */
  do: "process complete submit initiate request apply finalize finalise place handle arrange confirm make do file approve start register log execute |",
};

const IRREGULAR: Record<string, string> = {
  do: "done",
  freeze: "frozen",
  give: "given",
  make: "made",
  pay: "paid",
  repay: "repaid",
  send: "sent",
  set: "set",
  withdraw: "withdrawn",
};

/** A word of one kind stands for all of them, and a verb that only a domain has stands for itself. */
export type Deed = string;

/** Deeds by the past participles of their verbs. */
export type Verbs = ReadonlyMap<string, Deed>;

/** Every spelling that a rule could give. Those that are no words are never met. */
export function participlesOf(verb: string): string[] {
  const irregular = IRREGULAR[verb];
  return irregular
    ? [irregular]
    : [`${verb.replace(/e$/, "")}ed`, `${verb}${verb.at(-1)}ed`, verb.replace(/y$/, "ied")].filter(
        (form) => form !== verb,
      );
}

const listed = (part: number) =>
  new Map(
    Object.entries(WORDS).flatMap(([deed, words]) =>
      (words.split("|")[part]?.match(/\S+/g) ?? []).map((word) => [word, deed] as const),
    ),
  );
const [BASE_FORMS, NOUNS] = [listed(0), listed(1)];

export const deedOfVerb = (verb: string): Deed | undefined => BASE_FORMS.get(verb);
export const deedOfNoun = (noun: string): Deed | undefined => NOUNS.get(noun.replace(/s$/, ""));

/** The common verbs, with a domain's own. */
export function verbsWith(own: readonly string[]): Verbs {
  const verbs = [...own, ...BASE_FORMS.keys()];
  return new Map(verbs.flatMap((verb) => participlesOf(verb).map((form) => [form, deedOfVerb(verb) ?? verb] as const)));
}

/** The words of a name or a text, in lower case. Names may be in camel case. */
export const termsOf = recently(
  2000,
  (text): readonly string[] =>
    text
      .replace(/([a-z])(?=[A-Z])/g, "$1 ")
      .toLowerCase()
      .match(/[a-z]{2,}/g) ?? [],
);

const rootOf = recently(5000, (word) => word.replace(/e?s$|e$/, ""));
const ENDING = /^(?:.?age?|.?ing|s)$/;

/** Whether two words name one thing, as "bags" and "baggage" do. */
export function akin(a: string, b: string): boolean {
  if (a[0] !== b[0]) return false;
  const [short, long] = a.length < b.length ? [rootOf(a), rootOf(b)] : [rootOf(b), rootOf(a)];
  return short === long || (short.length >= 3 && long.startsWith(short) && ENDING.test(long.slice(short.length)));
}

/** A root, and each root that it may be with an ending added. Words that are akin have one of these in common. */
function rootsOf(word: string): string[] {
  const root = rootOf(word);
  return [root, ...[1, 2, 3, 4].flatMap((cut) => (ENDING.test(root.slice(-cut)) ? root.slice(0, -cut) : []))];
}

/** A test for whether a word is akin to any of very many, which does not go through them all. */
export function akinTo(words: readonly string[]): (word: string) => boolean {
  const byRoot = new Map<string, string[]>();
  for (const word of new Set(words))
    for (const root of rootsOf(word)) keptIn(byRoot, root, (): string[] => []).push(word);
  return (word) => rootsOf(word).some((root) => byRoot.get(root)?.some((other) => akin(other, word)));
}
