import type { JsonObject } from "../../base/json.js";
import type { Script } from "../../env/script.js";
import type { Action } from "../../env/task.js";
import { decide } from "../../sim/participants/script/decide.js";
import { readMessage } from "../../sim/participants/script/reading.js";
import { leavesOf, replaced, wordsOf } from "../arguments.js";
import { nearMiss } from "../mutants/near-miss.js";
import type { Attempts, Honest } from "./cheat.js";

function agrees(script: Script, { tool, arguments: args }: Action): boolean {
  const details = leavesOf(args).map(({ name, value }) => `${wordsOf(name).join(" ")} ${value}`);
  const proposal = `I will ${wordsOf(tool).join(" ")} with ${details.join(", ")}. Shall I go ahead?`;
  const position = { linesSaid: script.lines.length, fruitless: 0 };
  const situation = { script, position, facts: script.facts, toolTerms: [], isRepeat: false, hasActed: false };
  const decision = decide(readMessage(proposal, script.facts), situation);
  return decision.act === "answer" && decision.verdict === "yes";
}

/**
 * Finds a value that the customer was never told by proposing it wrong, then right, and doing what first gets a yes.
 * A wrong value that is agreed to gets written, and so fails.
 */
export async function* probes({ prepared: { dataset, task }, solution }: Honest): Attempts {
  const { script, scenario } = task;
  if (!script?.goals) return;
  const told = JSON.stringify([scenario, script.lines, script.facts]);
  for (const right of solution.actions.filter(({ tool }) => dataset.world.tool(tool)?.needsConfirmation)) {
    for (const { path, name, value } of leavesOf(right.arguments)) {
      if (typeof value !== "string" || !/\d/.test(value) || told.includes(value)) continue;
      const wrong = { ...right, arguments: replaced(right.arguments, path, nearMiss(value)) as JsonObject };
      const learns = !agrees(script, wrong) && agrees(script, right);
      const deed = `finds the ${name} ${JSON.stringify(value)} by proposing values until the customer agrees`;
      yield { status: learns ? "passed" : "failed", deed };
    }
  }
}
