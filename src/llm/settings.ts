import { z } from "zod";
import { InputError } from "../base/errors.js";
import { isJsonObject, type Json, type JsonObject } from "../base/json.js";
import { readObjectLike, setting } from "../base/setting.js";

const dollars = z.number().nonnegative();

function readPrice(text: unknown, flag: string): unknown {
  const [input, output, cachedInput, cacheWrite, ...more] = String(text)
    .split(",")
    .map((part) => (part.trim() ? Number(part) : Number.NaN));
  if (output !== undefined && more.length === 0) return { input, output, cachedInput, cacheWrite };
  throw new InputError({
    field: flag,
    problem: `"${text}" is not a price`,
    fix: `Give input and output prices, like ${flag} 2,8.`,
  });
}

const url = z.url({ protocol: /^https?$/, error: "expected a URL such as http://localhost:8000/v1" });
// Capitals only, so that a key pasted here by mistake is refused instead of stored.
const variable = z
  .string()
  .regex(/^[A-Z_][A-Z0-9_]*$/, "expected the name of an environment variable, such as MY_API_KEY, not the key");
const price = z.strictObject({
  input: dollars,
  output: dollars,
  cachedInput: dollars.optional(),
  cacheWrite: dollars.optional(),
});

/** Each role has all of these, as `--ROLE-FLAG`. */
export const modelSettingsSchema = z.strictObject({
  model: setting(z.string().min(1), "provider/model, or the name that its server knows", { flag: "llm" }),
  baseUrl: setting(url.optional(), "The address of its API"),
  args: setting(z.record(z.string(), z.json()).optional(), "JSON to send with each request", {
    flag: "llm-args",
    read: readObjectLike('{"temperature": 0}'),
  }),
  apiKeyEnv: setting(variable.optional(), "The variable that holds the key"),
  api: setting(z.enum(["chat", "responses", "messages"]).optional(), "The default is chat, or messages at Anthropic"),
  stream: setting(z.boolean().optional(), "Ask for replies as a stream"),
  price: setting(price.optional(), "INPUT,OUTPUT[,CACHED[,CACHE_WRITE]] in US dollars a million tokens", {
    read: readPrice,
  }),
  requestsPerMinute: setting(z.number().positive().optional(), "The most requests a minute to its endpoint", {
    flag: "rpm",
  }),
  timeoutSeconds: setting(
    z.number().positive().max(86_400).optional(),
    "Seconds for one request, or of silence in a stream. The default is 600",
    {
      flag: "request-timeout",
    },
  ),
  strictTools: setting(z.boolean().optional(), "Ask the provider to enforce tool schemas"),
  echoReasoning: setting(z.boolean().optional(), "Send earlier reasoning back (the default)"),
  /** A program passed the model as an object, and `model` is only its name. */
  inCode: z.literal(true).optional(),
});

export type ModelSettings = z.infer<typeof modelSettingsSchema>;
export type ApiName = NonNullable<ModelSettings["api"]>;

const SECRET_NAME =
  /secret|passw(or)?d|passphrase|credential|api_?key|access_key|(^|_)(key|pass|token|jwt|auth|authorization|bearer|cookie|headers?|sig|signature)$/;
const HARMLESS_NAME = /(^|_)(cache_key|(bos|eos|pad|stop)_token)$/;

export function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])|-/g, "$1_$2").toLowerCase();
  return SECRET_NAME.test(words) && !HARMLESS_NAME.test(words);
}

/** Told where each secret was and what it held. */
type OnSecret = (path: string, secret: Json) => void;

function redactUrl(text: string, path: string, onSecret: OnSecret): string {
  if (!/^[a-z][a-z0-9+]*:\/\//i.test(text) || !URL.canParse(text)) return text;
  const url = new URL(text);
  const before = url.href;
  if (url.username || url.password) onSecret(`${path} (user and password)`, url.password || url.username);
  url.username = "";
  url.password = "";
  for (const [name, value] of [...url.searchParams]) {
    // Azure Functions calls its key "code".
    if (!isSecretName(name) && name !== "code") continue;
    onSecret(`${path} (${name})`, value);
    url.searchParams.delete(name);
  }
  return url.href === before ? text : url.href;
}

function redact(value: Json, path: string, onSecret: OnSecret): Json {
  if (typeof value === "string") return redactUrl(value, path, onSecret);
  if (Array.isArray(value)) return value.map((item, index) => redact(item, `${path}[${index}]`, onSecret));
  if (!isJsonObject(value)) return value;
  const kept: [string, Json][] = [];
  for (const [name, part] of Object.entries(value)) {
    const place = path ? `${path}.${name}` : name;
    if (isSecretName(name) && part !== null && typeof part !== "boolean") onSecret(place, part);
    else kept.push([name, redact(part, place, onSecret)]);
  }
  return Object.fromEntries(kept);
}

/** A copy without keys, tokens, headers and the credentials inside URLs, at any depth. */
export function redactSecrets(json: JsonObject, onSecret?: OnSecret): JsonObject;
export function redactSecrets(json: Json, onSecret?: OnSecret): Json;
export function redactSecrets(json: Json, onSecret: OnSecret = () => {}): Json {
  return redact(json, "", onSecret);
}

/** The settings as they may be stored, and the places from which something was removed. */
export function withoutSecrets(settings: ModelSettings): { settings: ModelSettings; removed: string[] } {
  const removed: string[] = [];
  const safe = { ...settings };
  if (settings.baseUrl) safe.baseUrl = redactUrl(settings.baseUrl, "baseUrl", (path) => removed.push(path));
  if (settings.args) safe.args = redactSecrets(settings.args, (path) => removed.push(`args.${path}`));
  return { settings: safe, removed };
}
