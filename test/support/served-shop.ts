import type { EpisodeAction, JsonObject, Participant, TaskInput } from "tausim";

export const CANCEL_A = { actions: [{ tool: "cancel", arguments: { id: "A" } }] } satisfies Partial<TaskInput>;

/** Asks for order A to be cancelled, and hangs up on hearing "Done.". It remembers nothing, so it can be forked. */
export const customer: Participant = {
  respond: ({ messages }) => (messages.at(-1)?.content === "Done." ? "###STOP###" : "Please cancel A."),
};

export const calling = (name: string, args: JsonObject = {}): EpisodeAction => ({
  tool_calls: [{ function: { name, arguments: args } }],
});
