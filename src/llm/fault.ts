import { isJsonObject, type Json } from "../base/json.js";
import { listIn, objectIn } from "./lenient.js";
import { meansOverflow } from "./overflow.js";

export type FaultKind =
  // Worth another try.
  | "throttled"
  | "flaky"
  | "down"
  | "deadline"
  // The model's own doing.
  | "overflow"
  | "unparsed_reply"
  // The same request would fail again.
  | "quota"
  | "key"
  | "model"
  | "address"
  | "proxy"
  | "certificate"
  | "tool_flags"
  | "tool_schema"
  | "needs_responses"
  | "needs_stream"
  | "unsupported"
  | "too_large"
  | "reasoning_echo"
  | "turn_order"
  | "system_role"
  | "call_ids"
  | "item_types"
  | "rejected";

interface Symptoms {
  /** Absent when no response arrived. */
  status?: number;
  /** The system's error code, or the server's code and type. */
  code?: string;
  /** The argument that the server objects to. */
  param?: string;
  text: string;
  retryAfterMs?: number;
  /** The text is a body that came as a success and could not be read, not the words of an error. */
  garbled?: boolean;
}

const BY_SYSTEM_CODE: readonly [RegExp, FaultKind][] = [
  [/^DEADLINE$/, "deadline"],
  [/^TOO_LARGE$/, "too_large"],
  [/^BAD_PROXY$/, "proxy"],
  [/CERT|UNABLE_TO_VERIFY/, "certificate"],
  [/^EPROTO$|WRONG_VERSION/, "address"],
  [/^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH)$/, "down"],
];

/** Tried before the status, because local servers report many of these as a 500. */
const BY_WORDING: readonly [RegExp, FaultKind][] = [
  [/tool_use_failed|error parsing tool call|failed to parse (input at|tool call)/i, "unparsed_reply"],
  [/--enable-auto-tool-choice|--tool-call-parser|--jinja|does not support tools/i, "tool_flags"],
  [/(use|only supported in) (the )?\/?v1\/responses/i, "needs_responses"],
  [
    /stream\W* must be (set to )?true|only supports? stream|streaming is required|non-stream\w* .{0,30}not supported/i,
    "needs_stream",
  ],
  [/reasoning_content|property 'reasoning'|invalid .signature. in .thinking|expected .thinking. or/i, "reasoning_echo"],
  [/roles must alternate|(first|last) message must|must start with a user|no user query found/i, "turn_order"],
  [
    /at least one (user )?message|successive user or assistant|unexpected role '|contents is not specified/i,
    "turn_order",
  ],
  [/system role (is )?not supported|does not support 'system'|developer instruction is not enabled/i, "system_role"],
  [/tool call ids?.{0,80}length (of )?9/i, "call_ids"],
  [/cannot determine type of 'item'/i, "item_types"],
  [/invalid_api_key|(incorrect|invalid) api key|api key not valid|pass a valid api key/i, "key"],
  [/model_not_found|invalid model|not a valid model|model not (exist|found)|unknown model/i, "model"],
  [/\bmodel \S+ (does not exist|(is |was )?not found)/i, "model"],
  [/moderation|content_filter/i, "rejected"],
];

/** Refusals of what every request holds. Any other may concern one conversation alone. */
const OF_EVERY_REQUEST: readonly [RegExp, FaultKind][] = [
  [/invalid (json )?schema for (function|tool)|invalid_function_parameters|\btools(\[\d+\]|\.\d+)/i, "tool_schema"],
  [
    /(unsupported|unknown|unrecognized)[ _](request )?(parameter|argument|field)|extra inputs are not permitted/i,
    "unsupported",
  ],
];
const NO_QUOTA =
  /insufficient_quota|credit balance is too low|spend_limit_reached|specified (workspace )?API usage limits/i;
/** An error inside a stream has no status of its own. */
const BUSY = /overloaded|rate_limit_(error|exceeded)/i;

export const isOverload = ({ status, code, text }: Symptoms): boolean =>
  status === 503 || status === 529 || /overloaded/i.test(`${code} ${text}`);

function kindOfStatus(status: number): FaultKind {
  if (status === 401 || status === 403) return "key";
  if (status === 404) return "model";
  if (status === 407) return "proxy";
  if (status === 405 || (status >= 300 && status < 400)) return "address";
  if (status === 503 || status === 529) return "throttled";
  if (status >= 502 && status <= 504) return "down";
  return status < 300 || status >= 500 || status === 408 || status === 409 ? "flaky" : "rejected";
}

function kindOf({ status, code = "", text, garbled }: Symptoms): FaultKind {
  if (status === undefined) return BY_SYSTEM_CODE.find(([pattern]) => pattern.test(code))?.[1] ?? "flaky";
  // What a model wrote proves nothing about the server.
  if (garbled) return "flaky";
  const said = `${code} ${text}`;
  if (status === 402 || NO_QUOTA.test(said)) return "quota";
  // A request above the account's tokens a minute never fits, however long it waits.
  if (status === 429) return /request too large/i.test(text) ? "rejected" : "throttled";
  if (status === 200 && /^\s*</.test(text)) return "address";
  const worded = (table: typeof BY_WORDING) => table.find(([pattern]) => pattern.test(said))?.[1];
  const [named, kind] = [worded(BY_WORDING), kindOfStatus(status)];
  if (named) return named;
  if (kind !== "key" && meansOverflow(said)) return "overflow";
  if (kind === "flaky" && BUSY.test(said)) return "throttled";
  return (kind === "rejected" && worded(OF_EVERY_REQUEST)) || kind;
}

/** One failed attempt. The server's words may hold a key, so they are kept out of `message`. */
export class Fault extends Error {
  override name = "Fault";
  readonly kind: FaultKind;

  constructor(readonly symptoms: Symptoms) {
    super("A model request failed.");
    this.kind = kindOf(symptoms);
  }
}

/** FastAPI repeats what it was sent beside each complaint. */
function withoutInputs(detail: Json | undefined): Json | undefined {
  if (!listIn(detail).some(isJsonObject)) return detail;
  return listIn(detail)
    .map(objectIn)
    .map(({ input: _, ...complaint }) => complaint);
}

/** Reads the error bodies of OpenAI, Anthropic, Gemini (in a list), Ollama (a string), vLLM and FastAPI (no wrapper). */
export function faultInBody(body: Json | undefined, status: number, retryAfterMs?: number): Fault {
  const first = Array.isArray(body) ? body[0] : body;
  const error = (isJsonObject(first) && first.error) || first || "";
  const { message, detail, code, type, param, metadata, details } = isJsonObject(error) ? error : { message: error };
  // OpenRouter keeps the words of the provider behind it under `metadata.raw`.
  const words = [message ?? withoutInputs(detail) ?? error, isJsonObject(metadata) && metadata.raw].filter(Boolean);
  const isReplyLike = typeof error === "string" ? /^\s*[{[]/.test(error) : !(message || detail || code);
  return new Fault({
    status: status === 200 && typeof code === "number" && code >= 400 && code < 600 ? code : status,
    code: [code, type, objectIn(details).error_code].filter((part) => typeof part === "string").join(" "),
    param: typeof param === "string" ? param : undefined,
    text: words.map((part) => (typeof part === "string" ? part : JSON.stringify(part))).join(": "),
    retryAfterMs,
    garbled: status === 200 && error === first && isReplyLike,
  });
}

/** Whether the server objects to this argument by name. */
export function objectsTo({ kind, symptoms: { param, text } }: Fault, argument: string): boolean {
  if (kind !== "rejected" && kind !== "unsupported") return false;
  if (param) return param.split(".")[0] === argument;
  const named = [`'${argument}'`, `"${argument}"`, `\`${argument}\``, `: ${argument}`];
  return text.split(/[ :.]/, 1)[0] === argument || named.some((spelling) => text.includes(spelling));
}
