const NAME = "(?:[a-z]+:)?(?:think|thinking|thoughts?|reasoning|analysis|reflection|scratchpad|inner_monologue)";

/** The ways in which chat templates open and close a model's reasoning. Brackets count only around capitals. */
const OPENING = [
  `<\\|?${NAME}(?: [a-z]+="[^"<>]*")*\\|?>`,
  `<\\|(?:begin|start)_(?:of_)?${NAME}\\|>`,
  "<\\|channel\\|>analysis<\\|message\\|>",
  "<\\|channel>thought",
  "◁think▷",
  "\\[[a-z]+\\]",
];
const CLOSING = [
  `<(?:\\|?/|/\\|)${NAME}\\|?>`,
  `<\\|end_(?:of_)?${NAME}\\|>`,
  "<\\|channel\\|>final<\\|message\\|>",
  "<channel\\|>",
  "◁/think▷",
  "\\[/[a-z]+\\]",
];
const TAG = new RegExp(`(${OPENING.join("|")})|${CLOSING.join("|")}`, "gi");
const IN_BRACKETS = /^\[\/?(THINK|THINKING|THOUGHTS?|REASONING)\]$/;

const nameOf = (tag: string): string => /[a-z_:]+/i.exec(tag)?.[0].toLowerCase() ?? "";

/** A template may supply the opening tag itself, and a reply that was cut off has no closing one. */
export function withoutThinking(text: string): string {
  const tags = [...text.matchAll(TAG)].filter(([tag]) => !tag.startsWith("[") || IN_BRACKETS.test(tag));
  if (tags.length === 0) return text;
  const open: string[] = [];
  let spoken = "";
  let from = 0;
  for (const { 0: tag, 1: opens, index } of tags) {
    if (open.length === 0 && (opens || from > 0)) spoken += text.slice(from, index);
    from = index + tag.length;
    // A closing tag ends what it names, or everything if it names nothing that is open.
    if (!opens) open.length = Math.max(open.indexOf(nameOf(tag)), 0);
    else if (!open.includes(nameOf(tag))) open.push(nameOf(tag));
  }
  return (open.length === 0 ? spoken + text.slice(from) : spoken).trim();
}
