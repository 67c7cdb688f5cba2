import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { z } from "zod";
import { readLabels } from "../../annotate/labels.js";
import { InputError, messageOf } from "../../base/errors.js";
import { fingerprint, tryParseJson } from "../../base/json.js";
import { localOnly } from "../../http/guard.js";
import { parseWith } from "../../input/parse.js";
import { compareRuns } from "../../report/compare/compare.js";
import { comparedRun } from "../../report/compare/compared-run.js";
import { replayerFor } from "../../report/page/changes.js";
import { episodeView, type NoChanges, type Replayer } from "../../report/page/episode-view.js";
import { runView } from "../../report/page/run-view.js";
import { appPage } from "../../report/page/shell.js";
import { tableOf } from "../../report/table/table.js";
import type { DataOptions } from "../../run/dataset.js";
import { isBeingPlayed } from "../../store/lock.js";
import { type RunFile, withRunFile } from "../../store/run-file.js";
import { sentLabelSchema, storeLabel } from "./labels.js";
import { listerOf } from "./listing.js";
import type { RunFolder } from "./run-folder.js";

function required({ req }: Context, field: string): string {
  const value = req.query(field);
  if (value) return value;
  throw new InputError({ field, problem: "is missing from the address", fix: "Start from the list of runs." });
}

/** Answers 304 when the page has this version already, so that following a run costs next to nothing. */
async function versioned(c: Context, version: string, read: () => unknown): Promise<Response> {
  const tag = `"${fingerprint(version)}"`;
  if (c.req.header("if-none-match") === tag) return c.body(null, 304);
  return c.body(JSON.stringify(await read()), 200, { "content-type": "application/json", etag: tag });
}

/** Keeps the dataset of the run that was opened last, as loading one can take seconds. */
function replayers(options: DataOptions): (file: RunFile) => Promise<Replayer | NoChanges> {
  let last: { header: string; replayer: Replayer } | undefined;
  return async (file) => {
    const header = JSON.stringify(file.header());
    const replayer = last?.header === header ? last.replayer : await replayerFor(file, options);
    if (!("reason" in replayer)) last = { header, replayer };
    return replayer;
  };
}

/** The viewer's page and what it reads. No run file stays open between requests. */
export function viewApp(runFolder: RunFolder, options: DataOptions = {}): Hono {
  const page = appPage({ run: runFolder.only });
  const list = listerOf(runFolder);
  const replayerOf = replayers(options);
  const labelled = new Set<string>();
  const reading = <T>(run: string, read: (file: RunFile) => T | Promise<T>) =>
    withRunFile(runFolder.pathOf(run), "read", (file) => {
      // One view of the file throughout, even if its run is still going.
      file.execute("BEGIN");
      return read(file);
    });

  const app = new Hono();
  app.use(secureHeaders({ strictTransportSecurity: false, contentSecurityPolicy: { frameAncestors: ["'none'"] } }));
  app.use(localOnly);
  app.get("/", (c) => c.html(page));
  app.get("/api/runs", async (c) => {
    const listing = await list();
    return versioned(c, JSON.stringify(listing), () => listing);
  });
  app.get("/api/run", (c) => {
    const run = required(c, "run");
    // Asked first, so that a run which ends meanwhile is not taken for one that stopped short.
    const isLive = isBeingPlayed(runFolder.pathOf(run));
    return reading(run, (file) => versioned(c, file.revision() + isLive, () => ({ ...runView(file, run), isLive })));
  });
  app.get("/api/episode", (c) => {
    const [run, episode] = [required(c, "run"), required(c, "episode")];
    const read = async (file: RunFile) => episodeView(file, file.find(episode), await replayerOf(file));
    // Not through `reading`, whose transaction would keep a writer waiting while the dataset loads.
    return versioned(c, runFolder.stampOf(run), () => withRunFile(runFolder.pathOf(run), "read", read));
  });
  app.get("/api/comparison", (c) => {
    const [a, b] = [required(c, "a"), required(c, "b")];
    return reading(a, (fileA) =>
      reading(b, (fileB) => versioned(c, fileA.revision() + fileB.revision(), () => compareRuns(fileA, fileB))),
    );
  });
  app.get("/api/table", (c) => {
    const names = [...new Set([required(c, "run"), ...(c.req.queries("run") ?? [])])];
    const k = parseWith(z.object({ k: z.coerce.number().int().min(1).default(1) }), c.req.query(), {}).k;
    const named = (name: string) =>
      reading(name, (file) => {
        const run = comparedRun(file);
        return { ...run, summary: { ...run.summary, run: name } };
      });
    const version = names.map((name) => runFolder.stampOf(name)).join();
    return versioned(c, version, async () => tableOf(await Promise.all(names.map(named)), k));
  });
  app.get("/api/labels", (c) => {
    const run = required(c, "run");
    return versioned(c, runFolder.stampOf(run), () => reading(run, readLabels));
  });
  app.put("/api/labels", async (c) => {
    const sent = parseWith(sentLabelSchema, tryParseJson(await c.req.text()), {});
    const path = runFolder.pathOf(required(c, "run"));
    const entry = await withRunFile(path, labelled.has(path) ? "label again" : "label", (file) =>
      storeLabel(file, sent, c.req.query("origin")),
    );
    labelled.add(path);
    return c.json(entry);
  });
  app.onError((error, c) => {
    const status = error instanceof HTTPException ? error.status : error instanceof InputError ? 400 : 500;
    return c.text(messageOf(error), status);
  });
  return app;
}
