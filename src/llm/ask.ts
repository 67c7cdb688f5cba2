import type { z } from "zod";
import { tryParseJson } from "../base/json.js";
import { NO_USAGE, type Usage } from "../base/usage.js";
import { type Model, ModelError } from "./model.js";

export interface Question {
  system: string;
  prompt: string;
  sample: string;
  signal?: AbortSignal;
}

/** The outermost bracketed stretches of a text, found in one pass. A bracket that never closes is prose. */
function bracketedParts(text: string): string[] {
  const open: number[] = [];
  const spans: { start: number; end: number }[] = [];
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (quoted) {
      if (character === "\\") at++;
      else if (character === '"' || character === "\n") quoted = false;
    } else if (character === '"') quoted = open.length > 0;
    else if (character === "{" || character === "[") open.push(at);
    else if (character === "}" || character === "]") {
      const start = open.pop();
      if (start === undefined) continue;
      while ((spans.at(-1)?.start ?? -1) > start) spans.pop();
      spans.push({ start, end: at + 1 });
    }
  }
  return spans.map(({ start, end }) => text.slice(start, end));
}

function readAnswer<T>(text: string, schema: z.ZodType<T>): T | undefined {
  // From the end, because a model may quote the format or a draft before it answers.
  for (const candidate of [text, ...bracketedParts(text).reverse()]) {
    const answer = schema.safeParse(tryParseJson(candidate) ?? candidate);
    if (answer.success) return answer.data;
  }
  return undefined;
}

/**
 * Asks for JSON, which may come bare, fenced or among prose. A reply that is not JSON is offered to the schema as text.
 * `value` is undefined when nothing fits.
 */
export async function askJson<T>(
  model: Model,
  { prompt, ...request }: Question,
  schema: z.ZodType<T>,
): Promise<{ value: T | undefined; reply: string; usage: Usage }> {
  try {
    const { content, usage } = await model.complete({ ...request, messages: [{ role: "user", content: prompt }] });
    return { value: readAnswer(content ?? "", schema), reply: content ?? "", usage };
  } catch (error) {
    if (!(error instanceof ModelError) || error.failure !== "empty_reply") throw error;
    return { value: undefined, reply: "", usage: error.usage ?? NO_USAGE };
  }
}
