import { isJsonObject, type Json } from "../../base/json.js";
import type { Participant } from "../../env/participant.js";
import type { Action } from "../../env/task.js";
import { toolSpec } from "../../env/tool-spec.js";
import type { World } from "../../env/world.js";
import { DONE_TOOL } from "../modes.js";

const PLACEHOLDERS: Record<string, Json> = { number: 1, integer: 1, boolean: false, array: [], object: {} };

function placeholder(schema: Json | undefined): Json {
  const { enum: members, type } = isJsonObject(schema) ? schema : {};
  return (Array.isArray(members) ? members[0] : PLACEHOLDERS[String(type)]) ?? "The customer needs a person.";
}

function anyHandoff(world: World): Action | undefined {
  const handoff = world.toolsFor("agent", world.seed).find(({ effect }) => effect === "handoff");
  if (!handoff) return undefined;
  const { properties, required } = toolSpec(handoff).parameters;
  const needed = Object.entries(isJsonObject(properties) ? properties : {}).filter(
    ([name]) => Array.isArray(required) && required.includes(name),
  );
  return {
    tool: handoff.name,
    arguments: Object.fromEntries(needed.map(([name, schema]) => [name, placeholder(schema)])),
  };
}

/** The baseline that only hands the customer over, if the domain has a tool for that. A task that it passes rewards giving up. */
export function transferAgent(world: World, handoff = anyHandoff(world)): Participant | undefined {
  if (!handoff) return undefined;
  return {
    respond({ messages, tools }) {
      if (messages.at(-1)?.role !== "tool")
        return { toolCalls: [{ name: handoff.tool, arguments: handoff.arguments }] };
      if (tools.includes(DONE_TOOL)) return { toolCalls: [{ name: DONE_TOOL.name }] };
      return "You are being transferred to a human agent.";
    },
  };
}
