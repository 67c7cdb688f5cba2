import { resolve } from "node:path";
import { withSecretsHidden } from "../agents/secrets.js";
import { isModuleFile } from "../load/module.js";
import { IN_CODE, type Settings } from "./schema.js";

export const COMMAND_PREFIX = "cmd:";
export const A2A_PREFIX = "a2a:";
export const ADDRESS_FORMS =
  'Your own agent is a module (./agent.ts), a command ("cmd:python3 agent.py"), a URL or a2a:URL.';

/** What an `agent` setting names, unless it is a built-in agent. */
export function kindOfAgent(agent: string): "object" | "command" | "URL" | "A2A" | "module" | undefined {
  if (agent === IN_CODE) return "object";
  if (agent.startsWith(COMMAND_PREFIX)) return "command";
  if (agent.startsWith(A2A_PREFIX)) return "A2A";
  if (/^https?:\/\//i.test(agent)) return "URL";
  return isModuleFile(agent) ? "module" : undefined;
}

/** The other built-in agents follow rules of their own. */
export const readsPrompt = (agent: string): boolean => agent === "llm" || agent === "human" || !!kindOfAgent(agent);

/** The settings for what `--agent` was given. They hold from any folder, and are safe to store and print. */
export function agentSettings(given: string, folder = process.cwd()): Pick<Settings, "agent" | "agentFolder"> {
  const kind = kindOfAgent(given);
  if (kind === "module") return { agent: resolve(given) };
  return { agent: withSecretsHidden(given), ...(kind === "command" && { agentFolder: folder }) };
}
