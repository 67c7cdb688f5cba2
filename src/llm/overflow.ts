/** These leave no doubt, wherever they stand. */
const CERTAIN =
  /context_length_exceeded|exceed_context_size|ContextWindowExceeded|maximum (context|prompt|model) length/i;

/** Stock phrases that look like words about the prompt, and are not. */
const BOILERPLATE =
  /\b(invalid|bad) request\b|\binput (validation|should|value|type|schema)\b|\bcontext (deadline|cancell?ed)( exceeded)?|\b(access|auth\w*|bearer|security|unexpected) token|\bno longer|"(message|input)":/g;
/** A limit on the reply is a setting, which is wrong for every episode alike. */
const OUTPUT_LIMIT = /\b(max(imum)? (new|completion|output) tokens|max tokens(?! limit)|(completion|output) tokens)\b/g;
/** Limits on rates, on time, and on fields that do not grow with the conversation. */
const OTHER_LIMIT =
  /\b(per (min|minute|hour|day|month)|tp[mhd]|rate limit\w*|quota|please wait|took|timed? ?out|(tools|functions|metadata)[.[]\w|(call|use) ids?|(function|tool)[. ](name|description)|stop sequences?)\b|\.(id|name)\b/;

const WINDOW = /\b(context (window|length|size|limit)|(model|seq|sequence|prompt|input) len(gth)?|n ctx)\b/;
const PROMPT = /\b(prompts?|inputs?|messages?|conversation|history|context|request|text)\b/;
const LENGTH = /\b(tokens?|length|long|longer|lengthy|context)\b/;
const EXCESS =
  /\b(exceed\w*|overflow\w*|too (long|lengthy|large|big|many|small)|(longer|larger|greater|bigger|more|less|fewer) than|(over|above|beyond) (the|its|this)|out of (context|tokens|room)|expected max|(not|cannot|can't|won't|doesn't) fit|reduce|shorten|at most|up to|only (supports?|handles?|accepts?|holds?)|can only|(should|must) be (within|\[)|limit (is|of|reached)|is full)|\d( tokens)?\)? ?>=? ?\d|<= ?\d/;
const A_LIMIT = /\bmax(imum)?\b|\d{4}/;
const TOO_MANY_TOKENS = /\btoo many tokens\b|\btokens? limit (exceeded|reached)\b|\bexceed\w*( \w+){0,3} token limit\b/;
/** vLLM gives the reply whatever room the prompt leaves, and then refuses the figure. */
const NO_ROOM_LEFT = /max_tokens must be at least 1, got -\d/;

/** Some servers go on to quote the whole request, and a conversation may speak of anything. */
const READ_LENGTH = 600;

function plainWords(said: string): string {
  const spaced = said.slice(0, READ_LENGTH).replace(/([a-z])([A-Z])/g, "$1 $2");
  return spaced.replace(/[_`]/g, " ").replace(/ +/g, " ").toLowerCase().replace(BOILERPLATE, "");
}

/** Whether a server's complaint means that the conversation does not fit the model. Each server words that its own way. */
export function meansOverflow(said: string): boolean {
  if (CERTAIN.test(said) || NO_ROOM_LEFT.test(said)) return true;
  const all = plainWords(said);
  if (OTHER_LIMIT.test(all)) return false;
  const words = all.replace(OUTPUT_LIMIT, "");
  const blamesOnlyTheReply =
    words !== all && !/\b(prompts?|inputs?|messages?|conversation|remaining|left)\b/.test(words);
  if (blamesOnlyTheReply) return false;
  if (TOO_MANY_TOKENS.test(words)) return true;
  if (WINDOW.test(words)) return EXCESS.test(words) || A_LIMIT.test(words);
  if (/\b(prompt|input|conversation|history|context) (is )?too (large|big)\b/.test(words)) return true;
  return PROMPT.test(words) && LENGTH.test(words) && EXCESS.test(words);
}
