import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { InputError } from "../../src/base/errors.js";
import { main } from "../../src/cli/main.js";
import { resume, run } from "../../src/index.js";
import { RunFile, withRunFile } from "../../src/store/run-file.js";
import { summarize } from "../../src/summary/summary.js";
import { BIN, cliJson, scratch } from "../support/cli.js";
import { recordsIn } from "../support/run-records.js";

const path = scratch();
const TASKS = { domain: "retail", taskSplitName: "gate", numTasks: 3 };
const { run: sound } = await run({ ...TASKS, saveTo: path() });
const BYTES = readFileSync(sound);
const EPISODE = (await recordsIn(sound))[0]?.id ?? "";
const labels = path("labels.csv");
writeFileSync(labels, `episode,simulator_error\n${EPISODE},none\n`);

const writers = (file: string) => [
  ["resume", file],
  ["resume", file, "--close", "note"],
  ["annotate", "import", file, labels],
  ["review", file],
];
const readers = (file: string) => [
  ["report", file],
  ["show", file, EPISODE],
  ["compare", sound, file],
  ["regrade", file, "--save-to", path()],
  ["export", file, "--format", "jsonl", "--out", path("out.jsonl")],
  ["export", file, "--format", "html", "--out", path("out.html")],
  ["fork", file, EPISODE, "--at", "1", "--save-to", path()],
  ["promote", file, EPISODE, "--out", path("promoted.yaml")],
  ["budgets", file],
  ["audit", file],
  ["annotate", "export", file, "--out", path(`${crypto.randomUUID()}.csv`)],
  ["annotate", "report", file],
];

/** The command line, in this process: there are too many cases to start one for each. */
async function tausim(args: string[]) {
  const spy = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const status = await main(args);
  const stderr = spy.mock.calls.map(([text]) => text).join("");
  spy.mockRestore();
  return { args, status, stderr };
}

function fileOf(bytes: Uint8Array | string, sql?: string): string {
  const file = path();
  writeFileSync(file, bytes);
  if (sql) new Database(file).exec(sql).close();
  return file;
}

async function expectRefusal(file: string, commands: string[][], message: RegExp) {
  const before = readFileSync(file);
  for (const args of commands) {
    const ended = await tausim(args);
    expect(ended).toMatchObject({ args, status: 2, stderr: expect.stringMatching(message) });
    expect(ended.stderr).toContain(file);
    expect(readFileSync(file).equals(before)).toBe(true);
  }
}

describe("every command names the trouble and leaves the file as it was", () => {
  test.each<[string, () => string, RegExp]>([
    ["empty", () => fileOf(""), /is empty/],
    ["text", () => fileOf("A shopping list.\n".repeat(99)), /is not a run file/],
    ["another program's database", () => fileOf("", "CREATE TABLE notes (text)"), /is not a run file/],
    ["newer", () => fileOf(BYTES, "PRAGMA user_version = 3"), /format 3[\s\S]*Upgrade tausim/],
    ["cut in half", () => fileOf(BYTES.subarray(0, BYTES.length / 2)), /is damaged/],
    ["short of its last bytes", () => fileOf(BYTES.subarray(0, -10)), /is damaged/],
    ["overwritten at its start", () => fileOf(Buffer.from(BYTES).fill(0, 0, 50)), /start is damaged/],
    ["overwritten past its first page", () => fileOf(Buffer.from(BYTES).fill(7, 4096)), /is damaged/],
    ["missing a table", () => fileOf(BYTES, "DROP TABLE episodes"), /is damaged/],
    ["missing its header", () => fileOf(BYTES, "DELETE FROM meta"), /is damaged/],
  ])("%s", async (_, make, message) => {
    const file = make();
    await expectRefusal(file, [...writers(file), ...readers(file)], message);
  });

  test("nothing is written to a file with one unreadable transcript", async () => {
    const file = fileOf(BYTES, `UPDATE episodes SET record = substr(record, 9) WHERE id = '${EPISODE}'`);
    await expectRefusal(file, [...writers(file), ["show", file, EPISODE]], /is damaged/);
  });
});

test("with a stretch of bytes zeroed anywhere, a file gives its true contents or a clear error", async () => {
  const contents = (file: string) =>
    withRunFile(file, "read", (open) => [{ ...summarize(open), run: "" }, open.tasks(), [...open.records()]]);
  const truth = await contents(sound);
  const outcomes = new Set<string>();
  const file = path();
  const property = fc.asyncProperty(
    fc.nat(BYTES.length - 600),
    fc.integer({ min: 1, max: 600 }),
    async (at, length) => {
      writeFileSync(file, Buffer.from(BYTES).fill(0, at, at + length));
      const read = await contents(file).catch((error: unknown) => error);
      outcomes.add(read instanceof InputError ? "refused" : "read");
      if (!(read instanceof InputError)) expect(read).toEqual(truth);
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 300, unbiased: true, endOnFailure: true });
  expect([...outcomes].sort()).toEqual(["read", "refused"]);
});

test("a commit that was cut short by a kill is undone", async () => {
  const file = fileOf(BYTES);
  const halfDone = "PRAGMA cache_size = 1; BEGIN; UPDATE episodes SET record = '!' || record; DELETE FROM meta";
  const code = `require("better-sqlite3")(process.argv[1]).exec(process.argv[2]); process.kill(process.pid, "SIGKILL")`;
  spawnSync(process.execPath, ["-e", code, file, halfDone]);
  expect(existsSync(`${file}-journal`)).toBe(true);
  expect(await recordsIn(file)).toEqual(await recordsIn(sound));
});

describe("a finished run's file", () => {
  /** Played while a viewer has it open, which keeps it from leaving write-ahead mode. */
  async function watchedRun(): Promise<string> {
    const saveTo = path();
    let viewer: RunFile | undefined;
    const onProgress = () => {
      viewer ??= RunFile.open(saveTo);
    };
    await run({ ...TASKS, saveTo }, { onProgress });
    onTestFinished(() => viewer?.close());
    return saveTo;
  }

  function copyAlone(file: string): string {
    const folder = path(crypto.randomUUID());
    mkdirSync(folder);
    copyFileSync(file, join(folder, "run.sqlite"));
    return join(folder, "run.sqlite");
  }

  describe.each([
    ["played alone", async () => sound],
    ["played while being viewed", watchedRun],
  ])("%s", (_, play) => {
    test("can be copied on its own", async () => {
      expect(await resume(copyAlone(await play()), {}, { signal: AbortSignal.abort() })).toMatchObject({ passed: 3 });
    });

    // Permissions do not bind root, so root gives up the power to override them.
    const unprivileged = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
    const canDrop = unprivileged.length === 0 || spawnSync("setpriv", [...unprivileged.slice(1), "true"]).status === 0;

    test.skipIf(!canDrop)("can be reported, and not resumed, when it and its folder are read-only", async () => {
      const file = copyAlone(await play());
      chmodSync(file, 0o444);
      chmodSync(dirname(file), 0o555);
      onTestFinished(() => chmodSync(dirname(file), 0o755));
      const [command = "", ...start] = [...unprivileged, process.execPath, BIN];
      const asUser = (verb: string) => spawnSync(command, [...start, verb, file, "--json"], { encoding: "utf8" });
      expect(asUser("report")).toMatchObject({ status: 0, stdout: expect.stringContaining('"passed": 3') });
      expect(asUser("resume")).toMatchObject({ status: 2, stderr: expect.stringContaining("permissions") });
      expect(readdirSync(dirname(file))).toEqual(["run.sqlite"]);
    });
  });
});

// Never make this fixture again: it stands for the files that users already have.
test("a run file of format 1 can be reported, read, labelled and graded again", async () => {
  const file = fileOf(readFileSync(fileURLToPath(new URL("../fixtures/format-1.sqlite", import.meta.url))));
  const counts = { planned: 4, passed: 2, failed: 1, paused: 1 };
  expect(await cliJson(["report", file])).toMatchObject(counts);
  expect((await recordsIn(file)).map(({ messages }) => messages[0]?.role)).toEqual(Array(4).fill("agent"));
  expect(await cliJson(["annotate", "report", file])).toMatchObject({ read: 1 });
  expect(await cliJson(["regrade", file, "--save-to", path()])).toMatchObject({ planned: 4 });
});
