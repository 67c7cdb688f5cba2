import { copyFileSync } from "node:fs";
import { expect, it } from "vitest";
import { run } from "../../src/index.js";
import { RunFile } from "../../src/store/run-file.js";
import { cli, scratch, startListening } from "../support/cli.js";
import { fileWith, folderWith } from "../support/folders.js";
import { parcelDesk, playing, solving } from "../support/parcel-desk.js";
import { recordsIn } from "../support/run-records.js";

const pathOf = scratch();

it("starts with no arguments where there are no results, and stops cleanly", async () => {
  const { url, stop } = await startListening(["view"], { cwd: folderWith() });
  expect(await (await fetch(`${url}/api/runs`)).json()).toEqual({ folder: "results", runs: [] });
  expect(await stop("SIGINT")).toMatchObject({ status: 0, stderr: "" });
});

it("names a wrong path, file or domain before it listens", async () => {
  const mistakes = {
    "no such file or folder": [pathOf("absent")],
    "is not a run file": [fileWith("results.json", '{ "simulations": [] }')],
    'Did you mean "retail"': ["--domain", "retial"],
  };
  for (const [message, args] of Object.entries(mistakes))
    expect(await cli(["view", ...args])).toEqual({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

it("leaves a whole run in its one file, even if a viewer has it open as it ends", async () => {
  const [saveTo, copy] = [pathOf(), pathOf()];
  const solver = playing("agent", solving());
  let reader: RunFile | undefined;
  const respond: typeof solver.respond = (view) => {
    reader ??= RunFile.open(saveTo);
    return solver.respond(view);
  };
  await run({ domain: parcelDesk, agent: { respond }, numTrials: 2, saveTo });
  reader!.close();
  copyFileSync(saveTo, copy);
  expect(await recordsIn(copy)).toHaveLength(2);
});
