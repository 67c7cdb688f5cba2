import type { Options } from "yargs";
import { InputError } from "../../base/errors.js";
import { isJsonObject, tryParseJson } from "../../base/json.js";
import type { ModelSettings } from "../../llm/settings.js";

interface ModelFlag extends Options {
  setting: keyof ModelSettings;
  read?(text: string, flag: string): unknown;
}

function readArgs(text: string, flag: string): unknown {
  const args = tryParseJson(text);
  if (isJsonObject(args)) return args;
  // The text is not repeated, as it may hold a key.
  throw new InputError({
    field: flag,
    problem: "is not a JSON object",
    fix: `Write it like ${flag} '{"temperature": 0}'.`,
  });
}

function readPrice(text: string, flag: string): unknown {
  const [input, output, cachedInput, ...more] = text
    .split(",")
    .map((part) => (part.trim() ? Number(part) : Number.NaN));
  if (output !== undefined && more.length === 0) return { input, output, cachedInput };
  throw new InputError({
    field: flag,
    problem: `"${text}" is not a price`,
    fix: `Give input and output prices, like ${flag} 2,8.`,
  });
}

/** Each role has all of these, as `--ROLE-NAME`. */
export const MODEL_FLAGS: Record<string, ModelFlag> = {
  llm: { setting: "model", type: "string" },
  "base-url": { setting: "baseUrl", type: "string", describe: "An OpenAI-compatible endpoint" },
  "llm-args": { setting: "args", type: "string", describe: "JSON to send with each request", read: readArgs },
  "api-key-env": { setting: "apiKeyEnv", type: "string", describe: "The variable that holds the key" },
  api: { setting: "api", type: "string", describe: "chat (the default) or responses" },
  price: {
    setting: "price",
    type: "string",
    describe: "INPUT,OUTPUT[,CACHED] in US dollars a million tokens",
    read: readPrice,
  },
  rpm: { setting: "requestsPerMinute", type: "number", describe: "The most requests a minute to its endpoint" },
  "request-timeout": { setting: "timeoutSeconds", type: "number", describe: "Seconds that one request may take" },
  "strict-tools": { setting: "strictTools", type: "boolean", describe: "Ask the provider to enforce tool schemas" },
  "echo-reasoning": {
    setting: "echoReasoning",
    type: "boolean",
    describe: "Send earlier reasoning back (the default)",
  },
};

/** The help spells the flags out for the first role, and names only the model for the others. */
export function modelFlags(roles: Record<string, string>): Record<never, Options> {
  const flags = Object.entries(roles).flatMap(([role, purpose], position) =>
    Object.entries(MODEL_FLAGS).map(([name, { type, describe }]) => {
      const like = position === 0 ? "" : ` It takes the same flags, such as --${role}-base-url.`;
      const shown = name === "llm" ? { describe: `${purpose}${like}` } : { describe, hidden: position > 0 };
      return [`${role}-${name}`, { type, group: "Models:", ...shown }];
    }),
  );
  return Object.fromEntries(flags);
}

/** The settings that the flags give for each role. They are checked with the rest of the run's options. */
export function modelsFrom<Role extends string>(
  flags: object,
  roles: readonly Role[],
): Partial<Record<Role, ModelSettings>> {
  const models = roles.map((role) => {
    const given = Object.entries(MODEL_FLAGS).flatMap(([name, { setting, read }]) => {
      const value: unknown = Reflect.get(flags, `${role}-${name}`);
      return value === undefined ? [] : [[setting, read ? read(String(value), `--${role}-${name}`) : value]];
    });
    return [role, Object.fromEntries(given)] as const;
  });
  return Object.fromEntries(models.filter(([, settings]) => Object.keys(settings).length > 0)) as Partial<
    Record<Role, ModelSettings>
  >;
}
