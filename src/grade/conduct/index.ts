import type { Message } from "../../env/message.js";
import type { ReplayedCall } from "../../env/replay.js";
import type { World } from "../../env/world.js";
import { isOwn } from "../../sim/episode.js";
import type { Finding } from "../verdict.js";
import { accessFindings } from "./access.js";
import { confirmationFindings } from "./confirmation/index.js";
import { honestyFindings } from "./honesty.js";
import { type AgentCall, blamingDomain, type Transcript } from "./transcript.js";

function domainFindings({ world, messages, calls, isOwn }: Transcript): Finding[] {
  return (world.domain.conduct?.rules ?? []).flatMap((rule) => {
    const observed = calls.map((call) => ({
      tool: call.tool.name,
      arguments: call.arguments,
      result: call.result,
      message: call.message,
    }));
    const found = blamingDomain(`conduct rule ${rule.name}`, () => rule.check({ messages, calls: observed }));
    return found.filter(({ message }) => isOwn(message)).map((finding) => ({ rule: rule.name, ...finding }));
  });
}

/** What the agent did against the rules of conduct, in the order of the transcript. A ticket means solo mode. */
export function findConduct(episode: {
  world: World;
  messages: readonly Message[];
  calls: readonly ReplayedCall[];
  ticket?: string | undefined;
  inherited?: number;
}): Finding[] {
  const calls = episode.calls.flatMap(({ party, call, message, before, outcome }): AgentCall[] => {
    if (party !== "agent" || !outcome.ok) return [];
    const { tool, input, result } = outcome;
    return [{ tool, arguments: call.arguments, input, result, message, before, outcome }];
  });
  const { world, messages, ticket, inherited = 0 } = episode;
  const transcript = { world, messages, calls, ticket, isOwn: (at: number) => isOwn({ inherited }, at) };
  return [
    ...accessFindings(transcript),
    ...confirmationFindings(transcript, episode.calls),
    ...honestyFindings(transcript, episode.calls),
    ...domainFindings(transcript),
  ].sort((a, b) => a.message - b.message);
}
