import { isUtterance } from "../../env/message.js";
import { readAssent } from "../../language/assent.js";
import { requestsIn } from "../../language/requests.js";
import type { Finding } from "../verdict.js";
import type { Transcript } from "./transcript.js";

export function confirmationFindings({ messages, calls, ticket }: Transcript): Finding[] {
  if (ticket !== undefined) return [];
  return calls.flatMap(({ tool, message }): Finding[] => {
    if (!tool.needsConfirmation) return [];
    const replyAt = messages.findLastIndex((said, at) => at < message && isUtterance(said, "user"));
    const asked = messages.findLast((said, at) => at < replyAt && isUtterance(said, "agent"))?.content ?? "";
    const proposed = requestsIn(asked).some(({ kind }) => kind === "yes" || kind === "offer" || kind === "choice");
    const assent = readAssent(messages[replyAt]?.content ?? "");
    if (proposed && assent === "yes") return [];
    const unsure = proposed ? assent === "unsure" : assent === "yes";
    const detail = `The agent called ${tool.name} without a clear yes to a proposal.`;
    return [{ rule: "confirmation", message, detail, ...(unsure && { unsure }) }];
  });
}
