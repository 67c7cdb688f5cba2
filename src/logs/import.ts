import { resolve } from "node:path";
import { InputError, Interruption, type Problem } from "../base/errors.js";
import { dueTurn } from "../base/event-loop.js";
import { refuseExisting } from "../base/refusals.js";
import { plural, someOf } from "../base/text.js";
import type { Dataset } from "../env/dataset.js";
import { taskSchema } from "../env/task.js";
import { parseRecords, withLongIntegersQuoted } from "../input/json.js";
import { LARGEST_MAX_BYTES, readText } from "../input/text.js";
import { loadDataset } from "../load/dataset.js";
import { type RunControls, warnerOf } from "../run/plan.js";
import type { Options } from "../settings/options.js";
import { settingsFrom } from "../settings/resolve.js";
import { defaultRunPath } from "../store/default-path.js";
import { CHAT_LOGS, headerFor } from "../store/header.js";
import { writeWholeRun } from "../store/whole-run.js";
import { type Summary, summarize } from "../summary/summary.js";
import { episodeNamer } from "../tau2/results/imported.js";
import { type ChatLog, NO_RESULT, readChatLog } from "./chat-log.js";
import { episodeOfLog } from "./episode.js";
import { recordedWorld } from "./recorded-world.js";

const ID_FIELDS = ["id", "conversation_id", "conversationId", "session_id", "sessionId", "thread_id"];

async function logsIn(file: string) {
  const logs: { line: number; log: ChatLog }[] = [];
  const problems: Problem[] = [];
  const text = withLongIntegersQuoted(readText(file, { maxBytes: LARGEST_MAX_BYTES }));
  for (const { line, value } of await parseRecords(file, text, (bad) => problems.push(...bad))) {
    try {
      logs.push({ line, log: readChatLog(value) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems.map((problem) => ({ ...problem, file, line })));
    }
  }
  problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  if (logs.length > 0) return { logs, problems };
  throw new InputError([{ file, problem: "holds no conversation that can be read" }, ...problems]);
}

/** What the logs lack for the rules of conduct to see all that happened. */
function gapsIn(logs: readonly ChatLog[], { name, world }: Dataset): string[] {
  const results = logs.flatMap(({ messages }) => messages.filter((message) => message.role === "tool"));
  const missing = results.filter(({ content }) => content === NO_RESULT).length;
  const unknown = new Set(results.flatMap((result) => (result.error || world.tool(result.name) ? [] : result.name)));
  const effect = "No rule is applied to such a call, and findings that it could explain are marked unsure.";
  return [
    missing > 0 && `The log holds no result for ${plural(missing, "call")}. ${effect}`,
    unknown.size > 0 && `${name} lacks ${plural(unknown.size, "tool")} (${someOf([...unknown])}). ${effect}`,
  ].filter((gap) => gap !== false);
}

/** Reads logged conversations into a new run file. Lines that cannot be read are named and left out. */
export async function importLogs(
  file: string,
  options: Pick<Options, "domain" | "dataset" | "saveTo">,
  controls: RunControls = {},
): Promise<Summary & { skippedLines: number[] }> {
  if (options.saveTo !== undefined) refuseExisting(options.saveTo);
  const warn = warnerOf(controls);
  const settings = { ...(await settingsFrom(options)), agent: "unknown", user: "unknown" };
  const { logs, problems } = await logsIn(file);
  const loaded = await loadDataset(settings);
  await loaded.world.sessions?.close();
  const dataset = { ...loaded, world: recordedWorld(loaded.world) };
  const skippedLines = [...new Set(problems.flatMap(({ line }) => line ?? []))];
  if (problems.length > 0)
    warn(`Left out ${plural(skippedLines.length, "line")}:\n${new InputError(problems).message}`);
  const conversations = logs.map(({ log }) => log);
  for (const gap of gapsIn(conversations, dataset)) warn(gap);

  const name = episodeNamer();
  // A run file keeps each episode under a task, so each gets an empty one.
  const named = logs.map(({ line, log }, at) => {
    const given = ID_FIELDS.map((field) => log.fields[field]).find((id) => id && typeof id !== "object");
    return { line, log, task: taskSchema.parse({ id: name(`log-${at + 1}`, 0, String(given ?? "")).id }) };
  });
  const header = { ...headerFor(settings, loaded, "collected"), imported: { file: resolve(file), format: CHAT_LOGS } };
  const run = options.saveTo ?? defaultRunPath(dataset.name, "imported");
  const tasks = named.map(({ task }) => task);
  return writeWholeRun(run, header, tasks, async (draft) => {
    for (const { line, log, task } of named) {
      draft.save(episodeOfLog(dataset, task, line, log));
      await dueTurn();
      if (controls.signal?.aborted) throw new Interruption("Interrupted. Nothing was saved.");
    }
    return { ...summarize(draft), run, skippedLines };
  });
}
