import { READ_TOOL, SEARCH_TOOL } from "../env/documents.js";
import type { FullEvidence } from "./evidence.js";
import type { Failure, Retrieval } from "./verdict.js";

function retrievalOf(id: string, { prepared, calls }: FullEvidence): Retrieval {
  if (prepared.given) return "given";
  const shownBy = (tool: string) =>
    calls.some(({ call, response }) => call.name === tool && `\n${response.content}`.includes(`\n${id}: `));
  return shownBy(READ_TOOL) ? "read" : shownBy(SEARCH_TOOL) ? "listed" : "unseen";
}

/** What helps a reader to judge a failure: why the key is right, and whether the agent found what it needed. */
export function backgroundOf(evidence: FullEvidence): Pick<Failure, "explanation" | "documents"> {
  const { explanation, documents } = evidence.task;
  return {
    ...(explanation && { explanation }),
    ...(documents?.length && { documents: Object.fromEntries(documents.map((id) => [id, retrievalOf(id, evidence)])) }),
  };
}
