import type { JsonObject } from "../base/json.js";
import { type Fault, objectsTo } from "./fault.js";
import type { TemplateRules } from "./template.js";

/** How requests are put for one model. It starts as configured, and changes only when the server objects. */
export interface Dialect {
  args: JsonObject;
  /** Arguments that the server does not accept. */
  dropped: readonly string[];
  template: TemplateRules;
  limitRenamed?: true;
}

/** Arguments that a request means much the same without. Any other that is refused stops the run. */
const DISPENSABLE = [
  "temperature",
  "top_p",
  "seed",
  "presence_penalty",
  "frequency_penalty",
  "parallel_tool_calls",
  "tool_choice",
  "include",
  "stream_options",
];
/** A request may carry these although they are not configured. */
const OF_REQUEST = ["tool_choice", "seed"];
const UNSUPPORTED = /unsupported|not support|unknown|unrecognized|not permitted|not allowed|deprecated/i;
const LIMIT_NAMES = ["max_tokens", "max_completion_tokens"];

/** The arguments with their output limit, if they have one, under the given name. */
export function withLimitNamed(args: JsonObject, wanted: string): JsonObject {
  return Object.fromEntries(
    Object.entries(args).map(([name, value]) => [LIMIT_NAMES.includes(name) ? wanted : name, value]),
  );
}

/** A dialect that avoids the fault, or undefined when there is none left to try. */
export function adapt(dialect: Dialect, fault: Fault): Dialect | undefined {
  const { args, dropped, template } = dialect;
  const { kind, symptoms } = fault;
  if (kind === "turn_order" || kind === "system_role" || kind === "call_ids" || kind === "item_types") {
    return template[kind] ? undefined : { ...dialect, template: { ...template, [kind]: true } };
  }
  if (!UNSUPPORTED.test(`${symptoms.code} ${symptoms.text}`)) return undefined;
  const otherLimitName = LIMIT_NAMES.find((name) => !(name in args));
  if (otherLimitName && !dialect.limitRenamed && LIMIT_NAMES.some((name) => name in args && objectsTo(fault, name))) {
    return { ...dialect, args: withLimitNamed(args, otherLimitName), limitRenamed: true };
  }
  const sent = DISPENSABLE.filter((name) => (name in args || OF_REQUEST.includes(name)) && !dropped.includes(name));
  const refused = sent.find((name) => objectsTo(fault, name));
  return refused ? { ...dialect, dropped: [...dropped, refused] } : undefined;
}
