/** What a person can be asked to do with a thing, and the verbs for it. */
const VERBS = {
  look: "check recheck look see view inspect examine review read show list get glance peek note watch monitor",
  tell: "tell confirm verify report share describe advise inform",
  go: "open go navigate head visit find locate scroll swipe pull bring pop launch access",
  try: "try test retest retry run rerun measure attempt repeat redo send resend shoot",
  on: "enable reenable activate reactivate connect reconnect",
  off: "disable deactivate disconnect kill stop quit drop cut exit",
  flip: "toggle turn switch flip flick power shut slide",
  set: "set change select choose pick adjust modify configure put move raise lower increase decrease bump",
  restart: "restart reboot powercycle cycle bounce",
  reset: "reset restore revert",
  reseat: "reseat reinsert",
  grant: "grant allow permit",
  pay: "pay settle",
  accept: "accept approve authorize authorise complete submit finalize",
  remove: "remove eject delete erase clear wipe forget",
  update: "update upgrade",
  lock: "lock freeze block",
  unlock: "unlock unfreeze unblock",
  /** These leave it to their object to say what is done, as in "give it a restart". */
  do: "do give perform conduct use call execute take have make start begin proceed continue follow carry initiate wait tap press hit click push insert handle",
};

/** One of the kinds above, or a verb that only a domain has. */
export type Act = string;

const ACTS = new Map(
  Object.entries(VERBS).flatMap(([act, verbs]) => verbs.split(" ").map((verb) => [verb, act] as const)),
);

/** The verb that a word is, as it stands or in its -ing form. `own` are a domain's verbs. */
export function verbOf(word: string, own: ReadonlySet<string>): string | undefined {
  const root = word.replace(/ing$/, "");
  const forms =
    root === word || word === "setting" || word === "having" ? [word] : [word, root, `${root}e`, root.slice(0, -1)];
  return forms.find((form) => ACTS.has(form) || own.has(form));
}

export const actOf = (verb: string): Act => ACTS.get(verb) ?? verb;

/** Whether an act, taken by itself, changes nothing. */
export const onlyLooks = (act: Act): boolean => ["look", "tell", "go", "try"].includes(act);

const OFF = /\b(?:off|disabled|deactivated|disconnected|inactive|false|out of|shut\w*(?: \w+){0,2} down)\b/;
/** Not the preposition, as in "on your phone". */
const ON =
  /^(?:\w+ )?(?:back )?on\b|\bon\b(?! (?:your|the|this|that|my|a|an|it)\b)|\b(?:enabled|activated|active|allowed|granted|true)\b/;

/** The position of a switch that some words name first. */
export function positionIn(words: string): "on" | "off" | undefined {
  const [on, off] = [words.search(ON), words.search(OFF)];
  if (on < 0 && off < 0) return undefined;
  const isOn = off < 0 || (on >= 0 && on < off);
  const denied = /(?:\bnot|n't)\b/.test(words.slice(0, isOn ? on : off));
  return isOn === denied ? "off" : "on";
}
