export const HIDDEN = "[redacted]";
const PARTLY_MASKED = /[\w-]{0,40}\*{4,}[\w-]{0,40}/g;

export interface Scrubber {
  /** For a model's reply. A placeholder key such as "none" is a word that a model may well say, and stays. */
  reply(text: string): string;
  /** For an error. Hides placeholders too, and keys that the server masked in part. */
  error(text: string): string;
}

function looksGenerated(secret: string): boolean {
  return secret.length >= 20 || (secret.length >= 8 && /[^a-z]/i.test(secret));
}

/** Hides secrets that a server sends back. */
export function createScrubber(secrets: readonly string[]): Scrubber {
  const spellings = secrets
    .filter(looksGenerated)
    .flatMap((secret) => [secret, encodeURIComponent(secret), secret.replaceAll("/", "\\/")]);
  const longestFirst = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  const reply = (text: string) => longestFirst.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
  return {
    reply,
    error: (text) =>
      reply(text)
        .replace(PARTLY_MASKED, HIDDEN)
        .replace(/[\w-]+/g, (word) => (secrets.includes(word) ? HIDDEN : word)),
  };
}
