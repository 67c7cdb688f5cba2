import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { regrade } from "../../src/regrade/regrade.js";
import { currentDataset } from "../../src/run/dataset.js";
import { prepareTask, replayOn } from "../../src/sim/prepared-task.js";
import { withRunFile } from "../../src/store/run-file.js";
import { scratch, TAU2 } from "../support/cli.js";
import { materialPath } from "../support/tau2-material.js";

const path = scratch();

describe.skipIf(!TAU2)("recorded state failures", () => {
  it("blame a call that changed a differing row, or else say which write never came", async () => {
    const seen = { blamed: 0, neverCame: 0 };
    for (const name of readdirSync(materialPath("recorded")).filter((file) => /^(airline|retail).*\.gz$/.test(file))) {
      const { run } = await regrade(materialPath("recorded", name), { tau2Data: materialPath("data"), saveTo: path() });
      await withRunFile(run, "read", async (file) => {
        const { dataset } = await currentDataset(file, {});
        for (const { id, taskId, checks, messages } of [...file.records()]) {
          const { passed, rows = [], messages: blamed = [], detail } = checks.find(({ kind }) => kind === "state")!;
          if (passed) continue;
          seen[blamed.length > 0 ? "blamed" : "neverCame"]++;
          if (blamed.length === 0) expect(detail, id).toContain("never came");
          const { calls } = await replayOn(prepareTask(dataset, file.task(taskId)!), messages);
          for (const at of blamed) {
            const written = calls
              .filter(({ message }) => message === at)
              .flatMap(({ before, outcome }) => dataset.world.diff(before, outcome.state, "graded").rows);
            // A new row's generated id may have been shown as the expected one.
            const isSame = (a: (typeof rows)[0], b: (typeof rows)[0]) =>
              a.table === b.table && (a.key === b.key || !a.expected);
            expect(
              written.some((one) => rows.some((row) => isSame(one, row))),
              id,
            ).toBe(true);
          }
        }
      });
    }
    expect(seen).toEqual({ blamed: 97, neverCame: 119 });
  });
});
