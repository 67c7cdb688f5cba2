import type { Party } from "../../env/message.js";
import type { Participant } from "../../env/participant.js";
import type { Model } from "../../llm/model.js";
import { asChat } from "../chat.js";
import { DONE_TOOL } from "../modes.js";

/** A model in either seat. */
export function modelParticipant(model: Model, party: Party): Participant {
  return {
    async respond({ episodeId, instructions, messages, tools, signal }) {
      const { echo, ...reply } = await model.complete({
        system: instructions,
        messages: asChat(party, messages),
        tools,
        toolChoice: tools.at(-1) === DONE_TOOL ? "required" : "auto",
        sample: episodeId,
        signal,
      });
      return echo === undefined ? reply : { ...reply, memo: { echo } };
    },
  };
}
