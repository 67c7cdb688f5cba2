import { addUsage, NO_USAGE } from "../../base/usage.js";
import type { RejectedDraft } from "../../env/message.js";
import type { Participant, View } from "../../env/participant.js";
import { ModelError, NotRecorded } from "../../llm/model.js";
import type { PreparedTask } from "../prepared-task.js";
import { type GuardedReply, toMessage } from "../reply.js";
import { SIGNALS } from "../signals.js";
import { type SlipKind, slipsIn } from "../slips/index.js";

const MAX_DRAFTS = 3;

/** The conversation was about to end anyway, and the rules say whether the agent still gets a turn. */
const BEARABLE: SlipKind = "hung_up_early";

/** Every rejected draft is listed, so that each request differs from the last, for the cache and at temperature 0. */
function withReasons(view: View, rejected: readonly RejectedDraft[]): View {
  if (rejected.length === 0) return view;
  const drafts = rejected.map(({ content, reasons }) =>
    JSON.stringify({ draft: content, wrong: reasons.map(({ detail }) => detail) }),
  );
  const advice = "These drafts of your next message were not sent. Write it again without what was wrong in them.";
  return { ...view, instructions: [view.instructions, "", "<rejected>", advice, ...drafts, "</rejected>"].join("\n") };
}

/** Checks each draft of a customer before the agent hears it, and asks again with the reasons. */
export function guarded(customer: Participant, { task, dataset }: PreparedTask): Participant {
  const tools = dataset.domain.tools.map(({ name }) => name);
  return {
    async respond(view): Promise<GuardedReply> {
      const at = view.messages.length;
      const rejected: RejectedDraft[] = [];
      let usage = NO_USAGE;
      let latest: GuardedReply | undefined;
      const standing = (why: string): GuardedReply => ({
        ...latest,
        usage,
        rejected: rejected.slice(0, -1),
        notes: [...(latest?.notes ?? []), `the guard let this stand, ${why}: ${rejected.at(-1)?.reasons[0]?.detail}`],
      });
      while (rejected.length < MAX_DRAFTS) {
        try {
          const reply = await customer.respond(withReasons(view, rejected));
          latest = typeof reply === "string" ? { content: reply } : reply;
        } catch (error) {
          if (!latest || !(error instanceof ModelError)) throw error;
          // The recorded run had no guard, and the rest of its replies follow from this draft.
          if (error instanceof NotRecorded) return standing("as the cache holds no other draft");
          usage = addUsage(usage, error.usage);
          if (error.failure === "empty_reply") break;
          throw new ModelError(error.failure, error.message, usage);
        }
        usage = addUsage(usage, latest.usage);
        const reasons = slipsIn({ task, tools, messages: [...view.messages, toMessage("user", latest, at)] }, at);
        if (reasons.length === 0) return { ...latest, usage, rejected };
        rejected.push({ content: latest.content ?? "", reasons });
      }
      if (rejected.at(-1)?.reasons.every(({ kind }) => kind === BEARABLE)) return standing("having asked again");
      return { content: SIGNALS.out_of_scope, usage, rejected, guardGaveUp: true };
    },
  };
}
