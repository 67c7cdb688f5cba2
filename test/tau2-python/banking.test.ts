import { describe, expect, test } from "vitest";
import { withRunFile } from "../../src/store/run-file.js";
import { cli, cliJson, scratch, TAU2 } from "../support/cli.js";
import { materialPath, readMaterial } from "../support/tau2-material.js";
import { PYTHON } from "../support/tau2-python.js";

const path = scratch();
const DATA = ["--tau2-data", materialPath("data"), "--tau2-python", PYTHON ?? ""];
const BANKING = ["--domain", "banking_knowledge", ...DATA];

interface Generated {
  simulations: { id: string; info: { changes: { table: string; id: string; row: object }[] } }[];
}

describe.skipIf(!PYTHON || !TAU2)("banking", () => {
  test("regrades to τ²-bench's verdicts and rows", async () => {
    const run = path();
    const file = ["generated", "banking.json.gz"];
    const summary = await cliJson(["regrade", materialPath(...file), ...DATA, "--save-to", run]);
    expect(summary).toMatchObject({ planned: 1672, lost: 0, changed: 0, errorFlagMismatches: 0 });
    const records = await withRunFile(
      run,
      "read",
      (opened) => new Map([...opened.records()].map((one) => [one.id, one])),
    );
    const waiting = [...records.values()].filter(({ status }) => status === "ungraded");
    expect(new Set(waiting.map(({ taskId }) => taskId))).toEqual(new Set(["task_102"]));
    // A call by a hidden tool's own name can change rows that grading never sees.
    for (const { id, info } of (readMaterial(...file) as Generated).simulations.filter(
      ({ id }) => !id.includes("B4"),
    )) {
      const rows = records.get(id)?.messages.flatMap((message) => (message.role === "tool" && message.rows) || []);
      const ours = rows?.map(({ table, key, after }) => ({ table, id: key, row: after }));
      expect(ours, id).toEqual(expect.arrayContaining(info.changes.map(({ table, id, row }) => ({ table, id, row }))));
      expect(ours, id).toHaveLength(info.changes.length);
    }
  }, 1_200_000);

  test("audit names the writes that are refused without an error flag", async () => {
    const { brokenReferences, problems } = await cliJson([
      "audit",
      ...BANKING,
      "--task-ids",
      "task_050",
      "task_051",
      "task_083",
    ]);
    expect(brokenReferences).toEqual(["task_051", "task_083"]);
    const named = problems.flatMap(({ kind, task, detail }: Record<string, string>) =>
      kind === "broken-reference" && detail?.includes(" → ") ? task : [],
    );
    expect(named).toEqual(["task_051", "task_083", "task_083", "task_083", "task_083"]);
  });

  test("names what a variant lacks before the run starts", async () => {
    const args = ["run", ...BANKING, "--agent", "idle", "--retrieval-config", "qwen_embeddings_reranker"];
    const { status, stderr } = await cli([...args, "--save-to", path()], {
      env: { OPENAI_API_KEY: "", OPENROUTER_API_KEY: "" },
    });
    expect(status).toBe(2);
    expect(stderr).toContain("lacks OPENROUTER_API_KEY for its embeddings and OPENAI_API_KEY for its reranker");
  });
});
