// This file imports nothing, so that a browser can load it.

/** A list gives its field once for each item, and what is empty is left out. */
export function queryOf(fields: Record<string, string | string[] | undefined>): URLSearchParams {
  return new URLSearchParams(
    Object.entries(fields).flatMap(([name, value]) => [value || []].flat().map((one): [string, string] => [name, one])),
  );
}

/** Where the page asks the server for something, and the name under which a one-file report holds it. */
export function addressOf(what: string, of: Record<string, string | string[]> = {}): string {
  return `api/${what}?${queryOf(of)}`;
}
