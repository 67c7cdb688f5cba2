import { dirname, resolve } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../../base/errors.js";
import { fingerprint, type JsonObject } from "../../base/json.js";
import type { Dataset } from "../../env/dataset.js";
import type { Domain } from "../../env/domain.js";
import { inputFrom } from "../../env/tool-spec.js";
import { DomainBug } from "../../env/world.js";
import { tau2Root } from "../data-folder.js";
import { BUDGETS, type EmbeddedTasks, withFreshTasks } from "../dataset.js";
import { splitFinder } from "../task-file.js";
import { convertTasks } from "../tasks.js";
import { PythonHost } from "./host.js";
import { type Description, filled, installedAt } from "./installed.js";
import { Interpreter } from "./interpreter.js";
import { PythonWorld, pythonTool } from "./world.js";

export interface PythonSource {
  domain: string;
  tau2Data: string;
  tau2Python: string;
  script: string;
  retrievalConfig?: string;
  retrievalConfigKwargs?: JsonObject;
  /** Models are to play, so the domain's default variant applies if none is named. Otherwise there are no searches. */
  plays?: boolean;
}

const toolFrom = ({ spec, ...tool }: Description["tools"][number]) =>
  pythonTool({ ...tool, ...(spec && { description: spec.description, input: inputFrom(spec.parameters) }) });

function domainFrom(name: string, { tools, functions, policy, greeting, dialogue, user }: Description): Domain {
  // Only their names are checked here. Python runs them.
  const named = functions.map((name) => ({ name, input: z.unknown(), run: () => false }));
  return {
    name,
    schema: {},
    tools: tools.filter(({ spec }) => spec).map(toolFrom),
    policy,
    tasks: [],
    setups: named,
    assertions: named,
    prompts: {
      greeting,
      agent: (parts) => filled(dialogue, parts),
      user: ({ scenario, hasTools }) => filled(hasTools ? user.withTools : user.plain, { task: scenario }),
    },
  };
}

async function datasetAt(interpreter: Interpreter, source: PythonSource, embedded?: EmbeddedTasks): Promise<Dataset> {
  const name = source.domain;
  const [description, { texts, splits }] = await Promise.all([
    interpreter.ask<Description>("describe"),
    embedded && !embedded.fresh
      ? { texts: [], splits: null }
      : interpreter.ask<{ texts: string[]; splits: Record<string, string[]> | null }>("published"),
  ]);
  const { policy, soloPolicy, guidelines, tables } = description;
  const domain = domainFrom(name, description);
  const hidden = description.tools.filter(({ spec }) => !spec).map(toolFrom);
  const tools = new Map([...hidden, ...domain.tools].map((tool) => [tool.name, tool]));
  const installed = installedAt(interpreter, description, name);
  const context = { domain, installed, editsFor: async () => [] };
  const parsed = texts.map((text) => JSON.parse(text));
  const published = await convertTasks(parsed, source.tau2Data, { ...context, splitsOf: splitFinder(splits) }, texts);
  const brought =
    embedded &&
    (await convertTasks(embedded.tasks, embedded.file, { ...context, splitsOf: () => ["base"] }, embedded.texts));
  const tasks = brought ? withFreshTasks(brought, published) : published;
  return {
    name,
    domain,
    protocol: "tau2",
    world: new PythonWorld(domain, new PythonHost(interpreter, tools, tables)),
    policy,
    soloPolicy: soloPolicy ?? policy,
    guidelines,
    editsFor: context.editsFor,
    installed,
    tasks,
    budgets: BUDGETS,
    // Without the variant, since regrading builds none.
    fingerprint: fingerprint(
      tables,
      description.policyWithoutSearches,
      ...tasks.map(({ setup }) => JSON.stringify(setup)),
    ),
  };
}

/** Any domain of an installed τ²-bench, run by that installation's own code. */
export async function loadPythonDataset(source: PythonSource, embedded?: EmbeddedTasks): Promise<Dataset> {
  const {
    domain,
    tau2Data,
    tau2Python: python,
    script,
    retrievalConfig,
    retrievalConfigKwargs,
    plays = false,
  } = source;
  const interpreter = new Interpreter({
    python,
    script,
    data: resolve(dirname(tau2Root(tau2Data))),
    settings: { domain, variant: retrievalConfig ?? null, variant_arguments: retrievalConfigKwargs ?? null, plays },
  });
  try {
    return await datasetAt(interpreter, source, embedded);
  } catch (error) {
    await interpreter.close();
    if (!(error instanceof DomainBug)) throw error;
    throw new InputError({
      problem: `τ²-bench cannot load ${domain}: ${messageOf(error.cause)}`,
      fix: `Check that --tau2-data has that domain's files, and that \`tau2 run --domain ${domain}\` starts with the same options.`,
    });
  }
}
