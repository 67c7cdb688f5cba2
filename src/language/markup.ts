import { decodeHTMLStrict } from "entities/decode";
import { recently } from "../base/once.js";

/**
 * In order. Each pattern stops at the next opener or at a bound, so that unclosed markup costs no more than closed. It is
 * tried only on a text that shows its sign, which is much quicker to look for.
 */
const REWRITES: [markup: RegExp, by: string, sign?: RegExp][] = [
  [/\\n|\r\n?/g, "\n", /[\\\r]/],
  // A reader does not see a comment, and does not take struck text as said.
  [/<!--(?:(?!<!--)[\s\S])*?-->|~~[^~\n]+~~|<(s|del|strike)>(?:(?!<\1>).)*?<\/\1>/gi, "", /<|~~/],
  [/<\/t[dh]>/gi, " | ", /</],
  [/<li\b[^<>]*>/gi, "\n- ", /</],
  [/<\/?(?:br|p|div|tr|ul|ol|table|h\d)\b[^<>]*>/gi, "\n", /</],
  [/<\/?[a-z][a-z\d]*(?:\s[^<>=]*=[^<>]*)?\/?>/gi, "", /</],
  [/!?\[([^[\]\n]*)\]\([^()\s]*\)/g, "$1", /\]\(/],
  [/(?<![\\\w])\$\$?((?:\\|\d[\d.,]*(?=\$))(?:\\.|[^$\\\n]){0,200})\$\$?(?!\d)/g, "$1", /\$(?:\\|\d[\d.,]{0,40}\$)/],
  [/\\(?:text(?:bf|it|rm)?|math(?:bf|rm)|boxed|mbox)\{((?:[^{}]|\{[^{}]{0,80}\}){0,200})\}/g, "$1", /\\/],
  [/\\(?:text(?:bf|it|rm)?|math(?:bf|rm))\{([^{}]*)\}/g, "$1", /\\/],
  [/\{([,.])\}|\\([$%#&_*.|-])|\\[()[\]!]/g, "$1$2", /[\\{]/],
  [/(?<=\d)(?:[\u00a0\u2007\u2009\u202f]|\\,)(?=\d{3}(?!\d))|\p{Cf}/gu, "", /[^\n -[\]-~]/],
  [/\\times\b|(?<=\d) ?\* (?=[\p{Sc}\d])|(?<=\d)\*(?=[\p{Sc}\d])/gu, " × ", /\\times|\d ?\*/],
  [/\\[,; ]|[^\S\n]{2,}|[^\S\n ]/g, " ", /[^\n -[\]-~]| {2}/],
  [/^ ?\* /gm, "- ", /\* /],
  [/^ ?(?:#{1,6} |(?:> ?)+)|^```\w*|[*`]|_(?<![\p{L}\p{N}_]_)_*|_(?<!__)_*(?![\p{L}\p{N}_])/gmu, "", /[#>*`_]/],
  // What stood between these is gone, and must not hold words apart.
  [/ {3,}/g, "  "],
  [/[‘’]/g, "'"],
  [/[“”]/g, '"'],
  [/[−‐‑]/g, "-"],
];

/** A text as its reader sees it: no Markdown, HTML or LaTeX, and ordinary digits and spaces. Lines and case are kept. */
export const withoutMarkup = recently(64, (text): string => {
  let rest = decodeHTMLStrict(text);
  for (const [markup, by, sign] of REWRITES) if (!sign || sign.test(rest)) rest = rest.replace(markup, by);
  return rest.normalize("NFKC");
});
