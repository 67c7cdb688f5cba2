import { isJsonObject, type Json, type JsonObject } from "../base/json.js";
import { objectIn } from "./lenient.js";

/** The API demands a limit. A budget for thinking comes on top of it. */
const REPLY_TOKENS = 16_000;

/** Models up to 4.5 think within a budget. Later ones are given an effort. */
const TAKES_A_BUDGET = /claude-(3\b|[a-z]+-4([-.][015])?(-\d{8}|@|$))/;
/** As in LiteLLM, so that τ²-bench's arguments mean the same here. */
const BUDGETS = new Map<Json, number>([
  ["minimal", 1024],
  ["low", 1024],
  ["medium", 2048],
  ["high", 4096],
]);

function thinkingAt(effort: Json | undefined, model: string): JsonObject {
  if (effort == null || effort === "none") return {};
  const budget = TAKES_A_BUDGET.test(model) && BUDGETS.get(effort);
  if (budget) return { thinking: { type: "enabled", budget_tokens: budget } };
  return { thinking: { type: "adaptive" }, output_config: { effort: effort === "minimal" ? "low" : effort } };
}

/** Arguments that were written for Chat Completions, under the names of the Messages API. Its own pass through. */
export function messagesArguments(given: JsonObject, model: string): JsonObject {
  const { max_tokens, max_completion_tokens, reasoning_effort, stop, ...rest } = given;
  const thinking = thinkingAt(reasoning_effort, model);
  const args = { ...thinking, ...rest };
  if (thinking.output_config)
    args.output_config = { ...objectIn(thinking.output_config), ...objectIn(rest.output_config) };
  const limit =
    max_completion_tokens ?? max_tokens ?? REPLY_TOKENS + Number(objectIn(args.thinking).budget_tokens ?? 0);
  return { max_tokens: limit, ...(stop != null && { stop_sequences: [stop].flat() }), ...args };
}

export function toolChoiceOf({ tool_choice: choice, parallel_tool_calls, thinking }: JsonObject): Json | undefined {
  if (isJsonObject(choice)) return choice;
  if (choice === undefined && parallel_tool_calls !== false) return undefined;
  // A model that thinks cannot be made to call a tool.
  const thinks = isJsonObject(thinking) && thinking.type !== "disabled";
  const type = choice === "required" ? (thinks ? "auto" : "any") : (choice ?? "auto");
  return { type, ...(parallel_tool_calls === false && { disable_parallel_tool_use: true }) };
}
