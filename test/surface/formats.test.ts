import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { BIN } from "../support/cli.js";
import { jsonLines, releasedFiles } from "./released.js";

const { cwd, path, json, stored, tausim } = releasedFiles();
const FORMATS = { 1: path("runs/labelled.sqlite"), 2: new URL("../fixtures/format-2/run.sqlite", import.meta.url) };

/** A copy in a folder of its own. */
function copyOf(source: string | URL, folder: string): string {
  mkdirSync(path(folder));
  copyFileSync(source, path(`${folder}/run.sqlite`));
  return `${folder}/run.sqlite`;
}

function pragma(run: string, text: string): unknown {
  const db = new Database(path(run));
  const value = db.pragma(text, { simple: true });
  db.close();
  return value;
}

describe.each(Object.entries(FORMATS))("a file of format %s", (format, source) => {
  // Permissions do not bind root, so root gives up the power to override them.
  const unprivileged = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
  const canDrop = unprivileged.length === 0 || spawnSync("setpriv", [...unprivileged.slice(1), "true"]).status === 0;

  test.skipIf(!canDrop)("is read whole and left as it is, when it and its folder are read-only", () => {
    const folder = `read-only-${format}`;
    const run = copyOf(source, folder);
    expect(pragma(run, "user_version")).toBe(Number(format));
    const records = stored(run, "episodes");
    chmodSync(path(run), 0o444);
    chmodSync(path(folder), 0o555);
    onTestFinished(() => chmodSync(path(folder), 0o755));
    const [command = "", ...start] = [...unprivileged, process.execPath, BIN];
    const printed = (args: string) => {
      const { status, stdout, stderr } = spawnSync(command, [...start, ...args.split(" ")], { cwd, encoding: "utf8" });
      expect(status, stderr).toBe(0);
      return stdout;
    };
    const exported = jsonLines(printed(`export ${run} --format jsonl --out -`));
    for (const record of records) expect(exported.find(({ id }) => id === record.id)).toMatchObject(record);
    expect(JSON.parse(printed(`report ${run} --json`)).planned).toBe(records.length);
    expect(printed(`show ${run} ${records[0].id}`)).toContain(records[0].taskId);
    printed(`compare ${run} ${run}`);
    printed(`regrade ${run} --domain broadband --save-to regraded-${format}.sqlite`);
    expect(readdirSync(path(folder))).toEqual(["run.sqlite"]);
    expect(readFileSync(path(run)).equals(readFileSync(source))).toBe(true);
  });
});

test("format 1 stays so when it is labelled or a resume is refused, and becomes 2 when it is played", async () => {
  const labelled = copyOf(FORMATS[1], "labelled");
  await json(`annotate import ${labelled} inputs/labels.csv`);
  expect(pragma(labelled, "user_version")).toBe(1);

  const run = "runs/paused-retail.sqlite";
  expect((await tausim(`resume ${run} --agent idle`)).status).toBe(2);
  expect(pragma(run, "user_version")).toBe(1);
  expect(await json(`resume ${run} --max-steps 200`)).toMatchObject({ passed: 1 });
  expect(pragma(run, "user_version")).toBe(2);
});

test("format 2 carries on from a pause, and from a checkpoint after a write", async () => {
  const run = copyOf(FORMATS[2], "resumed");
  const paused = stored(run, "episodes").find(({ taskId }) => taskId === "early-downgrade");
  expect(paused.status).toBe("paused");
  const summary = await json(`resume ${run} --domain broadband --agent inputs/dying-agent.mjs`);
  expect(summary).toMatchObject({ planned: 3, passed: 3 });

  const { messages } = await json(`show ${run} early-downgrade`);
  expect(messages.slice(0, paused.messages.length)).toMatchObject(paused.messages);
  // Only the agent that was killed signs its calls, so this write was not made again.
  const killed = await json(`show ${run} back-online`);
  const writes = killed.messages.filter((one: object) => JSON.stringify(one).includes('"name":"resume_line","arg'));
  expect(writes).toMatchObject([{ notes: ["before the kill"] }]);
  expect(stored(run, "episodes").find(({ id }) => id === killed.id).state.changes).toHaveProperty("lines");
});

test.each(["report", "resume"])("%s refuses a later format with advice, and leaves it as it is", async (command) => {
  const run = copyOf(FORMATS[2], `later-${command}`);
  pragma(run, "user_version = 99");
  const before = readFileSync(path(run));
  const { status, stderr } = await tausim(`${command} ${run}`);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/has format 99, which is newer[\s\S]*Upgrade tausim/)]);
  expect(readFileSync(path(run)).equals(before)).toBe(true);
});
