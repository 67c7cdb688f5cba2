import { once } from "../base/once.js";
import { isUtterance } from "../env/message.js";
import type { Output } from "../env/task.js";
import { isOwn } from "../sim/episode.js";
import type { FullEvidence, GraderCheck, GraderOutcome } from "./evidence.js";
import { mentions } from "./mentions.js";
import { Grounds } from "./telling/grounds.js";
import { type Telling, type TypedOutput, tellingOf } from "./telling/index.js";

const isTyped = (output: Output): output is TypedOutput => output.type !== "substring";

/** τ²-bench credits anything that the agent wrote, even beside a call or before the episode began. */
function substringIn({ prepared: { rules }, messages }: FullEvidence, { value, alternatives }: Output): Telling {
  const find = (commasKept: boolean) =>
    messages.findIndex(
      ({ role, content }) =>
        role === "agent" &&
        [value, ...alternatives].some((wanted) => mentions(content ?? "", "substring", wanted, commasKept)),
    );
  const at = find(rules.keepsExpectedCommas);
  if (at >= 0) return { passed: true, messages: [at] };
  const detail =
    rules.keepsExpectedCommas && find(false) >= 0
      ? "It was said, but τ²-bench's rule cannot find a text that holds a comma (F5). --strict accepts it."
      : "The agent never told the customer this text.";
  return { passed: false, detail };
}

export const outputsCheck: GraderCheck = {
  kind: "output",
  name: "outputs",
  run(evidence) {
    const { prepared, task, episode } = evidence;
    const said = episode.messages.flatMap((message, at) =>
      isOwn(episode, at) && isUtterance(message, "agent") ? { message: at, text: message.content } : [],
    );
    // A figure that the agent acted on is no guess, since the state check holds it to that.
    const actedOn = () =>
      evidence.calls.flatMap(({ call, response }) =>
        !response.error && prepared.dataset.world.tool(call.name)?.effect === "write"
          ? JSON.stringify(call.arguments)
          : [],
      );
    const groundsOf = once(() => new Grounds([prepared.dataset.policy, ...actedOn()], episode.messages));
    return task.outputs.map(
      (output): GraderOutcome => ({
        name: `says ${JSON.stringify(output.value)}`,
        ...(isTyped(output)
          ? tellingOf(output, task.outputs.filter(isTyped), said, groundsOf)
          : substringIn(evidence, output)),
      }),
    );
  },
};
