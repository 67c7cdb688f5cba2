/** What an agent can ask about, with the words for it. Where two match at one place, the earlier entry wins. */
const TOPICS = {
  "status bar":
    /status bar|signal (?:bars|strength|icons?)|\bicons\b|\b(?:have|see|regains?|getting) (?:\w+ ){0,2}(?:signal|service)/,
  "network mode": /network (?:mode|preference)|preferred network|4g.5g|\b[234]g only/,
  "network status": /network (?:status|settings|connection)|connection status/,
  "airplane mode": /(?:airplane|aeroplane|flight) mode/,
  "data saver": /data saver|data restriction|low data mode/,
  roaming: /(?:data )?roaming/,
  speed:
    /speed ?test|(?:data|internet|connection|download|the) speed|(?:data|internet)(?: connection)? (?:is |now )*work|using (?:your )?(?:mobile )?data/,
  "mobile data":
    /(?:mobile|cellular) data|(?<=toggle |your |the |turn |turn on )data\b(?! (?:usage|plan|allowance|limit))/,
  "wi-fi calling": /wi-?fi calling/,
  "wi-fi": /wi-?fi/,
  vpn: /vpn/,
  sim: /\bsim\b/,
  apn: /\bapn\b|access point|mmsc/,
  permissions: /permissions?|app status|\bstorage\b/,
  apps: /installed apps|apps (?:are |you have )?installed/,
  mms: /\bmms\b|picture messag|send(?:ing)? (?:a|an|the|your|another|that) (?:\w+ )?(?:picture|photo)/,
  power: /(?<=(?:turn|power|switch)\w* (?:off )?)(?:your|the) (?:phone|device)(?!'s)/,
  payment: /payment(?! method)|(?<=\bpay (?:\w+ ){1,2})bill/,
};

export type Topic = keyof typeof TOPICS;

/** One thing that the agent asks the customer to do on the phone. */
export interface Instruction {
  /** `repair` is the topic's own remedy: reseat, reset, grant, choose a mode or pay. */
  verb: "look" | "on" | "off" | "flip" | "cycle" | "repair" | "restart";
  topic: Topic | undefined;
  /** The words from the clause to the end of its sentence, which may name a mode or permissions. */
  words: string;
  /** Whether it was asked for only in case something is wrong. */
  conditional: boolean;
}

const IMPERATIVES =
  "check|look|see|open|go|run|test|try|turn|switch|toggle|enable|disable|activate|deactivate|disconnect|connect|set|" +
  "change|select|choose|tap|reset|restart|reboot|reseat|re-?insert|remove|take|grant|allow|give|make|ensure|verify|" +
  "confirm|pay|accept|approve|complete|review|use|send|perform|power";
const POLITE = new RegExp(
  "\\b(?:please|kindly|(?:can|could|will) you|would you(?! like| prefer| want)|let's|let us|(?:need|like|want|ask) you to|" +
    "you(?:'ll| will)? (?:need|have) to|you (?:should|can)(?! (?:now )?(?:see|be|have|find|always))|step is to|" +
    "i (?:recommend|suggest)|go ahead and|take your time to)\\b",
);
const COMMAND = new RegExp(`(?:^|[,:] |\\bthen )(?:(?:now|first|next|also|just|then|\\w+ly) )?(?:${IMPERATIVES})\\b`);
const RECAP = /^(?:since|now that|although|even though|despite|given|thank|i see|i understand|because)\b/;
const ASKS_WHAT_IT_SHOWS =
  /^(?:is|are|does|do|what (?:does|do you see)) (?!there anything).*\?$|\b(?:let me know|tell me) (?:if|whether|what)\b/;
const NO_REQUEST = new RegExp(
  [
    "^(?:would|do) you (?:like|want|prefer|wish)|^(?:shall|should|may|can) i\\b",
    "(?:confirm|know) (?:that |if |whether )?you(?:'d| would)? (?:like|want|wish|agree|are (?:ready|happy))",
    "^if (?:the|this|that|your|it)\\b.{0,30}(?:persists?|continues?|does(?:n't| not) (?:work|help|resolve|fix)|still)",
    "(?:^|: )if you (?:\\w+ )?(?:need|have any|have trouble|encounter|experience|notice|run into)|in the future|when you (?:return|get back|arrive|land)",
  ].join("|"),
);
/** A condition, or a clause about what the agent does, what is done, what not to do, or the carrier's side of roaming. */
const NOT_FOR_THE_PHONE = new RegExp(
  [
    "^(?:i|we)(?:'ll|'ve| will| have| can| could| may| am)\\b(?!.*\\byou to\\b)|^let me (?!know)",
    "^(?:if|thank|since|because|as|which|now that|so|once|after|when|before|while|this|that|it)\\b",
    "\\b(?:don't|do not|avoid|never|no need)\\b",
    "roaming (?:\\w+ ){0,2}(?:on|for) (?:your|the|this) (?:line|account|plan)",
  ].join("|"),
);
const CLAUSE_BREAK = /[,;:] (?:and |then |but )*| (?:and then|and|then) | - /;
/** "Turn it off" never means one of these. */
const TESTS: Topic[] = ["status bar", "network status", "speed", "mms"];
const POINTS_BACK = /\b(?:it|them|this|these|to default|the (?:switch|toggle|setting|settings|option|request))\b/;

const SETS = "\\b(?:turn|switch|toggl|set|make sure|ensure)\\w*\\b";
const VERBS: [Instruction["verb"], RegExp][] = [
  ["restart", /\b(?:restart|reboot|power[- ]cycle)(?:ing)?\b/],
  ["cycle", new RegExp(`${SETS}.* off-on`)],
  [
    "look",
    /\b(?:check(?:ing)?|look(?! for)|verify|confirm|review|let me know|tell me|see if)\b|^(?:is|are|does|do|what do(?:es)?) /,
  ],
  ["off", new RegExp(`${SETS}(?:(?!\\bon\\b).)*\\b(?:off|disabled|not (?:on|enabled))\\b`)],
  ["off", /\b(?:disabl|deactivat|disconnect)(?:e|ing)?\b/],
  ["on", new RegExp(`${SETS}.*\\b(?:on|enabled|allowed|granted)\\b|\\b(?:enabl|activat|connect)(?:e|ing)?\\b`)],
  ["repair", /\b(?:reset(?:ting)?|re-?(?:seat|insert)(?:ing)?|put\b.*\bback|grant(?:ing)?|allow|give)\b/],
  ["repair", /\b(?:pay|accept|approve|(?:make|complete|proceed with) (?:the |a |your )?payment)\b/],
  ["repair", /\b(?:chang|switch|set|select|choos|updat|adjust)(?:e|ing)?\b.*\b(?:[2345]g|lte|auto|network mode)/],
  ["flip", /\btoggl(?:e|ing)\b/],
];
/** Asks for a test, unless the clause has a more telling verb: "try resetting it". */
const TRIES = /\b(?:run|running|test|try|send|perform)\b/;
const LONGEST_BARE_TOPIC = 30;

function sentencesOf(message: string): string[] {
  return message
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[*`"“”]|\(\)/g, "")
    .replaceAll("_", " ")
    .replace(/\boff,? (?:and |then )+(?:turn(?:ing)? it )?(?:back )?on\b/g, "off-on")
    .replace(/ on (?:your|the) (?:phone|device|handset|end|side)(?!'s)/g, "")
    .split(/\n|(?<=[.!?]) /)
    .map((sentence) => sentence.replace(/^[\s#•-]*(?:\d+[.)]\s*)?/, "").trim())
    .filter(Boolean);
}

/** The entry whose pattern matches first in the text. */
function earliest<Name>(entries: [Name, RegExp][], text: string): Name | undefined {
  const found = entries.map(([name, pattern]) => ({ name, at: text.search(pattern) })).filter(({ at }) => at >= 0);
  return found.sort((a, b) => a.at - b.at)[0]?.name;
}

const topicIn = (text: string) => earliest(Object.entries(TOPICS) as [Topic, RegExp][], text);

/** Where a sentence begins to ask for something, past any account of what has been done. It may never begin. */
function requestStart(sentence: string): number {
  if (NO_REQUEST.test(sentence)) return Number.POSITIVE_INFINITY;
  if (RECAP.test(sentence) && POLITE.test(sentence)) return sentence.search(POLITE);
  return [POLITE, COMMAND, ASKS_WHAT_IT_SHOWS].some((cue) => cue.test(sentence)) ? 0 : Number.POSITIVE_INFINITY;
}

/** What an agent's message asks the customer to do on the phone, in order. Explanations and offers ask for nothing. */
export function instructionsIn(message: string): Instruction[] {
  const instructions: Instruction[] = [];
  let spokenOf: Topic | undefined;
  for (const sentence of sentencesOf(message)) {
    const start = requestStart(sentence);
    let previous: Instruction["verb"] | undefined;
    for (const clause of sentence.split(CLAUSE_BREAK)) {
      const at = sentence.indexOf(clause);
      const named = topicIn(clause);
      const topic = named ?? (POINTS_BACK.test(clause) ? spokenOf : undefined);
      if (named && !TESTS.includes(named)) spokenOf = named;
      if (at + clause.length <= start || NOT_FOR_THE_PHONE.test(clause)) continue;
      // "Check the SIM and the APN" leaves out its second verb.
      const implied = named && clause.length <= LONGEST_BARE_TOPIC ? previous : undefined;
      const verb = earliest(VERBS, clause) ?? (TRIES.test(clause) ? "look" : implied);
      previous = verb;
      if (!verb || (verb === "look" && !named)) continue;
      const restarts = topic === "power" && (verb === "on" || verb === "cycle");
      const conditional = /(?:^|: )if /.test(sentence);
      instructions.push({ verb: restarts ? "restart" : verb, topic, words: sentence.slice(at), conditional });
    }
  }
  return instructions;
}
