import { randomBytes } from "node:crypto";
import { unescape as percentDecode } from "node:querystring";
import { createScrubber, HIDDEN, type Scrubber } from "../llm/scrub.js";
import { isSecretName } from "../llm/settings.js";

const VALUE = String.raw`(?:"(?<double>[^"]+)"|'(?<single>[^']+)'|(?<bare>[^\s"'&]+))`;

/** A named pattern finds a secret only if the name is one of a secret. Lookaheads let the matches overlap. */
const PATTERNS = [
  String.raw`(?<![\w/-])(?<name>[\w-]+)(?=["']?(?:=|:(?!//)\s*)(?:(?:Bearer|Basic) +)?${VALUE})`,
  String.raw`(?<![\w-])--(?<name>[\w-]+)(?=\s+(?!-)${VALUE})`,
  // Flags too terse for a name to tell: `-u ada:pw`, and `-k` before what is neither a number nor a path.
  String.raw`(?<!\S)(?:-u|--user)[\s=]+["']?[^\s:"']+:(?<bare>[^\s"']+)`,
  String.raw`(?<!\S)-k[\s=]+["']?(?<bare>(?=\d*[A-Za-z])\w[\w-]*)(?![^\s"'])`,
  String.raw`://(?<bare>[^\s/"']+)@`,
  String.raw`[?&]code=(?<bare>[^\s"'&]+)`,
  String.raw`\bBearer +(?<bare>[^\s"']+)`,
  String.raw`(?<![\w-])(?<bare>sk-[\w-]{8,})`,
  // With no name to go by: a word that holds a UUID, or a long run of letters mixed with digits.
  String.raw`(?<![\w-])(?<bare>[\w-]*[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}[\w-]*)`,
  String.raw`(?<![\w-])(?<bare>[\w-]*(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{20}[\w-]*)`,
].map((source) => new RegExp(source, "dg"));

/** An address also has short forms, and names such as `KEY_2` and `--token-prod` that say which key is meant. */
const namesKey = (name: string): boolean =>
  isSecretName(name.replace(/[_-]?\d+$|[_-](?:prod|production|live|staging|dev|test)$/i, "")) ||
  /(?:^|[_-])(?:pwd?|pat)$/i.test(name);

type Span = [start: number, end: number];

/** Shorter values, such as `USE_AUTH=1`, are switches. */
const SHORTEST_KEY = 8;

/** The values of the variables that are named like keys. A short one must mix letters and digits. */
function keysIn(env: NodeJS.ProcessEnv): string[] {
  const isKey = (value: string) => value.length >= SHORTEST_KEY || /^(?=.*\d)(?=.*[a-z]).{4,}$/i.test(value);
  return Object.entries(env).flatMap(([name, value = ""]) => (isSecretName(name) && isKey(value) ? [value] : []));
}

/** Where a shell has put a variable's key into the address, as in `-k $MY_KEY`. Neither name nor shape shows those. */
function expandedKeys(address: string, env: NodeJS.ProcessEnv): Span[] {
  // The path of a key file is no key, and neither is a plain word that stands in for one.
  const keys = keysIn(env).filter((key) => !/^[/~.]|^[a-z]*$/i.test(key));
  return [...address.matchAll(/(?<=^|[\s"'=:/])/g)].flatMap(({ index }) =>
    keys.flatMap((key): Span[] => {
      const end = index + key.length;
      return address.startsWith(key, index) && !/[\w.-]/.test(address.charAt(end)) ? [[index, end]] : [];
    }),
  );
}

function secretSpans(address: string, env: NodeJS.ProcessEnv): Span[] {
  const found = PATTERNS.flatMap((pattern) => [...address.matchAll(pattern)]).flatMap(({ groups, indices }) => {
    const { double, single, bare } = indices?.groups ?? {};
    const span = double ?? single ?? bare;
    return span && (groups?.name === undefined || namesKey(groups.name)) ? [span] : [];
  });
  return [...found, ...expandedKeys(address, env)].sort(([a], [b]) => a - b);
}

/** An agent's URL or command line as it may be stored and printed. */
export function withSecretsHidden(address: string, env: NodeJS.ProcessEnv = process.env): string {
  let shown = "";
  let done = 0;
  for (const [start, end] of secretSpans(address, env)) {
    if (start >= done) shown += address.slice(done, start) + HIDDEN;
    done = Math.max(done, end);
  }
  return shown + address.slice(done);
}

/** Each episode has its own, so they are known by their form. */
export const newMcpToken = (): string => `tausim_mcp_${randomBytes(24).toString("hex")}`;
const withoutMcpTokens = (text: string): string => text.replace(/tausim_mcp_[\da-f]+/g, HIDDEN);

/** Hides the credentials that an agent was given, in its address, its environment or a turn, should it repeat them. */
export function scrubberFor(address: string, env: NodeJS.ProcessEnv = process.env): Scrubber {
  const inAddress = secretSpans(address, env)
    .map((span) => address.slice(...span))
    .flatMap((secret) => [secret, secret.slice(secret.indexOf(":") + 1)])
    .flatMap((secret) => [secret, percentDecode(secret)])
    // A URL's user and password travel in base64.
    .flatMap((secret) => (secret.includes(":") ? [secret, Buffer.from(secret).toString("base64")] : secret));
  const { reply, error } = createScrubber([...inAddress, ...keysIn(env)]);
  return { reply: (text) => reply(withoutMcpTokens(text)), error: (text) => error(withoutMcpTokens(text)) };
}
