import { expect, it } from "vitest";
import { episodes, labelAs, runOf } from "../test/support/made-up-run.js";
import { InputError, readRun } from "./index.js";

it("reads a run's summary, tasks, episodes and labels", async () => {
  const records = episodes(2, (at) => ({ status: at === 0 ? "passed" : "failed" }));
  const path = runOf(records);
  await labelAs(path, "Ada", { e1: { simulatorError: "minor" } });
  expect(await readRun(path)).toMatchObject({
    summary: { run: path, passHatK: { 1: 0.5 } },
    tasks: [{ id: "e0" }, { id: "e1" }],
    episodes: records,
    labels: [{ episode: "e1", annotator: "Ada", label: { simulatorError: "minor" } }],
  });
  await expect(readRun(`${path}.gone`)).rejects.toThrow(InputError);
});
