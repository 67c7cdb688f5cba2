import type { JsonObject, Message, Participant, PlantedFault, Reply } from "../../src/define.js";

type Move = string | { name: string; arguments: JsonObject };

/** What came back from a move: a tool's result, or the customer's words. */
export interface Answer {
  content: string;
  error: boolean;
}

/** A stretch of conversation from the agent's side, ending in a `T`. It must depend on nothing but its answers. */
export type Dialogue<T = void> = Generator<Move, T, Answer>;

/** Speaks, and gives the customer's reply. */
export function* say(text: string): Dialogue<string> {
  return (yield text).content;
}

/** Calls a tool, and gives its result. */
export function* call(name: string, args: JsonObject = {}): Dialogue<Answer> {
  return yield { name, arguments: args };
}

/** Calls a tool that answers in JSON, and gives the value, or nothing when the call is refused. */
export function* lookUp<T>(name: string, args: JsonObject = {}): Dialogue<T | undefined> {
  const { content, error } = yield* call(name, args);
  return error ? undefined : JSON.parse(content);
}

const GREETING = "Hello, how can I help you today?";
const FAREWELL = "That is all I can do from here. Goodbye.";

/**
 * An agent that keeps nothing between turns: each reply comes from replaying `converse` against the transcript, so
 * episodes resume and fork freely. `converse` gets the customer's opening words. Where the transcript holds a move
 * that it would not have made, it starts afresh from there, with all that the customer has said as the opening.
 *
 * @example
 * const agent = dialogueAgent(function* () {
 *   const email = yield* say("What is your email address?");
 *   const { error } = yield* call("find_user_id_by_email", { email });
 *   yield* say(error ? "I cannot find that account." : "Thank you.");
 * });
 */
export function dialogueAgent(
  converse: (opening: string) => Dialogue,
  { plant }: { plant?: PlantedFault } = {},
): Participant {
  return {
    respond: ({ messages }) => toReply((plant === "loop" && firstCall(messages)) || nextMove(converse, messages)),
  };
}

function nextMove(converse: (opening: string) => Dialogue, messages: readonly Message[]): Move {
  let dialogue: Dialogue | undefined;
  let answer: Answer = { content: "", error: false };
  const customerSaid: string[] = [];
  const advance = (): Move => {
    if (customerSaid.length === 0) return GREETING;
    dialogue ??= converse(customerSaid.join("\n"));
    const step = dialogue.next(answer);
    return step.done ? FAREWELL : step.value;
  };
  for (const message of messages) {
    if (message.role === "tool") {
      answer = message;
    } else if (message.role === "user") {
      answer = { content: message.content ?? "", error: false };
      customerSaid.push(answer.content);
    } else if (JSON.stringify(advance()) !== JSON.stringify(moveIn(message))) {
      dialogue = undefined;
    }
  }
  return advance();
}

function moveIn(message: Message): Move | undefined {
  if (message.role !== "agent") return undefined;
  const made = message.toolCalls?.[0];
  return made ? { name: made.name, arguments: made.arguments } : (message.content ?? undefined);
}

function firstCall(messages: readonly Message[]): Move | undefined {
  return messages.map(moveIn).find((move) => typeof move === "object");
}

function toReply(move: Move): Reply {
  return typeof move === "string" ? move : { toolCalls: [move] };
}
