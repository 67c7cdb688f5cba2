import type { Api } from "./api.js";
import type { Dialect } from "./dialect.js";
import type { ChatRequest } from "./model.js";
import type { ModelSettings } from "./settings.js";
import { strictTool } from "./strict.js";
import { fitToTemplate } from "./template.js";

/** A request as this API and this server take it. */
export function requestBody(
  request: ChatRequest,
  api: Api,
  { args, dropped, template }: Dialect,
  { model, strictTools, echoReasoning = true }: Pick<ModelSettings, "model" | "strictTools" | "echoReasoning">,
): Buffer {
  const { system, messages } = fitToTemplate(request, template);
  const tools = request.tools?.length ? request.tools : undefined;
  // Without tools, OpenAI refuses the arguments that concern them.
  const omitted = tools ? dropped : [...dropped, "tool_choice", "parallel_tool_calls"];
  const { toolChoice, seed } = request;
  const asked = {
    ...api.defaults,
    ...(toolChoice === "required" && { tool_choice: "required" }),
    ...args,
    ...(seed !== undefined && { seed }),
  };
  const entries = messages.flatMap((message) => api.entries(message, echoReasoning));
  const body = api.body({
    args: { model, ...Object.fromEntries(Object.entries(asked).filter(([name]) => !omitted.includes(name))) },
    system,
    tools: tools?.map((tool) => api.tool(strictTools ? strictTool(tool) : tool)),
    entries: template.item_types ? entries.map((entry) => ({ type: "message", ...entry })) : entries,
  });
  // The SDK would hold an object's JSON text until the reply came, which adds up over a thousand requests.
  return Buffer.from(JSON.stringify(body));
}
