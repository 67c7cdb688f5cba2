import { resolve } from "node:path";
import { z } from "zod";
import { InputError, messageOf, type Problem } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import { suggest } from "../base/suggest.js";
import type { Backend, BackendPlace, BackendTool } from "../env/backend.js";
import type { BackendDomain, Domain } from "../env/domain.js";
import { askInTime, BackendHost, closeQuietly } from "../env/outside/backend-host.js";
import { OutsideWorld } from "../env/outside/world.js";
import type { Tool } from "../env/tool.js";
import { inputFrom } from "../env/tool-spec.js";
import { parseWith } from "../input/parse.js";
import { codeProblems } from "./check-domain.js";
import type { Problems } from "./problems.js";
import type { DomainSource } from "./source.js";

const listSchema = z.array(
  z.looseObject({
    name: z.string(),
    description: z.string(),
    input: z.custom((value) => typeof value === "object" && value !== null, "expected a zod schema or a JSON Schema"),
    effect: z.enum(["read", "write", "none", "handoff"]).optional(),
  }),
);

async function listedBy(backend: Backend, place: BackendPlace, file?: string): Promise<readonly BackendTool[]> {
  try {
    const tools = await askInTime(backend, () => backend.tools(place));
    parseWith(listSchema, tools, { file, field: "backend.tools()" });
    return tools;
  } catch (error) {
    if (error instanceof InputError) throw new InputError(error.problems.map((problem) => ({ file, ...problem })));
    const problem = `cannot list its tools: ${messageOf(error)}`;
    throw new InputError({ file, field: "backend", problem, fix: "Check that it starts and answers by itself." });
  } finally {
    await closeQuietly(() => backend.close?.(place));
  }
}

function inputOf({ input }: BackendTool): z.ZodType {
  if ("_zod" in input) return input as z.ZodType;
  const schema = input as JsonObject;
  try {
    // A format only describes. zod would refuse, say, a time with no zone, which the backend may well take.
    const binding = JSON.stringify(schema, (key, part) =>
      key === "format" && typeof part === "string" ? undefined : part,
    );
    return inputFrom(schema, z.fromJSONSchema(JSON.parse(binding)));
  } catch {
    // zod lacks some of JSON Schema. The backend is then left to refuse what does not fit.
    return inputFrom(schema);
  }
}

function toolsOf(
  listed: readonly BackendTool[],
  declared: BackendDomain["tools"] = {},
): Pick<Domain, "tools" | "setups"> {
  const all = listed.map((tool): Tool => {
    const { name, description, effect = "write" } = tool;
    const { hidden: _, ...more } = declared[name] ?? {};
    const run = () => {
      throw new Error("only its backend can run it");
    };
    return { name, description, effect, input: inputOf(tool), run, ...more };
  });
  const isHidden = ({ name }: Tool) => declared[name]?.hidden;
  return { tools: all.filter((tool) => !isHidden(tool)), setups: all.filter(isHidden) };
}

function unknownTools(listed: readonly BackendTool[], { tools = {} }: BackendDomain): Problem[] {
  const names = listed.map(({ name }) => name);
  return Object.keys(tools)
    .filter((name) => !names.includes(name))
    .map((name) => ({ field: `tools.${name}`, problem: "the backend lists no such tool", fix: suggest(name, names) }));
}

function cautionsFor({ name, tools, conduct }: Domain, isolated: boolean): string[] {
  const executes = `Solutions, audits and regrading really run their calls on the backend of ${name}. Never point it at production.`;
  const declares = tools.some((tool) => tool.concerns || tool.needsConfirmation) || conduct?.rules?.length;
  const blind =
    `No tool of ${name} declares \`concerns\` or \`needsConfirmation\`, so the identity, privacy and confirmation ` +
    "checks have nothing to go on. Declare them under `tools` in the domain.";
  const inTurn = `Episodes take turns on the backend of ${name}. If each of its sessions has its own data, set \`isolated: true\`.`;
  const reads = tools.some(({ effect }) => effect === "read");
  const allWrite =
    `No tool of ${name} is marked as a read, so look-ups are taken for writes. Give them \`readOnlyHint\` in an MCP ` +
    'server, or declare `effect: "read"` under `tools` in the domain.';
  return [executes, !reads && allWrite, !declares && blind, !isolated && inTurn].filter((text) => text !== false);
}

/** Asks a backend for its tools. It opens no session, so loading a domain runs none of them. */
export async function backendGround(
  { domain: bare, folder, file }: DomainSource,
  backed: BackendDomain,
  problems: Problems,
) {
  const place = { folder: resolve(folder) };
  const listed = await listedBy(backed.backend, place, file);
  const own = toolsOf(listed, backed.tools);
  const domain = { ...bare, ...own, tools: [...own.tools, ...bare.tools] };
  problems.add([...unknownTools(listed, backed), ...codeProblems(domain)], file);
  const host = new BackendHost(backed.backend, place, domain.tools, backed);
  return {
    domain,
    world: new OutsideWorld(domain, host, backed),
    cautions: cautionsFor(domain, host.isolated),
    mayVary: true,
  };
}
