import { basename } from "node:path";
import type { RunFile } from "../../store/run-file.js";
import { addressOf } from "../page/address.js";
import { replayerFor } from "../page/changes.js";
import { episodeView } from "../page/episode-view.js";
import { runView } from "../page/run-view.js";
import { appPage, dataBlock } from "../page/shell.js";
import type { ExportOptions } from "./options.js";

/** The viewer with one run inside it. Each episode is a block of its own, which the page parses when it is opened. */
export async function* htmlExport(file: RunFile, options: ExportOptions): AsyncIterable<string> {
  const run = basename(file.path);
  const replayer = await replayerFor(file, options);
  if ("reason" in replayer)
    options.warn(
      ["The report will not show what each call changed.", replayer.reason, replayer.cause].join(" ").trim(),
    );
  yield appPage({ run, inlined: true });
  yield dataBlock(addressOf("run", { run }), runView(file, run));
  for (const record of file.records()) {
    const { changes, ...view } = await episodeView(file, record, replayer);
    const withoutPaths = "reason" in changes ? { reason: changes.reason } : changes;
    yield dataBlock(addressOf("episode", { run, episode: record.id }), { ...view, changes: withoutPaths });
  }
}
