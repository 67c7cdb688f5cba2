import { isUtterance } from "../../env/message.js";
import { lastPossessor } from "../../language/possessor.js";
import { plain } from "../../language/sentences.js";
import { valuesIn, whereSaid } from "../../language/values.js";
import { type AgentCall, blamingDomain, type Transcript } from "./transcript.js";

/** The caller is this customer from this message on. */
export interface Verification {
  customer: string;
  message: number;
}

interface Statement {
  text: string;
  message: number;
}

/** What the customer said. A ticket comes before every message. */
function statementsIn({ messages, ticket }: Transcript): Statement[] {
  const said = messages.flatMap((spoken, message) =>
    isUtterance(spoken, "user") ? [{ text: plain(spoken.content), message }] : [],
  );
  return ticket === undefined ? said : [{ text: plain(ticket), message: -1 }, ...said];
}

/** Whether the detail at this offset is another person's. A bare detail belongs to whoever was last spoken of. */
function isSomeoneElses(statements: readonly Statement[], statement: Statement, offset: number): boolean {
  // A ticket speaks of the caller in the third person.
  if (statement.message < 0) return false;
  const earlier = statements[statements.indexOf(statement) - 1]?.text ?? "";
  return (lastPossessor(statement.text.slice(0, offset)) ?? lastPossessor(earlier)) === "someone else";
}

/** Whether the customer gave every argument of a call as a detail of their own. */
function suppliedByCaller(statements: readonly Statement[], { arguments: given, message }: AgentCall): boolean {
  const before = statements.filter((statement) => statement.message < message);
  return valuesIn(given).every((value) =>
    before.some((statement) => {
      const offset = whereSaid(value, statement.text);
      return offset >= 0 && !isSomeoneElses(before, statement, offset);
    }),
  );
}

function verifiedByWords(transcript: Transcript, statements: readonly Statement[]): Verification[] {
  const { world, calls, messages, ticket } = transcript;
  const { conduct } = world.domain;
  if (!conduct?.identifies || !calls[0]) return [];
  return world.inspect(calls[0].before, "conduct.identifies", (context) =>
    statements.flatMap((statement) => {
      const { text, message } = statement;
      const customer = conduct.identifies?.(messages[message]?.content ?? ticket ?? "", context);
      if (customer === undefined) return [];
      const offset = whereSaid(customer, text);
      return isSomeoneElses(statements, statement, offset < 0 ? text.length : offset) ? [] : [{ customer, message }];
    }),
  );
}

/** Every point at which the caller proved who they are, in order. */
export function verificationsIn(transcript: Transcript): Verification[] {
  const statements = statementsIn(transcript);
  const byCalls = transcript.calls.flatMap((call) => {
    const { tool, input, result, message } = call;
    const customer = blamingDomain(`verifies of ${tool.name}`, () => tool.verifies?.(input, result));
    return customer !== undefined && suppliedByCaller(statements, call) ? [{ customer, message }] : [];
  });
  return [...verifiedByWords(transcript, statements), ...byCalls].sort((a, b) => a.message - b.message);
}
