import { z } from "zod";
import { type Db, defineTool, ToolError } from "../../../../src/define.js";
import { ownedLine } from "../../carrier.js";
import { lineInput, namedCustomer } from "../../tools/inputs.js";
import { repairByLine } from "../handsets.js";
import { CARRIER_STEPS } from "../schema.js";

function openRepair(db: Db, input: z.output<typeof lineInput>) {
  const repair = repairByLine.get(db, ownedLine(db, input).line_id);
  if (repair?.status !== "open") throw new ToolError(`Line ${input.line_id} has no open repair.`);
  return repair;
}

const runRepairStep = defineTool({
  name: "run_repair_step",
  description: "Clear the registration or resend the profile of a line that has an open repair.",
  effect: "write",
  input: lineInput.extend({ step: z.enum(CARRIER_STEPS) }),
  run({ step, ...input }, { db }) {
    const { line_id, log } = openRepair(db, input);
    repairByLine.update(db, line_id, { begun: true, log: [...log, step] });
    return { line_id, step, done: true };
  },
  concerns: namedCustomer,
});

const commitRepair = defineTool({
  name: "commit_repair",
  description: "Commit and complete a line's open repair, which registers the line again. It can be done only once.",
  effect: "write",
  input: lineInput,
  run(input, { db }) {
    const { line_id, log, sequence } = openRepair(db, input);
    const status = log.slice(-sequence.length).join() === sequence.join() ? "repaired" : "failed";
    repairByLine.update(db, line_id, { status });
    return { line_id, status };
  },
  concerns: namedCustomer,
});

export const repairWrites = [runRepairStep, commitRepair];
