import { isJsonObject, sameJson } from "../../base/json.js";
import { oncePer } from "../../base/once.js";
import { otherParty, type Party } from "../../env/message.js";
import type { Participant, RequestedCall } from "../../env/participant.js";
import type { Action, Output } from "../../env/task.js";
import { ownerOf, perform } from "../../env/world.js";
import { DONE_TOOL } from "../modes.js";
import type { PreparedTask } from "../prepared-task.js";
import { SIGNALS } from "../signals.js";

interface Move {
  party: Party;
  content?: string;
  toolCalls?: RequestedCall[];
}

/** `introduces` marks a call before which the customer gives their details, whatever its tool declares. */
type Step = Action & { introduces?: boolean };

/** The task's own steps, with the caller's verification put in where the solution leaves it out. */
async function solutionSteps(prepared: PreparedTask): Promise<Step[]> {
  const { dataset, task } = prepared;
  const { world, domain } = dataset;
  const parent = task.parent === undefined ? undefined : dataset.tasks.find(({ id }) => id === task.parent);
  if (parent) return task.actions.slice(parent.actions.length);
  let state = await world.start(task.setup);
  for (const [at, action] of task.actions.entries()) {
    const outcome = await perform(world, state, action);
    state = outcome.state;
    if (!outcome.ok) continue;
    const { tool, input, result } = outcome;
    if (tool.verifies?.(input, result) !== undefined) break;
    const verification = world.inspect(state, `the conduct declarations of ${tool.name}`, (context) => {
      const customer = tool.concerns?.(input, result, context);
      return customer === undefined ? undefined : domain.conduct?.verification?.(customer, context);
    });
    if (!verification) continue;
    const isThisCall = sameJson(verification, action);
    return [
      ...task.actions.slice(0, at),
      { ...verification, introduces: true },
      ...task.actions.slice(isThisCall ? at + 1 : at),
    ];
  }
  return task.actions;
}

export const spoken = ({ type, value }: Output): string =>
  type === "money" && typeof value === "number" ? `$${value.toFixed(2)}` : String(value);

const callOf = (party: Party, action: Action): Move => ({
  party,
  toolCalls: [{ name: action.tool, arguments: action.arguments, ...(action.written && { written: action.written }) }],
});

function movesFor(prepared: PreparedTask, action: Step): Move[] {
  const tool = prepared.dataset.world.tool(action.tool);
  const deed = action.tool.replaceAll("_", " ");
  const values = Object.values(action.arguments).map((value) =>
    typeof value === "string" ? value : JSON.stringify(value),
  );
  const exchange = (asked: string, answered: string): Move[] => [
    { party: "agent", content: asked },
    { party: "user", content: answered },
  ];
  if (tool && ownerOf(tool) === "user") {
    const request = `Please ${[deed, ...values].join(" ")} now.`;
    return exchange(request, `I did that: ${deed}.`).toSpliced(1, 0, callOf("user", action));
  }
  return [
    ...(action.introduces || tool?.verifies
      ? exchange("Who am I speaking with?", `My details are: ${values.join(", ")}.`)
      : []),
    // The proposal names no values, so that only the closing line can satisfy a required output.
    ...(tool?.needsConfirmation
      ? exchange(`I am ready to ${deed}. Do you confirm? (yes/no)`, "Yes, please go ahead.")
      : []),
    callOf("agent", action),
  ];
}

const scriptOf = oncePer(async (prepared: PreparedTask): Promise<Move[]> => {
  const steps = await solutionSteps(prepared);
  const closing = ["That is everything.", ...prepared.task.outputs.map(spoken)].join("\n");
  if (!prepared.mode.hasCustomer) {
    const moves = steps.map((action, at) => ({ ...callOf("agent", action), content: at === 0 ? closing : undefined }));
    return [...moves, { party: "agent", toolCalls: [{ name: DONE_TOOL.name }] }];
  }
  const handsOff = steps.some(({ tool }) => prepared.dataset.world.tool(tool)?.effect === "handoff");
  return [
    { party: "user", content: "Hello, I need some help." },
    ...steps.flatMap((action) => movesFor(prepared, action)),
    { party: "agent", content: closing },
    { party: "user", content: handsOff ? SIGNALS.transferred : SIGNALS.goal_met },
  ];
});

/** Plays the answer key from one seat. It checks the task, and is no contestant. */
export function oracle(prepared: PreparedTask, party: Party): Participant {
  const taskId = prepared.task.id;
  return {
    async respond({ messages }) {
      const script = await scriptOf(prepared);
      const moves = script.filter((move) => move.party === party);
      const made = messages.filter(
        (message) => message.role === party && isJsonObject(message.memo) && message.memo.oracle === taskId,
      );
      // A task's history can end on the customer's words, and the script opens with them.
      const outOfTurn =
        made.length === 0 && script[0]?.party === otherParty(party) && messages.at(-1)?.content !== script[0].content;
      if (outOfTurn) return "Go on.";
      const { party: _, ...move } = moves[made.length] ?? { party, content: SIGNALS.goal_met };
      return { ...move, memo: { oracle: taskId } };
    },
  };
}
