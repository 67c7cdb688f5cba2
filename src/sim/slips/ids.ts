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

/** Letters and digits alone, since people punctuate an id as they like. */
export const bare = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Each of these is sought in all that was said, and a message with more has made its point. */
const MOST_SOUGHT = 50;

/** The first of some ids that no source has just as they are written, which leaves few to seek in other forms. */
export function notAmong(ids: readonly string[], sources: readonly string[]): string[] {
  const known = new Set(sources.flatMap(idsIn));
  return [...new Set(ids)].filter((id) => !known.has(id)).slice(0, MOST_SOUGHT);
}

/** The ids, email addresses and phone numbers in a text. */
export function idsIn(text: string): string[] {
  return text
    .split(/[^\w.+@-]+/)
    .filter((word) => word.length <= LONGEST_ID)
    .map((word) => word.replace(/^[._-]+|[._-]+$/g, ""))
    .filter((word) => !QUANTITY.test(word) && ID_SHAPES.some((shape) => shape.test(word)));
}
