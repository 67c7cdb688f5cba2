import { createInterface } from "node:readline";
import { Interruption } from "../../base/errors.js";
import { printable } from "../../base/text.js";
import type { Party } from "../../env/message.js";
import type { Participant, Reply, View } from "../../env/participant.js";
import { SIGNALS } from "../signals.js";
import { messageText, speakerOf } from "../transcript.js";

const USER_COMMANDS = new Map<string, string>([
  ["/stop", SIGNALS.goal_met],
  ["/transfer", SIGNALS.transferred],
  ["/give-up", SIGNALS.gave_up],
]);

function help(party: Party): string {
  const endings = party === "user" ? ` End with ${[...USER_COMMANDS.keys()].join(", ")}.` : "";
  return `You are the ${party}. Type a message, /tools for the list of tools, or /NAME {"argument": "value"} to call one.${endings}`;
}

// One reader for both seats. Prompts go to standard error, which leaves standard output to the report.
let lines: AsyncIterator<string> | undefined;

async function readLine(prompt: string): Promise<string> {
  lines ??= createInterface({ input: process.stdin, terminal: false })[Symbol.asyncIterator]();
  process.stderr.write(prompt);
  const { value, done } = await lines.next();
  if (done) throw new Interruption("Standard input ended while a person was to reply.");
  return value.trim();
}

const say = (text: string) => process.stderr.write(`${printable(text)}\n`);

async function readReply(party: Party, { tools }: View): Promise<Reply> {
  for (;;) {
    const line = await readLine(`${party}> `);
    const [, name, args] = /^\/(\w+)(?:\s(.*))?$/.exec(line) ?? [];
    if (line === "/tools") {
      for (const tool of tools)
        say(`/${tool.name} ${JSON.stringify(tool.parameters.properties ?? {})}\n  ${tool.description}`);
    } else if (line) {
      const ending = party === "user" ? USER_COMMANDS.get(line) : undefined;
      return ending ?? (name ? { toolCalls: [{ name, arguments: args }] } : line);
    }
  }
}

/** A person at the terminal, in either seat. */
export function humanParticipant(party: Party): Participant {
  const shown = new Map<string, number>();
  return {
    respond(view) {
      const { episodeId, instructions, messages } = view;
      const seen = shown.get(episodeId);
      if (seen === undefined) say(`\n── ${episodeId} ──\n${instructions}\n\n${help(party)}\n`);
      for (const message of messages.slice(seen)) say(`${speakerOf(message)}: ${messageText(message)}`);
      shown.set(episodeId, messages.length + 1);
      return readReply(party, view);
    },
    end: (episodeId) => void shown.delete(episodeId),
  };
}
