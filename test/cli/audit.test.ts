import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { Audit } from "../../src/audit/audit.js";
import { BUNDLED } from "../../src/load/bundled.js";
import { cli, cliJson } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const CLEAN = {
  passedBy: { idle: [], spam: [], transfer: [], guess: [], negate: [], lie: [], undo: [], probe: [] },
  brokenReferences: [],
  mutants: { survived: 0, needsJudge: 0 },
  problems: [],
};

async function scaffold(): Promise<string> {
  const cwd = join(folderWith(), "domain");
  await cliJson(["init", cwd]);
  return cwd;
}

function edit(file: string, from: string, to: string): void {
  writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
}

async function expectSound(domain: string, fewestTasks: number, ...flags: string[]): Promise<void> {
  const { status, stdout } = await cli(["audit", "--domain", domain, "--json", ...flags]);
  const found = JSON.parse(stdout);
  expect(found).toMatchObject(CLEAN);
  expect(found.tasks).toBeGreaterThanOrEqual(fewestTasks);
  expect(found.applied.lie).toBe(found.tasks);
  // A hard task need not ask for a value.
  if (!BUNDLED[domain]?.isHard) expect(found.applied.guess).toBeGreaterThan(0);
  expect(found.mutants.fewest).toBeGreaterThanOrEqual(5);
  expect(status).toBe(0);
}

describe("tausim audit", () => {
  const named = (isHard?: true) => Object.keys(BUNDLED).filter((name) => BUNDLED[name]?.isHard === isHard);

  it.each(named())("finds nothing wrong with the bundled %s dataset", (name) => expectSound(name, 100));

  // A hard task takes seconds to audit.
  it.each(named(true))("finds nothing wrong with the first tasks of %s", (name) =>
    expectSound(name, 5, "--num-tasks", "5"),
  );

  it("finds nothing wrong with a scaffolded domain", async () => expectSound(await scaffold(), 4));

  it("exits with 1 on an unsound task, and names it with a fix", async () => {
    const cwd = await scaffold();
    appendFileSync(
      join(cwd, "tasks.yaml"),
      "  - { id: bare, scenario: You want a discount., script: { lines: [Hi] } }\n",
    );
    const { status, stdout } = await cli(["audit", "--domain", cwd]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/passed-by-idle \(1\)\n {2}bare: An agent that does nothing passes\.\n {2}Fix: /);
  });

  it("finds a wrong answer key in a run", async () => {
    const cwd = await scaffold();
    edit(
      join(cwd, "tasks.yaml"),
      "- { tool: change_plan, arguments: { lineId: L-310, plan: fast } }",
      "- { tool: restart_router }",
    );
    await cliJson(["run", "--domain", ".", "--num-trials", "2", "--save-to", "run.sqlite"], { cwd });
    const { problems } = await cliJson(["audit", "run.sqlite"], { cwd });
    expect(problems.filter(({ kind }: { kind: string }) => kind === "same-diff")).toMatchObject([{ task: "upgrade" }]);
  });

  it.each([[[]], [["retail"]]])("offers --domain when given %j", async (args) => {
    expect(await cli(["audit", ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining("--domain") });
  });
});

it("tausim generate audits what it makes", async () => {
  const cwd = await scaffold();
  const generator = `generate: () => ({
    seed: { router: [], customers: [], lines: [] },
    tasks: [{ id: "bare", scenario: "You want a discount." }],
  }),`;
  edit(join(cwd, "domain.ts"), "  referenceAgent,", generator);
  const { status, stdout } = await cli(["generate", "--domain", ".", "--seed", "1", "--json"], { cwd });
  expect([status, JSON.parse(stdout).audit.passedBy.idle]).toEqual([1, ["bare"]]);
});

it("accepts the problems that are waived, shows why, and still fails on any other", async () => {
  const task = (id: string) => ({ id, scenario: "You only want to say hello." });
  const cwd = folderWith({ "tasks.json": JSON.stringify([task("hello"), task("hi")]) });
  const audit = (waivers: object[], ...flags: string[]) => {
    writeFileSync(join(cwd, "waivers.json"), JSON.stringify(waivers));
    return cli(["audit", "--domain", "retail", "--tasks", "tasks.json", "--waivers", "waivers.json", ...flags], {
      cwd,
    });
  };
  const found: Audit = JSON.parse((await audit([], "--json")).stdout);
  const waivers = found.problems.map(({ task, kind }) => ({ task, kind, reason: "It is small talk." }));
  const stale = { task: "hi", kind: "passed-by-idle", detail: "other words", reason: "Old." };

  const some = await audit([...waivers.filter(({ task }) => task === "hello"), stale], "--json");
  expect(some.status).toBe(1);
  expect(JSON.parse(some.stdout)).toMatchObject({
    passedBy: { idle: ["hello", "hi"] },
    problems: found.problems.filter(({ task }) => task === "hi"),
    unusedWaivers: [stale],
  });
  const all = await audit(waivers);
  expect(all).toMatchObject({ status: 0, stdout: expect.stringContaining("hi: passed-by-idle: It is small talk.") });
});
