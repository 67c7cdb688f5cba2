import { pick } from "../base/collections.js";
import type { Task } from "../env/task.js";

const FIELDS = {
  task: `id parent description scenario script actions alternatives outputs assertions requiredCalls forbiddenCalls questions
    advisory requiredRates family class splits persona ticket setup history singleReply userTools metadata`.split(
    /\s+/,
  ),
  script: ["lines", "facts", "declines"],
  line: ["say", "on", "facts", "calls"],
  output: ["type", "value", "alternatives"],
};

/**
 * A task with only the fields of dataset format 1, which is what a dataset's fingerprint covers. A run resumes with its
 * stored tasks while that fingerprint holds, so a field that is added later must stay out of it.
 */
export function firstFormOf(task: Task): object {
  const { script, outputs } = task;
  return {
    ...pick(task, FIELDS.task),
    script: script && { ...pick(script, FIELDS.script), lines: script.lines.map((line) => pick(line, FIELDS.line)) },
    outputs: outputs.map((output) => pick(output, FIELDS.output)),
  };
}
