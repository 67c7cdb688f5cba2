const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

function endOfString(json: Buffer, opening: number): number {
  let at = opening + 1;
  while (at < json.length && json[at] !== QUOTE) at += json[at] === BACKSLASH ? 2 : 1;
  return at;
}

/**
 * Empties the list that a JSON object holds under `key`, so that its items can be parsed and let go one at a time.
 * With no key, the JSON is itself the list.
 * Nothing is checked here: the whole is valid JSON if and only if `rest` and every item are.
 */
export function cutList(json: Buffer, key?: string): { rest: Buffer; items: Buffer[] } {
  const items: Buffer[] = [];
  const listDepth = key === undefined ? 1 : 2;
  let depth = 0;
  let lastString: string | undefined;
  let listStart: number | undefined;
  let itemStart = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) {
      const end = endOfString(json, at);
      if (depth === listDepth - 1) lastString = json.toString("utf8", at + 1, end);
      at = end;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (++depth === listDepth && byte === OPEN_LIST && lastString === key) listStart = itemStart = at + 1;
    } else if (listStart !== undefined && depth === listDepth && (byte === COMMA || byte === CLOSE_LIST)) {
      const item = json.subarray(itemStart, at);
      if (byte === COMMA || items.length > 0 || /[^ \t\r\n]/.test(item.toString())) items.push(item);
      if (byte === CLOSE_LIST) return { rest: Buffer.concat([json.subarray(0, listStart), json.subarray(at)]), items };
      itemStart = at + 1;
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      depth--;
    }
  }
  return { rest: json, items: [] };
}
