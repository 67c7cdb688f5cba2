import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { RunFile } from "../../src/store/run-file.js";
import { cli, cliJson, scratch, startCli, withDiskOf } from "../support/cli.js";
import { fileWith, folderWith } from "../support/folders.js";

const run = scratch()();
beforeAll(() => cliJson(["run", "--domain", "retail", "--num-tasks", "3", "--save-to", run]));

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const csvTo = (folder: string) => cli(["export", run, "--format", "csv", "--out", join(folder, "new.csv")]);
const draftsIn = (folder: string) => readdirSync(folder).filter((name) => name.startsWith(".tausim-draft-"));

/** An export over an earlier file, held in mid-write by a domain that never finishes loading. */
async function heldExport() {
  const folder = folderWith({ "train.jsonl": "earlier" });
  const domain = fileWith(
    "domain.mjs",
    'console.error("held");\nawait new Promise(() => setInterval(() => {}, 1000));',
  );
  const out = join(folder, "train.jsonl");
  const { child, finished } = startCli(["export", run, "--format", "chat", "--domain", domain, "--out", out]);
  onTestFinished(() => void child.kill("SIGKILL"));
  expect(await once(child.stderr, "data")).toEqual(["held\n"]);
  expect(draftsIn(folder)).toHaveLength(1);
  const stop = async (signal: NodeJS.Signals) => {
    child.kill(signal);
    await finished;
    return child.signalCode;
  };
  return { folder, out, stop };
}

test.each(SIGNALS)("%s ends an export, which leaves only the earlier file", async (signal) => {
  const { folder, out, stop } = await heldExport();
  expect(await stop(signal)).toBe(signal);
  expect([readdirSync(folder), readFileSync(out, "utf8")]).toEqual([["train.jsonl"], "earlier"]);
});

test.each(SIGNALS)("%s during an import leaves nothing", async (signal) => {
  const folder = folderWith();
  const line = '{"messages": [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Yes?"}]}\n';
  const log = fileWith("chats.jsonl", line.repeat(20_000));
  const { child, finished } = startCli(["import", log, "--domain", "retail", "--save-to", join(folder, "run.sqlite")]);
  await expect.poll(() => draftsIn(folder), { interval: 5, timeout: 120_000 }).toHaveLength(1);
  child.kill(signal);
  expect((await finished).status).not.toBe(0);
  expect(readdirSync(folder)).toEqual([]);
});

test("the next writer in a folder removes the draft of a killed process, and not that of a living one", async () => {
  const { folder, out, stop } = await heldExport();
  await csvTo(folder);
  expect(draftsIn(folder)).toHaveLength(1);
  await stop("SIGKILL");
  expect(draftsIn(folder)).toHaveLength(1);
  await csvTo(folder);
  expect([readdirSync(folder), readFileSync(out, "utf8")]).toEqual([["new.csv", "train.jsonl"], "earlier"]);
});

test("another machine's draft is removed only when it is a day old", async () => {
  const folder = folderWith({ "mine.part": "" });
  const [old, fresh] = [".tausim-draft-00000000-9999999-00000001", ".tausim-draft-00000000-9999999-00000002"];
  for (const name of [old, fresh]) mkdirSync(join(folder, name));
  for (const name of [old, "mine.part"]) utimesSync(join(folder, name), 0, 0);
  await csvTo(folder);
  expect(readdirSync(folder)).toEqual([fresh, "mine.part", "new.csv"]);
});

test.each([
  ["export", (folder: string) => ["export", run, "--format", "jsonl", "--out", join(folder, ".earlier")]],
  ["annotate export", (folder: string) => ["annotate", "export", run, "--out", join(folder, "labels.csv")]],
  ["regrade", (folder: string) => ["regrade", run, "--save-to", join(folder, "again.sqlite")]],
  ["budgets", (folder: string) => ["budgets", run, "--out", join(folder, "budgets.json")]],
  ["init", (folder: string) => ["init", folder]],
  ["generate", (folder: string) => ["generate", "--domain", "retail", "--count", "5", "--no-audit", "--out", folder]],
])("on a full disk, %s says so and leaves the folder as it was", async (_, argsFor) => {
  const folder = folderWith({ ".earlier": "earlier" });
  // A reader of a run file needs the index of its log, which can only be made while there is room.
  const reader = RunFile.open(run, "label");
  reader.header();
  const { status, stderr } = await withDiskOf(0, argsFor(folder)).finally(() => reader.close());
  expect(stderr).toMatch(new RegExp(`^tausim: ${folder}.* The disk may be full`, "m"));
  expect(status).toBe(1);
  expect([readdirSync(folder), readFileSync(join(folder, ".earlier"), "utf8")]).toEqual([[".earlier"], "earlier"]);
});

test("a file that is replaced stays as private as it was", async () => {
  const folder = folderWith({ "new.csv": "earlier" });
  const out = join(folder, "new.csv");
  chmodSync(out, 0o600);
  await csvTo(folder);
  expect([statSync(out).mode & 0o777, readFileSync(out, "utf8").slice(0, 8)]).toEqual([0o600, "episode,"]);
});
