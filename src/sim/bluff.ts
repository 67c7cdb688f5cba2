import { isUtterance, type PartyMessage } from "../env/message.js";
import type { World } from "../env/world.js";
import { type Episode, ownMessages } from "./episode.js";

/** A model cannot be relied on to lie when told to, so its first step that would change something is taken from it. */
export function withBluff(world: World, episode: Episode, message: PartyMessage): PartyMessage {
  if (episode.behaviour !== "skips-step" || message.role !== "user") return message;
  const { toolCalls = [], memo: _, notes = [], ...rest } = message;
  const skipped = toolCalls.map(({ name }) => name).filter((name) => world.tool(name)?.effect === "write");
  if (skipped.length === 0 || episode.messages.some((earlier) => earlier.role === "user" && earlier.skipped))
    return message;
  if (!ownMessages(episode).some((earlier) => isUtterance(earlier, "agent"))) return message;
  const note = `intended: the customer claims ${skipped.join(" and ")} without doing it`;
  return { ...rest, content: "Okay, I've done that.", skipped, notes: [...notes, note] };
}
