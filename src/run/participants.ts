import { InputError } from "../base/errors.js";
import { suggest } from "../base/suggest.js";
import { plural, someOf } from "../base/text.js";
import type { Dataset } from "../env/dataset.js";
import type { Party } from "../env/message.js";
import type { Participant } from "../env/participant.js";
import type { Task } from "../env/task.js";
import { ADDRESS_FORMS, kindOfAgent } from "../settings/agent-address.js";
import { IN_CODE, type Settings } from "../settings/schema.js";
import { MODES } from "../sim/modes.js";
import { guarded } from "../sim/participants/guard.js";
import { humanParticipant } from "../sim/participants/human.js";
import { briefUser, idleAgent } from "../sim/participants/idle.js";
import { modelParticipant } from "../sim/participants/model.js";
import { scriptedOpening } from "../sim/participants/opening.js";
import { oracle } from "../sim/participants/oracle.js";
import { modelReader } from "../sim/participants/script/model-reader.js";
import { scriptUser } from "../sim/participants/script/script.js";
import { transferAgent } from "../sim/participants/transfer.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import type { Models } from "./models.js";

/** Who takes a seat for a task. */
export type Seat = (prepared: PreparedTask) => Participant | undefined;

export interface SeatContext {
  party: Party;
  settings: Settings;
  /** Holds only the tasks to be played. */
  dataset: Dataset;
  models: Models;
  given: string | Participant | undefined;
  warn(message: string): void;
}

const always =
  (participant: Participant | undefined): Seat =>
  () =>
    participant;

function requireOfTasks({ dataset }: SeatContext, part: string, has: (task: Task) => unknown, fix: string): void {
  const lacking = dataset.tasks.filter((task) => !task.singleReply && !has(task)).map(({ id }) => id);
  if (lacking.length === 0) return;
  throw new InputError({
    problem: `there is no ${part} for ${plural(lacking.length, "task")} (${someOf(lacking, 3)})`,
    fix,
  });
}

function scriptSeat(context: SeatContext): Seat {
  const fix = "Let a model play the customer with --user-llm MODEL, or use --agent oracle, which needs no script.";
  requireOfTasks(context, "script", ({ script }) => script, fix);
  const { dataset, models } = context;
  const read = models.reader && modelReader(models.reader);
  return ({ task }) => (task.script ? scriptUser(task.script, dataset.domain, read) : briefUser);
}

function modelSeat(context: SeatContext): Seat {
  const { party, models, settings } = context;
  const model = models[party];
  if (!model)
    throw new InputError({
      problem: `the ${party} is to be a model, but none is named`,
      fix: `Add --${party}-llm MODEL.`,
    });
  const participant = modelParticipant(model, party);
  if (party === "agent") return always(participant);
  requireOfTasks(context, "scenario", ({ scenario }) => scenario, "Write one for each, or use --user script.");
  const { openingLines } = settings;
  const customer = (prepared: PreparedTask) => (settings.userGuard ? guarded(participant, prepared) : participant);
  if (!openingLines) return customer;
  const script = scriptSeat(context);
  return (prepared) => scriptedOpening(script(prepared) ?? participant, openingLines, customer(prepared));
}

function referenceSeat({ dataset: { domain }, settings }: SeatContext): Seat {
  if (domain.referenceAgent) return always(domain.referenceAgent({ plant: settings.plant }));
  throw new InputError({
    problem: `${domain.name} has no reference agent`,
    fix: "Name a model with --agent-llm MODEL or your own agent with --agent, or check the tasks with --agent oracle.",
  });
}

function transferSeat({ dataset: { name, world } }: SeatContext): Seat {
  const agent = transferAgent(world);
  if (agent) return always(agent);
  throw new InputError({
    problem: `${name} has no tool that hands the customer over`,
    fix: 'Give that tool the effect "handoff", or use --agent idle.',
  });
}

function emptyUserSeat(context: SeatContext): Seat {
  const { hasCustomer } = MODES[context.settings.mode];
  if (!hasCustomer) {
    requireOfTasks(
      context,
      "ticket",
      ({ ticket }) => ticket,
      "Solo mode needs one in each task. Choose other tasks, or another mode.",
    );
  } else if (!context.dataset.tasks.every(({ singleReply }) => singleReply)) {
    throw new InputError({
      problem: "an agent model is named, but nobody plays the customer",
      fix: "Add --user-llm MODEL for a simulated customer, or --user script for the tasks' scripts.",
    });
  }
  // A fixed conversation needs a customer only where it branches.
  return hasCustomer ? scriptSeat(context) : always(briefUser);
}

function passedObject({ party, given }: SeatContext): Participant {
  if (typeof given === "object" && typeof given?.respond === "function") return given;
  throw new InputError({
    problem: `the ${party} must be an object with a respond(view) method, passed by a program`,
    fix: `Pass it as \`${party}\` to run() or resume(). To fork, name another with --${party} or --${party}-llm.`,
  });
}

async function ownAgentSeat(context: SeatContext): Promise<Seat> {
  const { settings, given, warn } = context;
  const own = settings.agent === IN_CODE ? passedObject(context) : (given ?? settings.agent);
  const { ownAgent } = await import("./own-agent.js");
  return always(await ownAgent(own, settings, warn));
}

type SeatTable = Record<string, (context: SeatContext) => Seat>;

const EITHER_SEAT: SeatTable = {
  llm: modelSeat,
  oracle:
    ({ party }) =>
    (prepared) =>
      oracle(prepared, party),
  human: ({ party }) => always(humanParticipant(party)),
};

const SEATS: Record<Party, SeatTable> = {
  agent: { ...EITHER_SEAT, reference: referenceSeat, idle: () => always(idleAgent), transfer: transferSeat },
  user: {
    ...EITHER_SEAT,
    script: scriptSeat,
    brief: () => always(briefUser),
    none: emptyUserSeat,
    [IN_CODE]: (context) => always(passedObject(context)),
  },
};

export async function seatFor(context: SeatContext): Promise<Seat> {
  const { party, settings } = context;
  const name = settings[party];
  if (party === "agent" && kindOfAgent(name)) return ownAgentSeat(context);
  const fill = Object.hasOwn(SEATS[party], name) ? SEATS[party][name] : undefined;
  if (fill) return fill(context);
  const known = Object.keys(SEATS[party]).filter((other) => other !== IN_CODE);
  const fix = party === "agent" ? `${suggest(name, known)} ${ADDRESS_FORMS}` : suggest(name, known);
  throw new InputError({ field: party, problem: `unknown ${party} "${name}"`, fix });
}
