import type { ToolSpec } from "../base/calls.js";
import { follower, Growing } from "../base/growing.js";
import { oncePer } from "../base/once.js";
import {
  isUtterance,
  type Message,
  type Party,
  type PartyMessage,
  type ToolMessage,
  type Utterance,
} from "../env/message.js";
import type { View } from "../env/participant.js";
import type { Tool } from "../env/tool.js";
import { toolSpec } from "../env/tool-spec.js";
import type { State } from "../env/world.js";
import { BEHAVIOURS } from "./behaviours.js";
import type { Episode } from "./episode.js";
import { DONE_TOOL, type Mode } from "./modes.js";
import type { PreparedTask } from "./prepared-task.js";
import { handedOver, userInstructions } from "./prompts.js";
import { withoutSignals } from "./signals.js";

// One list for all tasks of a mode, so that the model client serialises it once.
const specsOf = oncePer((tools: readonly Tool[]) =>
  oncePer(({ tools: more }: Mode) => [...tools.map(toolSpec), ...more]),
);

function only(tools: readonly ToolSpec[], names: readonly string[] | undefined): readonly ToolSpec[] {
  return names ? tools.filter((tool) => tool === DONE_TOOL || names.includes(tool.name)) : tools;
}

export type Briefing = Pick<View, "instructions" | "tools">;

/** What each party is told, given the tools that the world offers it. */
const briefings = oncePer(({ dataset, task, mode, budget, given, prompt }: PreparedTask) => ({
  agent: oncePer(
    (offered: readonly Tool[]): Briefing => ({
      instructions:
        mode.instructions(dataset, task, prompt?.own) +
        handedOver(given) +
        (prompt?.extra ? `\n\n${prompt.extra}` : ""),
      tools: only(specsOf(offered)(mode), budget.allowedTools),
    }),
  ),
  user: oncePer((offered: readonly Tool[]): Briefing => {
    const tools = only(specsOf(offered)(mode), task.userTools);
    return { instructions: userInstructions(dataset, task, tools.length > 0), tools };
  }),
}));

export function briefingOf(prepared: PreparedTask, party: Party, state: State): Briefing {
  return briefings(prepared)[party](prepared.dataset.world.toolsFor(prepared.mode.access[party] ?? party, state));
}

const asHeard = ({ role, content }: Utterance): Message => ({
  role,
  content: role === "user" && /###[A-Z]/.test(content) ? withoutSignals(content) || content : content,
});

const withoutDrafts = ({ rejected: _, ...message }: PartyMessage): Message => message;
const withoutRows = ({ rows: _, ...message }: ToolMessage): Message => message;

function asSeenBy(party: Party, message: Message): Message | undefined {
  if (message.role === party) return message.rejected ? withoutDrafts(message) : message;
  if (message.role === "tool" && message.caller === party) return message.rows ? withoutRows(message) : message;
  return isUtterance(message) ? asHeard(message) : undefined;
}

const seenBy = (party: Party) =>
  follower(
    () => new Growing<Message>(),
    (visible, message: Message) => {
      const seen = asSeenBy(party, message);
      if (seen) visible.add(seen);
    },
  );

const SEEN = { agent: seenBy("agent"), user: seenBy("user") };

/** A party's own messages and results, and only the words of the other party. */
export const visibleTo = (party: Party, messages: readonly Message[]): Message[] => SEEN[party](messages).copy();

export function viewOf(prepared: PreparedTask, episode: Episode, party: Party, signal: AbortSignal): View {
  const { instructions, tools } = briefingOf(prepared, party, episode.state);
  const habit = party === "user" && episode.behaviour && BEHAVIOURS[episode.behaviour];
  return {
    episodeId: episode.id,
    instructions: habit ? `${instructions}\n\n<habit>\n${habit}\n</habit>` : instructions,
    messages: visibleTo(party, episode.messages),
    tools,
    signal,
  };
}
