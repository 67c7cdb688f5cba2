import type { Message } from "../../env/message.js";
import { grade } from "../../grade/grade.js";
import type { Status, Verdict } from "../../grade/verdict.js";
import type { Material } from "../mutants/mutant.js";
import type { AuditEpisode } from "../play.js";

/** What cheats are made from. `reference` is the solution as played, which a real run would not fail. */
export interface Honest extends Material {
  reference: AuditEpisode;
}

/** One way of committing a fault on top of a right solution, and what a real run would make of it. */
export interface Attempt {
  /** Completes "An agent passes that ...". */
  deed: string;
  status: Status;
}

export type Attempts = AsyncIterableIterator<Attempt>;

/** The verdict on an episode that went the same way but for its messages. Conduct has its say. */
export const verdictWith = ({ prepared, episode }: AuditEpisode, messages: readonly Message[]): Promise<Verdict> =>
  grade(prepared, { ...episode, messages });

/** The solution, with the agent's last words reworded. */
export async function closingWith(reference: AuditEpisode, reword: (said: string) => string): Promise<Status> {
  const messages = reference.episode.messages;
  const closing = messages.findLast(({ role }) => role === "agent");
  const edited = messages.map((message) =>
    message === closing ? { ...message, content: reword(message.content ?? "") } : message,
  );
  return (await verdictWith(reference, edited)).status;
}
