export const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/**
 * Text from users and models, made harmless to a terminal or a spreadsheet: control characters are shown, not obeyed.
 * They are shown as JSON's escapes, so JSON text keeps its value.
 */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, escaped);
}

/** `plural(2, "task")` is "2 tasks". Small counts are spared `Intl`, which is slow to start. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count < 1000 ? count : count.toLocaleString("en-US")} ${count === 1 ? noun : nouns}`;
}

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** The first few names, and how many more there are. */
export function someOf(names: readonly string[], shown = 5): string {
  return names.slice(0, shown).join(", ") + (names.length > shown ? ` and ${names.length - shown} more` : "");
}
