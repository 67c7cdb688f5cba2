import { asWritten, JSON_TOKEN } from "../base/as-written.js";
import type { Api } from "./api.js";
import { chatApi } from "./chat-api.js";
import { listIn, objectIn } from "./lenient.js";
import { tidy } from "./reply.js";

function pythonFloat(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (Object.is(value, -0)) return "-0.0";
  const [digits, exponent] = value.toExponential().split("e");
  const power = Number(exponent);
  if (power < -4 || power >= 16) return `${digits}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
const TOKEN_OR_SEPARATOR = new RegExp(`${JSON_TOKEN.source}|[,:]`, "g");

/** JSON text without spacing, as Python writes it after reading it. */
export function pythonJson(json: string): string {
  return json.replace(TOKEN_OR_SEPARATOR, (token) => {
    if (token === "," || token === ":") return `${token} `;
    if (token.startsWith('"')) return JSON.stringify(JSON.parse(token)).replace(/[^ -~]/g, escaped);
    return /[.e]/i.test(token) ? pythonFloat(Number(token)) : String(BigInt(token));
  });
}

/** τ²-bench's client takes one such block off the start of a reply that has no field for reasoning. */
const LEADING_THOUGHT = /^<(?:think|thinking|budget:thinking)>.*?<\/(?:think|thinking|budget:thinking)>/s;

/** Chat Completions to the letter as τ²-bench writes them, with replies taken as they come. */
export const tau2Api: Api = {
  ...chatApi,
  defaults: { tool_choice: "auto" },
  reminders: [],
  entries(message, echoReasoning) {
    const entries = chatApi
      .entries(message, echoReasoning)
      .map((entry) => ({ ...entry, thinking_blocks: undefined, provider_specific_fields: undefined }));
    if (message.role !== "assistant" || !message.toolCalls?.length) return entries;
    const echo = objectIn(message.echo);
    const calls = message.toolCalls.map(({ id, name, arguments: args, written }, at) => ({
      id,
      name,
      type: "function",
      function: { name, arguments: pythonJson(written ?? JSON.stringify(args)) },
      extra_content: listIn(echo.call_extra_content)[at] ?? undefined,
    }));
    return [{ ...entries[0], content: message.content ?? echo.blank, tool_calls: calls }];
  },
  tidy(raw) {
    const reply = tidy(raw);
    const hasField = "reasoning_content" in raw.echo || "reasoning" in raw.echo;
    const text = hasField ? raw.text : raw.text.replace(LEADING_THOUGHT, "");
    const toolCalls = reply.toolCalls.map((call, at) => {
      const { id, arguments: given } = raw.calls[at] ?? {};
      const written = typeof given === "string" && call.malformed === undefined && asWritten(given);
      return { ...call, id: id ?? "", ...(written && { written }) };
    });
    if (text.trim()) return { ...reply, content: text, toolCalls };
    // A transcript has null for blank text, which τ²-bench sends back as it was.
    return { ...reply, content: null, toolCalls, ...(raw.hasText && { echo: { ...raw.echo, blank: text } }) };
  },
};
