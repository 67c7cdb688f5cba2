// What holds without τ²-bench: which commands start an interpreter, and what a wrong one is told.
import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { consentTo } from "../../src/queue/consent.js";
import { settingsFrom } from "../../src/settings/resolve.js";
import { withRunFile } from "../../src/store/run-file.js";
import { cli, scratch } from "../support/cli.js";
import { libraryCheckout, results, resultsFile, simulation } from "../support/tau2-files.js";

const path = scratch();

/** An interpreter without τ²-bench, which leaves a mark when it is started. */
function bare(name: string) {
  const script = `#!/bin/sh\ntouch "$0.started"\necho "ModuleNotFoundError: No module named 'tau2'" >&2\nexit 1\n`;
  writeFileSync(path(name), script, { mode: 0o755 });
  return { python: path(name), wasStarted: () => existsSync(`${path(name)}.started`) };
}

test("says what is wrong with the flags or the interpreter", async () => {
  const data = ["--tau2-data", libraryCheckout()];
  const refused: [string[], RegExp][] = [
    [["--tau2-python", "python3"], /needs τ²-bench's data\s+Add --tau2-data/],
    [[...data, "--tau2-python", path("missing")], /missing: cannot be started.*\s+Give --tau2-python/],
    [
      [...data, "--tau2-python", bare("bare").python],
      /cannot load τ²-bench: .*No module named 'tau2'\s+Give --tau2-python/,
    ],
    [["--retrieval-config", "bm25"], /own environments\s+Add --tau2-data DIR and --tau2-python/],
    [["--retrieval-config-kwargs", "top_k=2"], /is not a JSON object/],
  ];
  for (const [flags, message] of refused) {
    expect(await cli(["list", "--domain", "airline", ...flags])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(message),
    });
  }
});

test("a page never starts the interpreter that a run file names, and resume does", async () => {
  const [run, { python, wasStarted }] = [path(), bare("named")];
  await cli(["run", "--domain", "airline", "--num-tasks", "1", "--save-to", run]);
  await withRunFile(run, "play", (file) => {
    const header = file.header();
    file.setMeta("header", {
      ...header,
      settings: { ...header.settings, tau2Data: libraryCheckout(), tau2Python: python },
    });
  });
  expect(await cli(["export", run, "--format", "html", "--out", path("page.html")])).toMatchObject({ status: 0 });
  expect(wasStarted()).toBe(false);
  await cli(["resume", run]);
  expect(wasStarted()).toBe(true);
});

test("a results file cannot name an interpreter", async () => {
  const { python, wasStarted } = bare("smuggled");
  const file = resultsFile(results([simulation("s")], undefined, { tau2Python: python, tau2_python: python }));
  expect(await cli(["regrade", file, "--tau2-data", libraryCheckout(), "--save-to", path()])).toMatchObject({
    status: 0,
  });
  expect(wasStarted()).toBe(false);
});

test("a worker starts only its own interpreter", async () => {
  const asked = await settingsFrom({
    domain: "banking_knowledge",
    tau2Data: "data",
    tau2Python: "theirs",
    agent: "idle",
  });
  expect(() => consentTo(asked, { allow: [] })).toThrow(/start the interpreter theirs\s+.*--tau2-python/);
  expect(consentTo(asked, { allow: [], tau2Python: "own" }).settings).toMatchObject({ tau2Python: "own" });
});
