import { setTimeout as sleep } from "node:timers/promises";
import { InputError, Interruption, messageOf } from "../base/errors.js";
import { clip } from "../base/text.js";
import type { Participant, Reply, View } from "../env/participant.js";
import { abortable } from "../llm/abort.js";
import { ModelError } from "../llm/model.js";
import type { Scrubber } from "../llm/scrub.js";

export const MAX_REPLY_BYTES = 2 ** 20;
export const OVERSIZED = "the reply is larger than 1 MiB";

const DEFAULT_TIMEOUT_SECONDS = 300;
const END_TIMEOUT_MS = 5000;
const SHOWN_CHARACTERS = 2000;

/** An agent that the user brought, as opposed to a built-in one. */
export interface OwnAgent extends Participant {
  /** The end of what it wrote to standard error during an episode. */
  lastOutput?(episodeId: string): string;
}

export interface Supervision {
  timeoutSeconds?: number;
  scrub: Scrubber;
  warn(message: string): void;
}

/** These stop the run or lose the episode by their own rules. Any other error is the agent's failure. */
export const saysWhoseFault = (error: unknown): boolean =>
  error instanceof InputError || error instanceof Interruption || error instanceof ModelError;

/** Keeps an agent's hangs and errors within their episode, and says what happened without giving away a key. */
export function supervised(agent: OwnAgent, supervision: Supervision): Participant {
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, scrub, warn } = supervision;
  // One signal for a whole episode, because a turn that calls tools over MCP outlasts a single `respond`.
  const lifetimes = new Map<string, AbortController>();
  // The first of a kind is shown at once, since a broken agent would otherwise fail a whole run in silence.
  const warned = new Set<string>();
  function warnOnce(what: string, episodeId: string, reason: string): void {
    if (!warned.has(what)) warn(`The agent ${what} episode ${episodeId}: ${reason}`);
    warned.add(what);
  }

  function replyInTime(view: View): Promise<Reply> {
    const lifetime = lifetimes.get(view.episodeId) ?? new AbortController();
    lifetimes.set(view.episodeId, lifetime);
    const { signal } = lifetime;
    const late = () => lifetime.abort(new Error(`no reply within ${timeoutSeconds} s (--agent-timeout)`));
    const ask = async () => agent.respond({ ...view, signal });
    return abortable(signal, (resolve, reject) => {
      const timer = setTimeout(late, timeoutSeconds * 1000);
      ask().then(resolve, reject);
      return () => clearTimeout(timer);
    });
  }

  const withoutKeys = (_: string, value: unknown) => (typeof value === "string" ? scrub.reply(value) : value);

  function explained(error: unknown, { episodeId, signal }: View): unknown {
    if (saysWhoseFault(error)) return error;
    const reason = clip(scrub.error(messageOf(error)), SHOWN_CHARACTERS);
    const output = scrub.error(agent.lastOutput?.(episodeId) ?? "").trim();
    const whole = output ? `${reason}\nIts standard error ends:\n${output.slice(-SHOWN_CHARACTERS)}` : reason;
    if (!signal.aborted) warnOnce("failed in", episodeId, whole);
    return new Error(whole);
  }

  return {
    keepsMemory: agent.keepsMemory,
    async respond(view) {
      try {
        return JSON.parse(JSON.stringify(await replyInTime(view), withoutKeys));
      } catch (error) {
        throw explained(error, view);
      }
    },
    async end(episodeId) {
      const lifetime = lifetimes.get(episodeId);
      if (!lifetime) return;
      lifetimes.delete(episodeId);
      lifetime.abort(new Error("the episode is over"));
      const waiting = new AbortController();
      const tooSlow = async () => {
        await sleep(END_TIMEOUT_MS, undefined, waiting);
        throw new Error(`it took more than ${END_TIMEOUT_MS / 1000} s`);
      };
      try {
        await Promise.race([agent.end?.(episodeId), tooSlow()]);
      } catch (error) {
        warnOnce("could not end", episodeId, scrub.error(messageOf(error)));
      } finally {
        waiting.abort();
      }
    },
  };
}
