import { filterInTurn } from "../base/awaitable.js";
import { sameJson } from "../base/json.js";
import type { Action, Task } from "../env/task.js";
import type { State } from "../env/world.js";
import { isOwn } from "../sim/episode.js";
import { missedCall } from "./calls.js";
import type { Cause, FullEvidence, GraderCheck, GraderOutcome } from "./evidence.js";
import { writesIn } from "./state/blame.js";
import { checkTitle, describeCall } from "./wording.js";

/** The solution's writes that nobody made, with these arguments or any. */
function leftOut(evidence: FullEvidence): Action[] {
  const { task, prepared, calls } = evidence;
  const made = writesIn(calls).map(({ action }) => action);
  const writes = task.actions.filter(({ tool }) => prepared.dataset.world.tool(tool)?.effect === "write");
  return writes.filter((action) => !made.some((other) => sameJson(other, action)));
}

async function outcomeOf(evidence: FullEvidence, assertion: Task["assertions"][number]): Promise<GraderOutcome> {
  const { prepared, episode, calls, state } = evidence;
  const name = `${assertion.expected ? "" : "not "}${describeCall(assertion.name, assertion.arguments)}`;
  const holdsIn = async (at: State) =>
    (await prepared.dataset.world.holds(at, assertion.name, assertion.arguments)) === assertion.expected;
  const passed = await holdsIn(state);
  const writes = writesIn(calls).filter(({ message }) => isOwn(episode, message));
  const score = async () => {
    const required = Number(!(await holdsIn(writes[0]?.before ?? state)));
    return { required, achieved: required * Number(passed), damage: Number(!required && !passed) };
  };
  if (passed) return { name, passed, score };
  const title = checkTitle({ kind: "assertion", name, passed });
  const breaking = (await filterInTurn(writes, ({ before }) => holdsIn(before))).at(-1);
  if (breaking) {
    const { action, message } = breaking;
    const cause: Cause = {
      kind: "extra_write",
      message,
      detail: `After ${describeCall(action.tool, action.arguments)}, ${title}.`,
    };
    return {
      name,
      passed,
      score,
      causes: [cause],
      messages: [message],
      detail: `It was met until ${action.tool} was called.`,
    };
  }
  const causes = leftOut(evidence).map((action) => missedCall(evidence, action, "missed_write"));
  return {
    name,
    passed,
    score,
    causes,
    detail: ["It is not met in the final state.", causes[0]?.detail].join(" ").trim(),
  };
}

export const assertionsCheck: GraderCheck = {
  kind: "assertion",
  name: "assertions",
  run: (evidence) => Promise.all(evidence.task.assertions.map((assertion) => outcomeOf(evidence, assertion))),
};
