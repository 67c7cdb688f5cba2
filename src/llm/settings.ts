import { z } from "zod";
import { isJsonObject, type Json, type JsonObject } from "../base/json.js";

const dollars = z.number().nonnegative();

export const modelSettingsSchema = z.strictObject({
  /** `provider/model`, or the name that the server at `baseUrl` knows. */
  model: z.string().min(1),
  baseUrl: z.url({ protocol: /^https?$/, error: "expected a URL such as http://localhost:8000/v1" }).optional(),
  /** Sent with every request, such as `temperature`. */
  args: z.record(z.string(), z.json()).optional(),
  // Capitals only, so that a key pasted here by mistake is refused instead of stored.
  apiKeyEnv: z
    .string()
    .regex(/^[A-Z_][A-Z0-9_]*$/, "expected the name of an environment variable, such as MY_API_KEY, not the key")
    .optional(),
  api: z.enum(["chat", "responses"]).optional(),
  requestsPerMinute: z.number().positive().optional(),
  /** US dollars for a million tokens. */
  price: z.strictObject({ input: dollars, output: dollars, cachedInput: dollars.optional() }).optional(),
  /** Asks the provider to hold calls to the tools' schemas. */
  strictTools: z.boolean().optional(),
  /** False keeps a model's earlier reasoning out of its later requests. */
  echoReasoning: z.boolean().optional(),
  /** How long one request may take. Ten minutes by default. */
  timeoutSeconds: z.number().positive().max(86_400).optional(),
});

export type ModelSettings = z.infer<typeof modelSettingsSchema>;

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
