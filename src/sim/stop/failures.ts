import { InputError, Interruption, messageOf } from "../../base/errors.js";
import { addUsage } from "../../base/usage.js";
import type { Party } from "../../env/message.js";
import { DomainBug } from "../../env/world.js";
import { ModelError } from "../../llm/model.js";
import type { EndedEpisode, Episode, Stop } from "../episode.js";

/** Throws what must stop the whole run, because every other episode would meet it too. */
export function rethrowFatal(error: unknown): void {
  if (error instanceof InputError || error instanceof Interruption) throw error;
  if (!(error instanceof ModelError)) return;
  if (error.failure === "setup") throw new InputError({ problem: error.message });
  if (error.failure === "unavailable") throw new Interruption(error.message);
}

function blame(error: unknown, speaker: Party | undefined): NonNullable<Stop["party"]> {
  if (error instanceof DomainBug) return "domain";
  if (error instanceof ModelError && error.failure === "outage") return "provider";
  return speaker ?? "harness";
}

/** Ends an episode on an exception. Only the agent's own fault is a failure; anything else loses the episode. */
export function endInError(episode: Episode, error: unknown, speaker?: Party): EndedEpisode {
  rethrowFatal(error);
  const party = blame(error, speaker);
  const { spent } = episode;
  const kind = error instanceof ModelError ? ` (${error.failure})` : "";
  return {
    ...episode,
    spent:
      speaker && error instanceof ModelError ? { ...spent, [speaker]: addUsage(spent[speaker], error.usage) } : spent,
    stop: {
      reason: "error",
      detail: `${party} error${kind}: ${messageOf(error)}`,
      decidedBy: "rules",
      outcome: party === "agent" ? "failed" : "lost",
      party,
    },
  };
}
