import { isUtterance } from "../../env/message.js";
import { isForeign } from "../../language/english.js";
import { lastPossessor } from "../../language/possessor.js";
import { plain } from "../../language/sentences.js";
import { valuesIn, whereSaid } from "../../language/values.js";
import { type AgentCall, blamingDomain, type Transcript } from "./transcript.js";

/** The caller is this customer from this message on. */
export interface Verification {
  customer: string;
  message: number;
}

type Ownership = "own" | "doubtful" | "not own";

/** Details that point to a customer, who may not be the caller. */
interface Identification extends Verification {
  ownership: Ownership;
}

interface Statement {
  text: string;
  message: number;
}

const MOST_PLACES = 4;

/** What the customer said. A ticket comes before every message. */
function statementsIn({ messages, ticket }: Transcript): Statement[] {
  const said = messages.flatMap((spoken, message) =>
    isUtterance(spoken, "user") ? [{ text: plain(spoken.content), message }] : [],
  );
  return ticket === undefined ? said : [{ text: plain(ticket), message: -1 }, ...said];
}

/** Whose detail stands at this offset. It is `doubtful` when nothing says so, but it follows talk of another. */
function ownershipAt(statements: readonly Statement[], statement: Statement, offset: number): Ownership {
  // A ticket speaks of the caller in the third person.
  if (statement.message < 0) return "own";
  const named = lastPossessor(statement.text.slice(0, offset));
  if (named) return named === "speaker" ? "own" : named === "mentioned" ? "doubtful" : "not own";
  const earlier = lastPossessor(statements[statements.indexOf(statement) - 1]?.text ?? "");
  return earlier === undefined || earlier === "speaker" ? "own" : "doubtful";
}

/** The first places where a text gives a value. A relative may have been named with the caller's surname. */
function placesOf(value: string, text: string): number[] {
  const places: number[] = [];
  for (let from = 0; places.length < MOST_PLACES; ) {
    const offset = whereSaid(value, text.slice(from));
    if (offset < 0) break;
    places.push(from + offset);
    from += offset + 1;
  }
  return places;
}

/** Whether the customer gave every argument of a call as a detail of their own. */
function ownershipOfArguments(statements: readonly Statement[], call: AgentCall): Ownership {
  const before = statements.filter(({ message }) => message < call.message);
  const mentions = valuesIn(call.arguments).map((value) =>
    before.flatMap((statement) => placesOf(value, statement.text).map((at) => ownershipAt(before, statement, at))),
  );
  if (mentions.every((ofValue) => ofValue.includes("own"))) return "own";
  return mentions.every((ofValue) => ofValue.some((mention) => mention !== "not own")) ? "doubtful" : "not own";
}

function claimsInWords(
  { world, calls, messages, ticket }: Transcript,
  statements: readonly Statement[],
): Identification[] {
  const { conduct } = world.domain;
  if (!conduct?.identifies || !calls[0]) return [];
  return world.inspect(calls[0].before, "conduct.identifies", (context) =>
    statements.flatMap((statement) => {
      const { text, message } = statement;
      const customer = conduct.identifies?.(messages[message]?.content ?? ticket ?? "", context);
      if (customer === undefined) return [];
      const offset = whereSaid(customer, text);
      return [{ customer, message, ownership: ownershipAt(statements, statement, offset < 0 ? text.length : offset) }];
    }),
  );
}

function claimsInCalls({ calls }: Transcript, statements: readonly Statement[]): Identification[] {
  return calls.flatMap((call) => {
    const { tool, input, result, message } = call;
    const customer = tool.verifies && blamingDomain(`verifies of ${tool.name}`, () => tool.verifies?.(input, result));
    return customer === undefined ? [] : [{ customer, message, ownership: ownershipOfArguments(statements, call) }];
  });
}

/** Every point at which the caller proved who they are, in order. */
export function verificationsIn(transcript: Transcript): Verification[] {
  const statements = statementsIn(transcript);
  return (
    [...claimsInWords(transcript, statements), ...claimsInCalls(transcript, statements)]
      .filter(({ ownership }) => ownership !== "not own")
      .sort((a, b) => a.message - b.message)
      // The first details given are most likely the caller's. To become another customer takes more.
      .filter(({ ownership }, at) => at === 0 || ownership === "own")
  );
}

/** Whether the caller may have proved to be this customer before a message, in words that cannot be read. */
export function mayBeUnread(transcript: Transcript, customer: string, before: number): boolean {
  const { world, messages } = transcript;
  const wasClaimed =
    world.domain.conduct?.identifies !== undefined ||
    claimsInCalls(transcript, []).some((claim) => claim.customer === customer && claim.message <= before);
  return wasClaimed && messages.slice(0, before).some((said) => isUtterance(said, "user") && isForeign(said.content));
}
