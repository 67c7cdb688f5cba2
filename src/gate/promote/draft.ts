import { sameJson } from "../../base/json.js";
import { clip, oneLine } from "../../base/text.js";
import { resultIn } from "../../env/calling.js";
import type { AnsweredCall } from "../../env/message.js";
import { callsIn } from "../../env/replay.js";
import type { Action } from "../../env/task.js";
import { outcomeText, type World } from "../../env/world.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { NO_RESULT } from "../../logs/chat-log.js";
import { currentDataset } from "../../run/dataset.js";
import type { RunFile } from "../../store/run-file.js";

const PERSONAL_DATA =
  "The script and actions are a real customer's words and ids, and may hold personal data. Replace those before you share or commit the file.";

const callText = ({ call }: AnsweredCall): string => `${call.name} ${clip(JSON.stringify(call.arguments), 120)}`;

/** The messages at which a logged agent broke a rule or looped, in order. */
export function faultsInLog({ findings, stop }: EpisodeRecord): number[] {
  const broken = findings.flatMap(({ message, unsure }) => (unsure ? [] : message));
  return [...broken, ...(stop.loop ? [stop.loop.at] : [])].sort((a, b) => a - b);
}

/** The names of those faults. */
export function brokenIn({ findings, stop }: EpisodeRecord): string[] {
  const rules = findings.flatMap(({ rule, unsure }) => (unsure ? [] : rule));
  return [...new Set(rules), ...(stop.loop ? ["loop"] : [])];
}

/** Plays the calls that worked in the log on the domain's seed. Where they go otherwise, the seed lacks something. */
async function missingSetup(world: World, calls: readonly AnsweredCall[]): Promise<string[]> {
  const missing = new Map<string, string>();
  let state = await world.start([]);
  for (const made of calls) {
    const outcome = await world.call(state, "agent", made.call);
    state = outcome.state;
    const isOther =
      outcome.ok &&
      outcome.tool.effect === "read" &&
      !sameJson(resultIn(outcomeText(outcome)), resultIn(made.response.content));
    if ((outcome.ok && !isOther) || missing.has(callText(made))) continue;
    const here = outcome.ok ? "gives another result" : `is refused (${clip(oneLine(outcome.refusal), 120)})`;
    missing.set(
      callText(made),
      `Add set-up so that ${callText(made)} gives the result in message ${made.responseAt}. On the domain's seed it ${here}.`,
    );
  }
  return [...missing.values()];
}

/** What a log can give a task beside its script, and what it cannot. */
export async function draftFrom(
  file: RunFile,
  record: EpisodeRecord,
): Promise<{ actions?: Action[]; todo?: string[] }> {
  const { world } = (await currentDataset(file, {})).dataset;
  const answered = callsIn(record.messages).filter(({ response }) => !response.error);
  const [worked, unclear]: [AnsweredCall[], AnsweredCall[]] = [[], []];
  for (const made of answered) {
    const { call, response } = made;
    const isClear = response.content !== NO_RESULT && world.tool(call.name)?.input.safeParse(call.arguments).success;
    (isClear ? worked : unclear).push(made);
  }
  const actions = worked
    .filter(({ call }) => ["write", "handoff"].includes(world.tool(call.name)?.effect ?? ""))
    .map(({ call }) => ({ tool: call.name, arguments: call.arguments }));
  const setup = await missingSetup(world, worked).finally(() => world.sessions?.close());
  const faults = faultsInLog(record);
  const todo = [
    PERSONAL_DATA,
    ...setup,
    ...unclear.map(
      (made) =>
        `${callText(made)} in message ${made.message} is left out: it has no result, or the domain does not take it.`,
    ),
    `Check the actions. They are what the agent did, which may not be what it should have done${faults.length > 0 ? `, and it went wrong at message ${faults[0]}` : ""}.`,
    "Add outputs for whatever the customer must be told.",
  ];
  return { actions, todo };
}
