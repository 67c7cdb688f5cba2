import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { releasedFiles } from "./released.js";
import { stateShape, summaryShape } from "./shapes.js";

const { cwd, path } = releasedFiles();
const inRepository = (name: string) => fileURLToPath(new URL(`../../${name}`, import.meta.url));

function node(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  return { status, stdout, output: stdout + stderr };
}

let compiled: ReturnType<typeof node>;

// A user's project, which reaches the built package only through its `exports`.
beforeAll(() => {
  cpSync(inRepository("test/surface/program"), path("program"), { recursive: true });
  mkdirSync(path("node_modules"));
  symlinkSync(inRepository(""), path("node_modules/tausim"), "junction");
  for (const name of ["@types", "drizzle-orm", "vitest", "zod"])
    symlinkSync(inRepository(`node_modules/${name}`), path(`node_modules/${name}`), "junction");
  const compilerOptions = { strict: true, module: "NodeNext", target: "ES2023", types: ["node"] };
  const files = {
    "package.json": { type: "module" },
    "tsconfig.json": { compilerOptions, include: ["program", "broadband"] },
  };
  for (const [name, value] of Object.entries(files)) writeFileSync(path(name), JSON.stringify(value));
  // Vitest leaves an installed package to Node, but would transform a linked one.
  writeFileSync(
    path("vitest.config.js"),
    'export default { test: { include: ["program/scenarios.js"], server: { deps: { external: [/\\/dist\\//] } } } };',
  );
  compiled = node(
    inRepository("node_modules/typescript/bin/tsc"),
    "--pretty",
    "false",
    "--singleThreaded",
    "--skipDefaultLibCheck",
  );
});

test("a program that uses every exported type compiles, and so does the domain that `init` wrote", () => {
  // Declarations are checked too, since one that fails to resolve would fit any use. Only other packages' may have errors.
  const errors = compiled.output.split("\n").filter((line) => /^\S/.test(line));
  expect(errors.filter((line) => !/^[^(]*node_modules\/(?!tausim\/)[^(]*\(\d+,\d+\): error/.test(line))).toEqual([]);
  expect(existsSync(path("program/main.js"))).toBe(true);
});

test("that program runs, resumes and steps a domain of its own", () => {
  const { status, stdout, output } = node("program/main.js");
  expect(status, output).toBe(0);
  const { paused, resumed, progress, stopped, refusal, environment } = JSON.parse(stdout);

  expect(summaryShape.parse(paused)).toMatchObject({ domain: "lockers", planned: 1, paused: 1 });
  expect(summaryShape.parse(resumed)).toMatchObject({ run: paused.run, passed: 1 });
  expect(progress).toMatchObject({ planned: 1, done: 1, passed: 1 });
  expect(stopped).toMatchObject({ stopReasons: { closing_time: 1 }, findings: { shouting: 1 }, failed: 1 });
  expect(refusal).toMatchObject([{ field: "numTrials", problem: expect.any(String) }]);

  expect(environment).toMatchObject({ domain: "lockers", taskCount: 1, run: expect.stringContaining("steps.sqlite") });
  expect(stateShape.parse(environment.finished)).toMatchObject({ status: "passed", reward: 1 });
  expect(stateShape.parse(environment.forked)).toMatchObject({ status: "live", step: 0 });
  expect(environment.refused).toContain("No locker 9.");
});

test("`tausim/vitest` makes a test of each scenario", () => {
  const { stdout, output } = node(inRepository("node_modules/vitest/vitest.mjs"), "run", "--reporter=json");
  const results: { fullName: string; status: string }[] = JSON.parse(stdout).testResults[0].assertionResults;
  expect(Object.fromEntries(results.map(({ fullName, status }) => [fullName, status])), output).toEqual({
    "clerk open": "passed",
    "idler open": "failed",
    "known idler open": "skipped",
  });
});
