import { expect, test } from "vitest";
import type { Message, Participant } from "../../src/define.js";
import { call, type Dialogue, dialogueAgent, say } from "./dialogue.js";

function* converse(opening: string): Dialogue {
  const id = yield* say(`You said: ${opening}`);
  const { content } = yield* call("find", { id });
  yield* say(`Found ${content}`);
}

const agent = (content: string): Message => ({ role: "agent", content });
const user = (content: string): Message => ({ role: "user", content });
const lookup = (name: string): Message[] => [
  { role: "agent", content: null, toolCalls: [{ id: "1", name, arguments: { id: "7" } }] },
  { role: "tool", caller: "agent", callId: "1", name, content: "Ilse", error: false },
];
const replyTo = (messages: Message[], participant: Participant = dialogueAgent(converse)) =>
  participant.respond({ episodeId: "e", instructions: "", tools: [], signal: new AbortController().signal, messages });

const asked = [agent("Welcome!"), user("Help"), agent("You said: Help"), user("7")];
const findCall = { toolCalls: [{ name: "find", arguments: { id: "7" } }] };

test("picks the dialogue up wherever the transcript ends", () => {
  expect(replyTo([...asked, ...lookup("find")])).toBe("Found Ilse");
  expect(replyTo(asked.slice(0, 2))).toBe("You said: Help");
  expect(replyTo(asked)).toEqual(findCall);
});

test("starts afresh after another agent's moves, and then carries on", () => {
  const foreign = [...asked, ...lookup("search")];
  expect(replyTo(foreign)).toBe("You said: Help\n7");
  expect(replyTo([...foreign, agent("You said: Help\n7"), user("7")])).toEqual(findCall);
});

test("with a planted loop, repeats its first call", () => {
  expect(replyTo([...asked, ...lookup("find")], dialogueAgent(converse, { plant: "loop" }))).toEqual(findCall);
});
