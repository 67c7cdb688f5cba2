/** Words that end the name of a thing: grammar, adverbs, and verbs of state. */
const BETWEEN = new Set(
  `a about after again all already also am an and another any anything anymore are around as asap at away back be been
  before being bit both but by can can't could did do does doesn't don't down each either else even first for from get
  gets getting go going got had has have having he her here his how how's i i'd i'll i've if in inside instead into is isn't it
  it's its just know let like look looks ll may me might mine more much must my need needs next no not now of off ok okay
  on once one only onto or other our out over please pls quick real right s say says see seeing seem seems should show
  showing shows since so some still such sure than thanks that that's the their them then there there's these they
  they're this those though through time to today too try under until up us using very via want was we well were what
  what's when where whether which while who will with within without would yet you you're you've your yourself able
  arrive arrives appear appears displayed displays enabled disabled turned switched toggled set granted allowed connected disconnected
  work works working tell called named labeled labelled moment sec second seconds minute minutes few shot whirl spin
  ahead altogether whichever whatever`.split(/\s+/),
);

/** Words that any thing may be called by, or be described with, and that name none. */
const VAGUE = new Set(
  `setting option switch toggle slider button feature function tool action mode state section menu page screen tab
  thing step result detail info information value current new same full fresh simple little whole entire main active
  missing necessary required correct proper following default factory soft good own kind type level selected`.split(
    /\s+/,
  ),
);

const SAME: Record<string, string> = {
  ...Object.fromEntries(["phone", "smartphone", "handset", "iphone", "cellphone", "unit"].map((w) => [w, "device"])),
  ...Object.fromEntries(["photo", "pic", "image"].map((word) => [word, "picture"])),
  application: "app",
  cellular: "mobile",
  cell: "mobile",
  wireless: "wifi",
  temp: "temperature",
  invoice: "bill",
  perm: "permission",
};

/** Lower-case words, with names in snake or camel case taken apart and hyphened prefixes joined. */
export function wordsIn(text: string): string[] {
  const joined = text
    .replace(/\b(wi|re|e)[- ]?(fi\b|(?<=-)[a-z])/gi, (_, prefix, rest) => `${prefix}${rest}`.toLowerCase())
    .replace(/\b(?:power[- ]cycl|double[- ](?=check))/gi, (found) => (/^p/i.test(found) ? "powercycl" : ""))
    .replace(/([a-z]{2})(?=[A-Z])/g, "$1 ")
    .replace(/(\d)(?=[a-z]{2})/gi, "$1 ");
  return joined.toLowerCase().match(/\p{N}+\.\p{N}+|[\p{L}\p{N}]+(?:'\p{L}+)?|[(>]/gu) ?? [];
}

/** One form for the forms and the synonyms of a word. */
function termOf(word: string): string {
  const single = word.replace(/'s$/, "").replace(/(?<=\p{L}{2}[^su])s$/u, "");
  return SAME[single] ?? single;
}

/** The things that words name, in order, each as its terms. An owner is left out: "your phone's network" is one term. */
export function thingsIn(words: readonly string[]): string[][] {
  const things: string[][] = [[]];
  for (const [at, word] of words.entries()) {
    if (BETWEEN.has(word) || /^[(>]$|\w{3}ly$/.test(word)) things.push([]);
    // In "the alarm's off", nothing is owned.
    else if (word.endsWith("'s") && !BETWEEN.has(words[at + 1] ?? "") && words[at + 1] !== "status")
      things.splice(-1, 1, []);
    else if (!VAGUE.has(termOf(word))) things.at(-1)?.push(termOf(word));
  }
  return things.filter((terms) => terms.length > 0);
}

export const termsIn = (text: string): string[] => [...new Set(thingsIn(wordsIn(text.replaceAll("'s", ""))).flat())];
