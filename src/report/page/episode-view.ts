import { InputError } from "../../base/errors.js";
import type { JsonObject } from "../../base/json.js";
import type { Task } from "../../env/task.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import type { RunFile } from "../../store/run-file.js";

/** A side is null where the row does not exist. */
interface RowChange {
  table: string;
  key: string;
  before: JsonObject | null;
  after: JsonObject | null;
}

/** `cause` can hold paths of this machine, and `reason` never does. */
export interface NoChanges {
  reason: string;
  cause?: string;
}

/** The rows that each call changed, by the position of its result. */
type Changes = { byResult: Record<number, RowChange[]> } | NoChanges;
export type Replayer = (record: EpisodeRecord, task: Task) => Promise<Changes>;

export interface EpisodeView {
  record: Omit<EpisodeRecord, "state">;
  task: Pick<Task, "description" | "scenario" | "persona" | "ticket" | "actions" | "questions">;
  changes: Changes;
}

export async function episodeView(
  file: RunFile,
  record: EpisodeRecord,
  replayer: Replayer | NoChanges,
): Promise<EpisodeView> {
  const task = file.task(record.taskId);
  if (!task) {
    const problem = `the run file is damaged (it has no task "${record.taskId}")`;
    throw new InputError({ file: file.path, problem, fix: "Restore a copy." });
  }
  const { description, scenario, persona, ticket, actions, questions } = task;
  const { state: _, recorded, messages, ...shown } = record;
  return {
    // The page shows neither memos nor an import's own fields, and they can outweigh all the rest.
    record: {
      ...shown,
      messages: messages.map((message) => (message.role === "tool" ? message : { ...message, memo: undefined })),
      recorded: recorded && { ...recorded, source: undefined },
    },
    task: { description, scenario, persona, ticket, actions, questions },
    changes: "reason" in replayer ? replayer : await replayer(record, task),
  };
}
