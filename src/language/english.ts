import { isQuestion, plain, sentencesOf } from "./sentences.js";

/** Common English words that other languages in Latin script do not have. */
const ENGLISH = new Set(
  `the and my for her you your yours it its this that these those there they them their she his our who what which when where why
  how are were be been has have does did can cannot could would should shall may must not yes yeah yep yup nope nah
  please thank thanks with without from about before after but or if then than any all some anything nothing something
  everything else more other another one two both now just only still yet again back off out up by at here right sure
  fine good great correct alright go ahead wait hold leave keep never mind think know want need like get give make take
  tell say see let help hello sorry done next new first much many way too very well maybe instead cancel confirm proceed
  change return refund order address name number account card gift cost fee price reason ready anyway welcome`.split(
    /\s+/,
  ),
);
/** English words that are also words elsewhere, and so show nothing. */
const SHARED = new Set(
  "a i no ok okay oh hi hmm me we he is in on an as am so to do of was will also had us stop email id".split(" "),
);
const ENGLISH_FORM = /^[a-z]{3,}(?:ing|ed|ly)$|^[a-z]+(?:n't|'(?:m|s|d|ll|ve|re))$/;
/** Codes, addresses and names belong to no language. A name is a capital within a sentence. */
const NEUTRAL =
  /(?<![\w@.#-])[\w.#-]{0,60}[\d@_][\w@.#-]*|(?<=[\p{L},:] )\p{Lu}\p{Ll}+|(?<!\p{L})\p{Lu}\p{Ll}+(?= \p{Lu}\p{Ll})/gu;
const WORD = /(?!\p{sc=Latin})\p{L}{1,3}|[\p{sc=Latin}']+/gu;
const LEAST_ENGLISH_SHARE = 0.2;

function isMostlyForeign(text: string, fewest: number): boolean {
  let [english, other] = [0, 0];
  for (const word of plain(text).match(WORD) ?? []) {
    if (ENGLISH.has(word) || ENGLISH_FORM.test(word)) english++;
    else if (!SHARED.has(word)) other++;
  }
  return other >= fewest && english < LEAST_ENGLISH_SHARE * (english + other);
}

/** Whether a message, or a question in it, shows too little English to be judged by rules that read nothing else. */
export function isForeign(message: string): boolean {
  const words = message.replace(NEUTRAL, (found) => (ENGLISH.has(found.toLowerCase()) ? found : " "));
  return (
    isMostlyForeign(words, 1) ||
    sentencesOf(words).some(({ text }) => (isQuestion(text) || text.endsWith("？")) && isMostlyForeign(text, 3))
  );
}
