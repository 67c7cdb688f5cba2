// This file imports nothing, so that a browser can load it.

/** Where the page asks the server for something, and the name under which a one-file report holds it. */
export function addressOf(what: string, of: Record<string, string> | string[][] = {}): string {
  return `api/${what}?${new URLSearchParams(of)}`;
}
