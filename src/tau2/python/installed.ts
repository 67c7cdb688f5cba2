import { parseKeeping, writtenField } from "../../base/as-written.js";
import type { ToolSpec } from "../../base/calls.js";
import { InputError } from "../../base/errors.js";
import type { JsonObject } from "../../base/json.js";
import type { Installed } from "../../env/installed.js";
import type { Message, Party } from "../../env/message.js";
import type { Task } from "../../env/task.js";
import type { Tool } from "../../env/tool.js";
import { listIn, objectIn, textIn } from "../../llm/lenient.js";
import { originalText } from "../task-text.js";
import { setupFor } from "./host.js";
import type { Interpreter } from "./interpreter.js";

type ByTools = Record<"plain" | "withTools", string>;

/** What `describe` in the script gives. */
export interface Description {
  tools: { name: string; owner: Party; effect: Tool["effect"]; spec: ToolSpec | null }[];
  functions: string[];
  policy: string;
  policyWithoutSearches: string;
  soloPolicy: string | null;
  greeting: string;
  dialogue: string;
  solo: string;
  done: ToolSpec;
  user: ByTools;
  guidelines: ByTools;
  args: Record<string, JsonObject>;
  defaultVariant: string | null;
  tables: string;
}

interface Brief {
  scenario: string;
  plan?: string;
  policy?: string;
}

/** A prompt of the script with its gaps filled, in one pass so that no text is taken for a gap. */
export function filled(prompt: string, parts: { policy?: string; task?: string }): string {
  return prompt.replace(/\0(policy|task)\0/g, (_, gap: "policy" | "task") => parts[gap] ?? "");
}

function adopted(task: Task, text: string, { scenario, plan, policy }: Brief): Task {
  const steps = listIn(objectIn(objectIn(parseKeeping(text)).evaluation_criteria).actions);
  return {
    ...task,
    scenario,
    setup: setupFor(text),
    actions: task.actions.map((action, at) => ({ ...action, ...writtenField(objectIn(steps[at]).arguments) })),
    metadata: { ...task.metadata, ...(plan && { tau2Plan: plan }), ...(policy && { tau2Policy: policy }) },
  };
}

/** The policy of a task, where the variant gives each its own. */
const policyOf = ({ metadata }: Task): string => textIn(metadata?.tau2Policy);

function forJudge(message: Message): JsonObject {
  if (message.role === "tool") return { role: "tool", content: message.content };
  const content = message.content ?? objectIn(objectIn(message.memo).echo).blank ?? null;
  return { role: message.role === "agent" ? "assistant" : "user", content };
}

export function installedAt(interpreter: Interpreter, description: Description, domain: string): Installed {
  const { args, done, dialogue, solo, policy, soloPolicy, defaultVariant } = description;
  const seeds = new Map<string, Promise<number>>();
  const refuse = (problem: string, fix: string): never => {
    throw new InputError({ problem, fix });
  };
  return {
    args,
    done,
    defaultRetrieval: defaultVariant ?? undefined,
    policyOf: (task) => policyOf(task) || undefined,
    prompts: {
      dialogue: (task, policy) => filled(dialogue, { policy: policyOf(task) || policy }),
      solo: ({ ticket }, policy) =>
        soloPolicy === null
          ? refuse(`τ²-bench has no solo mode for ${domain}`, "Choose another mode.")
          : filled(solo, { policy, task: ticket }),
      plan: (task, policy) => filled(textIn(task.metadata?.tau2Plan) || dialogue, { policy: policyOf(task) || policy }),
    },
    seedOf(run, trial) {
      const key = `${run} ${trial}`;
      const seed = seeds.get(key) ?? interpreter.ask<number>("seed", { run, trial });
      seeds.set(key, seed);
      seed.catch(() => seeds.delete(key));
      return seed;
    },
    async adopt(tasks) {
      const texts = tasks.map((task) => originalText(task) ?? "");
      const briefs = await interpreter.ask<Brief[]>("briefs", { texts, policy });
      return tasks.map((task, at) => adopted(task, texts[at] ?? "", briefs[at] ?? task));
    },
    hear: (messages, statements, reply) =>
      interpreter.ask("judge", { messages: messages.map(forJudge), statements, reply }),
  };
}
