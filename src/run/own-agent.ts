import { existsSync } from "node:fs";
import { commandChannel } from "../agents/command.js";
import { parseCommand } from "../agents/command-line.js";
import { httpChannel } from "../agents/http.js";
import { inProcessAgent } from "../agents/in-process.js";
import { priced } from "../agents/priced.js";
import { scrubberFor, withSecretsHidden } from "../agents/secrets.js";
import { type OwnAgent, supervised } from "../agents/supervise.js";
import { remoteAgent } from "../agents/wire.js";
import { InputError } from "../base/errors.js";
import type { Participant } from "../env/participant.js";
import { HIDDEN, type Scrubber } from "../llm/scrub.js";
import { importUserModule } from "../load/module.js";
import { A2A_PREFIX, ADDRESS_FORMS, COMMAND_PREFIX, kindOfAgent } from "../settings/agent-address.js";
import { mcpAddressOf } from "../settings/own-agent.js";
import type { Settings } from "../settings/schema.js";

async function loadAgent(file: string): Promise<Participant> {
  if (!existsSync(file)) {
    throw new InputError({
      field: "agent",
      problem: `there is no file ${withSecretsHidden(file)}`,
      fix: ADDRESS_FORMS,
    });
  }
  const loaded = await importUserModule(file);
  const exported = loaded.default ?? loaded;
  if (typeof Object(exported).respond === "function") return exported as Participant;
  if (typeof exported === "function" && !exported.prototype?.respond) return { respond: (view) => exported(view) };
  throw new InputError({
    file,
    problem: "its default export is not an agent",
    fix: "Export a respond(view) function as the default, or an object that has one.",
  });
}

async function agentAt(address: string, settings: Settings, scrub: Scrubber): Promise<OwnAgent> {
  const { agent, agentMemory = false, agentFolder = "." } = settings;
  const kind = kindOfAgent(agent);
  if (kind === "module") return inProcessAgent(await loadAgent(agent), agentMemory);
  if (address.includes(HIDDEN)) {
    throw new InputError({
      field: "agent",
      problem: `the credentials in ${agent} were not stored`,
      fix: "Give --agent again. Credentials that come from environment variables need no repeating.",
    });
  }
  if (kind === "A2A") {
    const { a2aChannel } = await import("../agents/a2a/channel.js");
    return remoteAgent(await a2aChannel(address.slice(A2A_PREFIX.length), scrub), true, scrub);
  }
  const channel =
    kind === "command"
      ? commandChannel(parseCommand(address.slice(COMMAND_PREFIX.length), agentFolder), scrub)
      : await httpChannel(address, scrub, settings.agentBody);
  return remoteAgent(channel, agentMemory, scrub);
}

/** The agent that the user brought: an object, or the address of a module, command or URL with its credentials. */
export async function ownAgent(
  given: Participant | string,
  settings: Settings,
  warn: (message: string) => void,
): Promise<Participant> {
  const isAddress = typeof given === "string";
  const scrub = scrubberFor(isAddress ? given : "");
  const plain = isAddress ? await agentAt(given, settings, scrub) : inProcessAgent(given, settings.agentMemory);
  const address = mcpAddressOf(settings);
  const agent = settings.agentMcp ? (await import("../agents/mcp/bridge.js")).withMcp(plain, address) : plain;
  const watched = supervised(agent, { timeoutSeconds: settings.agentTimeout, scrub, warn });
  return settings.agentPrice ? priced(watched, settings.agentPrice) : watched;
}
