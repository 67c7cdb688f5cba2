import { z } from "zod";
import { type Domain, defineTool, type Tool, ToolError } from "../../../../src/define.js";
import { lineByPhone } from "../../carrier.js";
import { followRequest as followOnOnePhone } from "../../customer/follow-request.js";
import { withSynonyms } from "../../customer/synonyms.js";
import { phoneActions } from "../../tools/phone-actions.js";
import { phoneChecks } from "../../tools/phone-checks.js";
import { statusBar } from "../../tools/screens.js";
import { lineInHand, repairByLine, repairInHand, takeInHand } from "../handsets.js";
import type { RepairStep } from "../schema.js";

export const fetchHandset = defineTool({
  name: "fetch_handset",
  description: "Take another of your household's handsets in hand. Your other tools then act on that one.",
  owner: "user",
  effect: "write",
  input: z.strictObject({ number: z.string().describe("Written with hyphens, such as 555-201-0147.") }),
  run({ number }, { db }) {
    const line = lineByPhone.get(db, number);
    if (!line || line.customer_id !== lineInHand(db)?.customer_id)
      throw new ToolError(`Nobody in your household has the number ${number}.`);
    takeInHand(db, number);
    return `You now hold the phone with the number ${number}.`;
  },
});

const LOGGED: Record<string, RepairStep> = { reboot_device: "phone_restarted", reseat_sim_card: "sim_reseated" };

/** While a repair is open, the network sees these steps. It does not see a restart that was fumbled. */
function seenByNetwork(tool: Tool): Tool {
  const step = LOGGED[tool.name];
  if (!step) return tool;
  return {
    ...tool,
    run(input, context) {
      const { db } = context;
      const repair = repairInHand(db);
      if (repair?.status !== "open") return tool.run(input, context);
      if (repair.fumbles && step === "phone_restarted") {
        repairByLine.update(db, repair.line_id, { fumbles: false });
        return `You pressed the power button. The screen went dark, and the phone is back on.\n${statusBar(db)}`;
      }
      repairByLine.update(db, repair.line_id, { log: [...repair.log, step] });
      return tool.run(input, context);
    },
  };
}

export const phoneTools = [...[...phoneChecks, ...phoneActions].map(withSynonyms).map(seenByNetwork), fetchHandset];

const ASKS_TO_FETCH = /\b(?:fetch|pick up|grab|go back to)\b[^.?!\n]*?(\d{3}-\d{3}-\d{4})/i;

/** The scripted customer changes phones when asked for one by its number, and then does as with any phone. */
export const followRequest: NonNullable<Domain["followRequest"]> = (request, made, steps = []) => {
  const number = ASKS_TO_FETCH.exec(request)?.[1];
  if (number && made.length === 0) return { tool: fetchHandset.name, arguments: { number } };
  const others = steps.filter(({ tool }) => tool !== fetchHandset.name);
  return followOnOnePhone(request, made.slice(number ? 1 : 0), others);
};
