import { InputError } from "../base/errors.js";

/** What pasting from a web page, a chat or a word processor leaves behind, and a parser's message would not name. */
const PASTED: [RegExp, string][] = [
  [/^\s*```/, "Remove the ``` lines around the content."],
  [/[\u00a0\u202f]/, "Replace the no-break space on this line with an ordinary one."],
  [/[:=]\s*[“‘]/, "Replace the curly quotes on this line with straight ones."],
];

/** `source` is the text of the line that a parser refused. */
export function syntaxError(found: { file: string; line: number; problem: string; fix: string }, source = "") {
  return new InputError({ ...found, fix: PASTED.find(([pattern]) => pattern.test(source))?.[1] ?? found.fix });
}

/** Whether text must stay out of messages, since settings files can hold keys. */
export function mayBeSecret(text: string): boolean {
  return /api.?key|secret|password|authorization|bearer|token\b|\bsk-|:\/\//i.test(text);
}
