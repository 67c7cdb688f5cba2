import { z } from "zod";
import { type Check, hasCode } from "../env/check.js";
import { DomainBug } from "../env/world.js";
import { parseWith } from "../input/parse.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import type { GraderCheck } from "./evidence.js";

const outcomeSchema = z.union([
  z.boolean().transform((passed) => ({ passed })),
  z.object({ passed: z.boolean().nullable(), detail: z.string().optional(), messages: z.array(z.int()).optional() }),
]);

function guarded(check: Check): GraderCheck["run"] {
  return async ({ task, messages, calls, inspect }) => {
    try {
      const outcomes = [await check.run({ task, messages, calls, inspect })].flat();
      return outcomes.map((outcome) => parseWith(outcomeSchema, outcome, { field: "its result" }));
    } catch (error) {
      throw new DomainBug(`the check "${check.name}"`, error);
    }
  };
}

function asEarlier(name: string): GraderCheck["run"] {
  return ({ judging: { kept } }) =>
    kept?.filter((result) => result.kind === "custom" && result.name === name) ?? {
      passed: null,
      detail: "Its code is not at hand.",
    };
}

/** The user's own checks for a task: its domain's, and those that it names or holds. */
export function customChecks({ dataset, task }: PreparedTask): GraderCheck[] {
  const ofDomain = dataset.domain.checks ?? [];
  const own = (task.checks ?? []).map((check) =>
    hasCode(check) ? check : (ofDomain.find(({ name }) => name === check.name) ?? check),
  );
  return [...new Set([...ofDomain.filter(({ onlyWhereNamed }) => !onlyWhereNamed), ...own])].map((check) => ({
    kind: "custom",
    name: check.name,
    run: hasCode(check) ? guarded(check) : asEarlier(check.name),
  }));
}
