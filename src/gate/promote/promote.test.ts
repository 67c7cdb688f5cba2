import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { scratch } from "../../../test/support/cli.js";
import { fileWith } from "../../../test/support/folders.js";
import { readData } from "../../input/data.js";
import { gate } from "../gate.js";
import { appendTask } from "./append-task.js";
import { promote } from "./promote.js";

const path = scratch();

it.each([
  ["retail", "confirmation", "hedge-3", "a change of mind that the fault cut off"],
  ["retail", "loop", "several-orders-1", "a conversation that broke off"],
  ["airline", "stale-account", "switching-2", "something left undone"],
  ["telecom", "stale-account", "switch-line-1", "the customer's own calls"],
] as const)(
  "keeps %s's %s fault in %s, with %s, as a scenario that a mended agent passes",
  async (domain, plant, id, _) => {
    const tasks = path(`${id}.yaml`);
    const found = await gate({ domain, plant, taskIds: [id], saveTo: path() });
    const { foundBy } = await promote(found.run, id, { out: tasks });
    const [again] = (await gate({ domain, plant, tasks, saveTo: path() })).gate.scenarios;
    expect(again?.status).toBe("failed");
    expect(foundBy.failed).toEqual(expect.arrayContaining(again!.failures.map(({ check }) => check)));
    expect(await gate({ domain, tasks, saveTo: path() })).toMatchObject({ planned: 1, passed: 1 });
  },
);

it("makes one task of a branch and the way to it, and none of a branch that never began", async () => {
  const [out, branch] = [path("branch.yaml"), "moving-house/cancel"];
  const play = (plant?: "loop") => gate({ domain: "retail", plant, taskIds: [branch], saveTo: path() });
  await promote((await play()).run, branch, { out });
  expect(await gate({ domain: "retail", tasks: out, saveTo: path() })).toMatchObject({ planned: 1, passed: 1 });
  await expect(promote((await play("loop")).run, branch, { out })).rejects.toThrow("the customer says nothing");
});

describe("adding to a task file", () => {
  const lines = ["#W1: no", "007", "- a\n  b\n", "+4420", "yes", " {x} \u0007", "a\n\n\nb\n\n"];
  const task = { id: "new", script: { lines } };

  it.each([
    ["a list", "# Ours.\n- id: 007 # stays\n", (old: object) => [old, task]],
    ["a list under tasks", "tasks:\n    - id: 007", (old: object) => ({ tasks: [old, task] })],
    ["only a comment", "# Ours.\n", () => [task]],
  ])("keeps the text of %s, and the customer's words as they were", async (_, before, expected) => {
    const file = fileWith("tasks.yaml", before);
    await appendTask(file, task);
    expect(readFileSync(file, "utf8").startsWith(before)).toBe(true);
    expect(await readData(file)).toEqual(expected({ id: "007" }));
  });

  it("fills a file that was made empty", async () => {
    const file = fileWith("tasks.yml", "");
    await appendTask(file, task);
    expect(await readData(file)).toEqual([task]);
  });

  it.each([
    ["tasks.yaml", "- id: new\n", "Name the new one with --id."],
    ["tasks.yaml", "id: single\n", "does not end in a list of tasks"],
    ["tasks.yaml", "[{ id: flow }]\n", "does not end in a list of tasks"],
    ["tasks.json", "[]", "is not a YAML file"],
  ])("leaves %s holding %j as it is", async (name, before, message) => {
    const file = fileWith(name, before);
    await expect(appendTask(file, task)).rejects.toThrow(message);
    expect(readFileSync(file, "utf8")).toBe(before);
  });
});
