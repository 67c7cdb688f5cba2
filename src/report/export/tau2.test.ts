import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { scratch } from "../../../test/support/cli.js";
import { fileWith } from "../../../test/support/folders.js";
import {
  LIBRARY,
  libraryCheckout,
  results,
  resultsFile,
  simulation,
  tau2Task,
} from "../../../test/support/tau2-files.js";
import { regrade } from "../../regrade/regrade.js";
import { run } from "../../run/run.js";
import type { RunOptions } from "../../settings/options.js";
import { withRunFile } from "../../store/run-file.js";
import { exportRun } from "./export.js";

const path = scratch();

async function exported(file: string): Promise<string> {
  await exportRun(file, "tau2", path("out.json"), { warn: expect.fail });
  return readFileSync(path("out.json"), "utf8");
}

const played = async (options: Partial<RunOptions>) =>
  (await run({ domain: LIBRARY, agent: "oracle", ...options, saveTo: path() })).run;

describe("the domain's name", () => {
  const nameAfter = async (options: Partial<RunOptions>) =>
    JSON.parse(await exported(await played(options))).info.environment_info.domain_name;

  it("is τ²-bench's only when it can rebuild the rows that episodes started with", async () => {
    const tau2Data = libraryCheckout();
    const edited = { id: "a", scenario: "Chat.", setup: [{ table: "loans", delete: { title: "Tides" } }] };
    expect(await nameAfter({ tau2Data })).toBe("library");
    expect(await nameAfter({ tau2Data, tasks: fileWith("a.json", JSON.stringify(edited)) })).toBe("tausim:library");
    expect(await nameAfter({ tasks: fileWith("a.json", JSON.stringify(tau2Task("a"))) })).toBe("tausim:library");
  });

  it.each(["tausim:retail", "retail"])("leads back to the bundled data as %s", async (name) => {
    const text = await exported(await played({ domain: "retail", numTasks: 2 }));
    expect(text).toContain('"domain_name":"tausim:retail"');
    const file = resultsFile(text.replace("tausim:retail", name));
    const again = await regrade(file, { saveTo: path() }, { onWarning: expect.fail });
    expect(again).toMatchObject({ domain: "retail", replayed: true, passed: 2 });
  });
});

describe("the numbers in τ²-bench's tasks", () => {
  const NUMBERS = "[2.0,2,1.50,1e3,-0.0,12345678901234567890]";
  const TASKS = [tau2Task("0", undefined, { amounts: "HERE" }), tau2Task("plain")];
  const written = (value: unknown) => JSON.stringify(value, null, 2).replace('"HERE"', NUMBERS);
  const regraded = async (options = {}) =>
    (
      await regrade(
        resultsFile(written(results([simulation("a")], TASKS))),
        { ...options, saveTo: path() },
        { onWarning() {} },
      )
    ).run;

  it.each<[string, () => Promise<string>]>([
    ["its data folder", () => played({ tau2Data: libraryCheckout({ "tasks.json": written(TASKS) }) })],
    ["--tasks", () => played({ tau2Data: libraryCheckout(), tasks: fileWith("a.json", written({ tasks: TASKS })) })],
    ["a file of one task", () => played({ tau2Data: libraryCheckout(), tasks: fileWith("a.json", written(TASKS[0])) })],
    ["replayed results", () => regraded({ domain: LIBRARY, tau2Data: libraryCheckout() })],
    ["results that were not replayed", () => regraded()],
  ])("are exported as they were written in %s", async (_, make) => {
    const text = await exported(await make());
    expect(text).toContain(NUMBERS);
    expect(JSON.parse(text).tasks[0]).toEqual(JSON.parse(written(TASKS[0])));
  });

  it("come from the data folder for a run file that did not keep them", async () => {
    const file = await played({ tau2Data: libraryCheckout({ "tasks.json": written(TASKS) }) });
    await withRunFile(file, "label", (opened) =>
      opened.execute("UPDATE tasks SET task = json_remove(task, '$.metadata.tau2Text')"),
    );
    expect(await withRunFile(file, "read", (opened) => opened.task("0")?.metadata)).not.toHaveProperty("tau2Text");
    expect(await exported(file)).toContain(NUMBERS);
  });

  it("survive comments and trailing commas", async () => {
    const typed = written(TASKS).replace('"amounts"', '// Mine, "too\n"amounts"').replace(NUMBERS, "$&,");
    const text = await exported(await played({ tau2Data: libraryCheckout(), tasks: fileWith("a.json", typed) }));
    expect(text).toContain(NUMBERS);
    expect(JSON.parse(text).tasks).toEqual(JSON.parse(written(TASKS)));
  });

  it("bring no NaN into the export", async () => {
    const file = resultsFile(written(results([simulation("a")], TASKS)).replace('"amounts"', '"cost": NaN, "amounts"'));
    const imported = await regrade(file, { saveTo: path() }, { onWarning() {} });
    expect(JSON.parse(await exported(imported.run)).tasks[0].cost).toBeNull();
  });
});
