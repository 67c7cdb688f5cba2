import { isUtterance, type Message, type Party } from "../../env/message.js";
import type { Participant } from "../../env/participant.js";
import { type Model, ModelError } from "../../llm/model.js";
import { asChat } from "../chat.js";
import { DONE_TOOL } from "../modes.js";

/** What the customer wrote beside their calls in this turn. The agent has not heard it. */
function unheardIn(messages: readonly Message[]): string {
  const turn = messages.slice(messages.findLastIndex((message) => isUtterance(message)) + 1);
  return turn.flatMap(({ role, content }) => (role === "user" && content) || []).join("\n");
}

/** A model in either seat. */
export function modelParticipant(model: Model, party: Party): Participant {
  return {
    async respond({ episodeId, instructions, messages, tools, signal }) {
      try {
        const { echo, ...reply } = await model.complete({
          system: instructions,
          messages: asChat(party, messages),
          tools,
          toolChoice: tools.at(-1) === DONE_TOOL ? "required" : "auto",
          sample: episodeId,
          signal,
        });
        return echo === undefined ? reply : { ...reply, memo: { echo } };
      } catch (error) {
        const content = unheardIn(messages);
        if (!content || !(error instanceof ModelError) || error.failure !== "empty_reply") throw error;
        return { content, usage: error.usage, notes: ["said beside a call: the customer had nothing to add"] };
      }
    },
  };
}
