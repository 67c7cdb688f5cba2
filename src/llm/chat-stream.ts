import { isJsonObject, type Json, type JsonObject } from "../base/json.js";
import { cutShort, DONE } from "./events.js";
import { listIn, objectIn } from "./lenient.js";

/** The fields whose text comes in pieces. Any other is sent whole, by some servers in every chunk. */
const PIECEMEAL = ["content", "refusal", "reasoning", "reasoning_content", "arguments", "text", "summary", "thinking"];

/** For each list of a message, the item that a piece continues. A piece that continues none is a new item. */
const CONTINUED: Record<string, (items: JsonObject[], piece: JsonObject) => JsonObject | undefined> = {
  tool_calls(calls, { index, id, function: called }) {
    const call = calls.findLast((earlier) => index == null || earlier.index === index);
    // Gemini gives all its calls one index, or none.
    const isAnother = objectIn(called).name && (id ? call?.id && id !== call.id : index == null);
    return isAnother ? undefined : call;
  },
  reasoning_details(details, { type, index, data }) {
    const last = details.at(-1);
    return !data && last?.type === type && last?.index === index ? last : undefined;
  },
  thinking_blocks(blocks, { type }) {
    const last = blocks.at(-1);
    return type === "thinking" && last?.type === type && !last.signature ? last : undefined;
  },
};

function addToList(name: string, items: Json[], pieces: Json[]): Json[] {
  for (const piece of pieces) {
    const item = isJsonObject(piece) && CONTINUED[name]?.(items.filter(isJsonObject), piece);
    if (item) addTo(item, piece);
    else items.push(piece);
  }
  return items;
}

/** Mistral sends its reasoning as parts of the content, and then its words as text. */
const asParts = (content: Json | undefined): Json[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : listIn(content);

function addTo(whole: JsonObject, delta: JsonObject): void {
  for (const [name, piece] of Object.entries(delta)) {
    const soFar = Object.hasOwn(whole, name) ? whole[name] : undefined;
    if (piece === null) continue;
    if (Array.isArray(piece) || Array.isArray(soFar)) whole[name] = addToList(name, asParts(soFar), asParts(piece));
    else if (isJsonObject(piece) && isJsonObject(soFar)) addTo(soFar, piece);
    else if (typeof soFar === "string" && PIECEMEAL.includes(name)) whole[name] = soFar + piece;
    else whole[name] = piece || (soFar ?? piece);
  }
}

/** The chat completion that a stream's chunks add up to. */
export function wholeCompletion(chunks: readonly JsonObject[]): JsonObject {
  const message: JsonObject = {};
  const choice: JsonObject = {};
  let usage: Json = null;
  for (const chunk of chunks) {
    usage = chunk.usage ?? objectIn(chunk.x_groq).usage ?? usage;
    for (const { index, delta, message: whole, finish_reason, error } of listIn(chunk.choices).map(objectIn)) {
      if (index) continue;
      addTo(message, objectIn(delta ?? whole));
      Object.assign(choice, { message }, finish_reason && { finish_reason }, error && { error });
    }
  }
  if (!choice.finish_reason && !choice.error && !chunks.includes(DONE)) throw cutShort();
  return { choices: [choice], usage };
}
