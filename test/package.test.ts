import { execFileSync, spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { packagePath } from "../src/load/bundled.js";
import { folderWith } from "./support/folders.js";

const prefix = mkdtempSync(join(tmpdir(), "tausim-installed-"));
const installed = join(prefix, "package");

function link(target: string, path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

/** npm 10 runs `prepare` even under --ignore-scripts, which would rewrite dist while other tests run it. */
function copyWithoutScripts(): string {
  const copy = join(prefix, "source");
  const { scripts: _scripts, ...manifest } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const folders: string[] = manifest.files.flatMap((pattern: string) =>
    pattern[0] === "!" ? [] : pattern.split("/*", 1),
  );
  for (const name of folders)
    cpSync(packagePath(name), join(copy, name), {
      recursive: true,
      filter: (path) => basename(path) !== "node_modules",
    });
  writeFileSync(join(copy, "package.json"), JSON.stringify(manifest));
  return copy;
}

// As a global install, but with the production dependencies linked, which needs neither a network nor a compiler.
beforeAll(() => {
  const pack = ["pack", "--silent", "--pack-destination", prefix];
  const tarball = execFileSync("npm", pack, { cwd: copyWithoutScripts(), encoding: "utf8" }).trim();
  execFileSync("tar", ["-xzf", tarball], { cwd: prefix });
  const { dependencies, bin } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  for (const name of Object.keys(dependencies))
    link(packagePath("node_modules", name), join(installed, "node_modules", name));
  link(join(installed, bin.tausim), join(prefix, "bin", "tausim"));
});

afterAll(() => rmSync(prefix, { recursive: true }));

function shell(command: string, cwd: string) {
  const env = { ...process.env, PATH: join(prefix, "bin") + delimiter + process.env.PATH };
  return spawnSync(command, { cwd, env, shell: true, encoding: "utf8" });
}

function resultOf(command: string, cwd: string) {
  const { status, stdout, stderr } = shell(`${command} --json`, cwd);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

it("runs a bundled domain", () => {
  const summary = resultOf("tausim run --domain retail --task-split-name gate --num-tasks 3", folderWith());
  expect(summary).toMatchObject({ planned: 3, passed: 3 });
});

it("gives its own version inside another project", () => {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const cwd = folderWith({ "package.json": '{ "version": "99.0.0" }' });
  expect(shell("tausim --version", cwd).stdout).toBe(`${version}\n`);
});

it("holds the licences of what it bundles, and no path of the machine that built it", () => {
  const licences = readFileSync(join(installed, "dist", "src", "LICENSES.md"), "utf8");
  for (const name of ["drizzle-orm", "openai", "qs", "yaml", "yargs", "zod"]) expect(licences).toContain(`## ${name}`);
  // drizzle's package names this licence without its text.
  expect(licences).toMatch(/Apache License\s+Version 2\.0/);
  const files = readdirSync(join(installed, "dist"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  expect(files).toContain(join(installed, "dist", "src", "index.js"));
  expect(files.filter((file) => readFileSync(file, "utf8").includes(packagePath("/")))).toEqual([]);
});

it("holds the example agents and the pages that the README links to", () => {
  const agent = join(installed, "examples", "agents", "module.ts");
  const summary = resultOf(`tausim run --domain telecom --task-ids overdue-bill-1 --agent ${agent}`, folderWith());
  expect(summary).toMatchObject({ planned: 1, passed: 1 });
  expect(readFileSync(join(installed, "docs", "tutorial.md"), "utf8")).toContain("# Tutorial");
});

it("names the argument or flag that was left out", () => {
  const cwd = folderWith();
  expect(shell("tausim show run.sqlite", cwd).stderr).toContain("missing <episode> in `tausim show <run> <episode>`");
  expect(shell("tausim list", cwd).stderr).toContain("missing --domain");
  expect(shell("tausim resume run.sqlite --episodes a", cwd).stderr).toMatch(/missing dependent arguments/i);
  expect(shell("tausim annotate", cwd).stderr).toContain("See `tausim annotate --help`.");
});

it("says how to build SQLite when its install script was skipped", () => {
  const driver = join(installed, "node_modules", "better-sqlite3");
  const built = readlinkSync(driver);
  unlinkSync(driver);
  onTestFinished(() => {
    rmSync(driver, { recursive: true });
    link(built, driver);
  });
  for (const part of ["package.json", "lib"]) cpSync(join(built, part), join(driver, part), { recursive: true });
  link(packagePath("node_modules", "bindings"), join(driver, "node_modules", "bindings"));
  expect(shell("tausim run --domain retail", folderWith())).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("npm rebuild better-sqlite3"),
  });
});

it("holds the viewer", () => {
  const cwd = folderWith();
  const { run } = resultOf("tausim run --domain retail --num-tasks 1", cwd);
  resultOf(`tausim export ${run} --format html --out report.html`, cwd);
  expect(readFileSync(join(cwd, "report.html"), "utf8")).toContain("Hide verdicts");
});

it("scaffolds a domain that runs at once and passes its own test", () => {
  const cwd = folderWith();
  expect(resultOf("tausim init 'my shop'", cwd).files).toContain("tasks.schema.json");
  expect(resultOf("tausim run --domain 'my shop'", cwd)).toMatchObject({ planned: 4, passed: 4 });
  expect(shell("tausim gate --domain 'my shop' --plant privacy", cwd)).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("No scenario caught a planted privacy fault"),
  });
  const test = shell("npm test", join(cwd, "my shop"));
  expect([test.status, test.stdout]).toEqual([0, expect.stringContaining("pass 2")]);
  expect(shell("tausim init 'my shop'", cwd)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("nothing is overwritten"),
  });
});

it("scaffolds a domain on an MCP server, which passes its own test of a run and an audit", () => {
  const cwd = folderWith();
  expect(resultOf("tausim init 'my library' --template mcp", cwd).files).toContain("server.mjs");
  const test = shell("npm test", join(cwd, "my library"));
  expect([test.status, test.stdout]).toEqual([0, expect.stringContaining("pass 2")]);
});

it("generates a dataset that runs", () => {
  const cwd = folderWith();
  const { folder, tasks } = resultOf("tausim generate --domain retail --seed 7 --count 30", cwd);
  expect(tasks).toBeGreaterThan(0);
  expect(resultOf(`tausim run --domain ${folder} --agent oracle --num-tasks 5`, cwd)).toMatchObject({
    planned: 5,
    passed: 5,
  });
});

it("does what the tutorial says", () => {
  const tutorial = readFileSync(packagePath("docs", "tutorial.md"), "utf8");
  const files = [...tutorial.matchAll(/^`(gym\/.+)`\n\n```\w+\n([\s\S]+?)^```$/gm)].map(([, name, text]) => [
    name,
    text,
  ]);
  const cwd = folderWith(Object.fromEntries(files));
  const commands = tutorial.match(/^tausim run (?!.*MODEL).*/gm) ?? [];
  expect(commands.map((command) => resultOf(command, cwd))).toMatchObject([
    { graded: 2, passed: 2 },
    { graded: 2, passed: 0 },
  ]);
  expect(resultOf(/^tausim audit .*/m.exec(tutorial)?.[0] ?? "", cwd)).toMatchObject({ tasks: 2, problems: [] });

  const tasks = join(cwd, "gym", "tasks.yaml");
  writeFileSync(tasks, readFileSync(tasks, "utf8").replace("cancel_booking", "cancel_bookng"));
  const { status, stderr } = shell(commands[0] ?? "", cwd);
  expect(status).toBe(2);
  expect(stderr).toContain(/^gym\/tasks\.yaml: line.*\n.*/m.exec(tutorial)?.[0] ?? "the tutorial's error message");
});

it("runs scenarios as Vitest tests, whose failures show the diff, the turn and the rate", () => {
  const example = (name: string) => readFileSync(packagePath("examples", "vitest", name), "utf8");
  const known = [{ task: "waits for a clear yes", check: "state: final state" }];
  const cwd = folderWith({
    "package.json": '{ "type": "module" }',
    "agent.ts": example("agent.ts").replace('"no longer needed"', '"ordered by mistake"'),
    "agent.test.ts": example("agent.test.ts").replace(
      "numTrials: 5",
      'numTrials: 2, baseline: "known.json", saveTo: "run.sqlite"',
    ),
    "known.json": JSON.stringify({ format: 1, domain: "retail", known }),
  });
  link(installed, join(cwd, "node_modules", "tausim"));
  for (const folder of [cwd, installed])
    link(packagePath("node_modules", "vitest"), join(folder, "node_modules", "vitest"));

  const filter = '-t "an order|clear yes|no for an answer"';
  const { status, stdout } = shell(`node node_modules/vitest/vitest.mjs run --reporter=json ${filter}`, cwd);

  const tests: { status: string; failureMessages: string[] }[] = JSON.parse(stdout).testResults[0].assertionResults;
  expect([status, ...tests.map((test) => test.status)]).toEqual([
    1,
    "failed",
    "skipped",
    "skipped",
    "skipped",
    "passed",
  ]);
  const [message] = tests[0]!.failureMessages;
  expect(message).toMatch(/cancel_reason +expected "no longer needed" +actual "ordered by mistake"\n.*Held in 0 of 2/);
  expect(message).toMatch(/\[\d+\] user\n +Yes, please go ahead\.\n\[\d+\] agent\n +calls cancel_pending_order/);
  expect(message).toMatch(/\n +at .*agent\.test\.ts:\d+/);
  // The branch that the filter left out was not played, and the opening of the other was.
  expect(resultOf("tausim report run.sqlite", cwd)).toMatchObject({ tasks: 4 });
});

/** A project with tausim installed beside its own zod and drizzle. */
function projectWith(files: Record<string, string>): string {
  const cwd = folderWith({ "package.json": '{ "type": "module" }', ...files });
  link(installed, join(cwd, "node_modules", "tausim"));
  for (const name of ["zod", "drizzle-orm", "@types/node"])
    link(packagePath("node_modules", name), join(cwd, "node_modules", name));
  return cwd;
}

/** A project whose TypeScript has compiled with no error. */
function compiled(files: Record<string, string>): string {
  const compilerOptions = { strict: true, module: "nodenext", target: "es2023", types: ["node"] };
  const cwd = projectWith({ ...files, "tsconfig.json": JSON.stringify({ compilerOptions }) });
  // drizzle's declarations have errors of their own, but skipLibCheck would hide those of ours too.
  const errors = shell(packagePath("node_modules", ".bin", "tsc"), cwd).stdout.match(/^\S.*/gm) ?? [];
  expect(errors.filter((error) => !error.includes("node_modules/drizzle-orm/"))).toEqual([]);
  return cwd;
}

/** JavaScript and TypeScript alike. */
const LAMPS = `
import { eq, sql } from "drizzle-orm";
import { check, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { defineDomain, defineTool, ToolError } from "tausim";
import { z } from "zod";

const lamps = sqliteTable(
  "lamps",
  { id: text().primaryKey(), level: integer().notNull().default(sql\`1 + 1\`), touched: text() },
  (table) => [check("in_range", sql\`\${table.level} < 10\`)],
);
const dim = defineTool({
  name: "dim",
  description: "Dim a lamp.",
  effect: "write",
  input: z.object({ id: z.string().describe("Which lamp."), by: z.int().min(1).default(1) }),
  run({ id, by }, { db }) {
    const lamp = db.update(lamps).set({ level: sql\`\${lamps.level} - \${by}\` }).where(eq(lamps.id, id)).returning().get();
    if (!lamp) throw new ToolError("No such lamp.");
    return lamp.level;
  },
});
export default defineDomain({
  name: "lamps",
  schema: { lamps },
  tools: [dim],
  now: "2025-06-01T10:00:00",
  policy: "Dim lamps.",
  seed: { lamps: [{ id: "hall" }] },
  uncompared: [lamps.touched],
  tasks: [{ id: "dim", scenario: "Have the hall dimmed.", script: { lines: ["Dim the hall."] }, actions: [{ tool: "dim", arguments: { id: "hall" } }] }],
});
`;

/** Prints the tool that it was given, and what a refused call, an invalid one and a good one returned. */
const LAMPS_AGENT = `
import type { Participant } from "tausim";

export default {
  respond({ tools, messages }) {
    const results = messages.flatMap((message) => (message.role === "tool" ? [message.content] : []));
    const calls = [{ id: "attic", by: 1 }, { id: "hall", by: 0 }, { id: "hall", by: 1 }];
    if (results.length === 0) return { toolCalls: calls.map((each) => ({ name: "dim", arguments: each })) };
    console.error("saw", JSON.stringify({ parameters: tools[0]?.parameters, results }));
    return "Done.";
  },
} satisfies Participant;
`;

function expectLampsPlayed({ stdout, stderr }: { stdout: string; stderr: string }): void {
  expect(stdout, stderr).not.toBe("");
  expect(JSON.parse(stdout)).toMatchObject({ planned: 1, passed: 1 });
  expect(JSON.parse(/^saw (.*)/m.exec(stderr)?.[1] ?? "{}")).toEqual({
    parameters: {
      type: "object",
      properties: {
        id: { type: "string", description: "Which lamp." },
        by: { type: "integer", minimum: 1, default: 1 },
      },
      required: ["id"],
    },
    results: [expect.stringContaining("No such lamp."), expect.stringContaining("by: Too small"), "1"],
  });
}

it.each([
  ["domain.ts", "with", projectWith],
  ["domain.ts", "without", folderWith],
  ["domain.mjs", "with", projectWith],
  ["domain.mjs", "without", folderWith],
])("plays a user's %s %s node_modules", (file, _, make) => {
  const cwd = make({ [file]: LAMPS, "agent.ts": LAMPS_AGENT });
  expectLampsPlayed(shell(`tausim run --domain ${file} --agent ./agent.ts --json`, cwd));
});

it("plays and types a domain that a program made with its own zod and drizzle", () => {
  const program = `
    import { defineTool, InputError, run } from "tausim";
    import { z } from "zod";
    import agent from "./agent.js";
    import domain from "./domain.js";

    console.log(JSON.stringify(await run({ domain, agent })));
    const tasks = [{ id: "typo", scenario: "Any.", actions: [{ tool: "dim", arguments: { id: "hall", bye: 2 } }] }];
    await run({ domain: { ...domain, tasks } }).catch((error) => error instanceof InputError && console.error(error.message));
    // @ts-expect-error The input's type reaches the tool.
    defineTool({ name: "a", description: "", effect: "none", input: z.object({ n: z.number() }), run: ({ n }) => n.length });
  `;
  const cwd = compiled({ "domain.ts": LAMPS, "agent.ts": LAMPS_AGENT, "program.ts": program });
  const played = shell("node program.js", cwd);
  expectLampsPlayed(played);
  expect(played.stderr).toMatch(/arguments\.bye.*\n.*Did you mean "by"/);
});

/** The example of docs/domains.md. */
function extendedRetail(): Record<string, string> {
  const section = readFileSync(packagePath("docs", "domains.md"), "utf8").split("## Extending a bundled domain")[1];
  return { "shop.ts": /^```ts\n([\s\S]+?)^```$/m.exec(section ?? "")?.[1] ?? "" };
}

it.each([
  ["with", projectWith],
  ["without", folderWith],
])("extends a bundled domain %s node_modules", (_, make) => {
  const cwd = make(extendedRetail());
  const play = (flags: string) => resultOf(`tausim run --domain shop.ts ${flags}`, cwd);
  expect(play("--task-split-name gate --num-tasks 3")).toMatchObject({ domain: "shop", planned: 3, passed: 3 });
  expect(play("--task-ids newsletter --agent oracle")).toMatchObject({ planned: 1, passed: 1 });
  expect(play("--task-ids newsletter --agent idle")).toMatchObject({ planned: 1, failedChecks: { state: 1 } });
});

it("plays and types a bundled domain that a program extended with its own zod and drizzle", () => {
  const program = `
    import { run } from "tausim";
    import { reservations } from "tausim/domains/airline";
    import { phone } from "tausim/domains/telecom";
    import domain from "./shop.js";

    console.log(JSON.stringify(await run({ domain, agent: "oracle", taskIds: ["newsletter"] })));
    // @ts-expect-error The tables have their types.
    [reservations.colour];
    // @ts-expect-error
    [phone.colour];
  `;
  const cwd = compiled({ ...extendedRetail(), "program.ts": program });
  const { stdout, stderr } = shell("node program.js", cwd);
  expect(JSON.parse(stdout || "{}"), stderr).toMatchObject({ planned: 1, passed: 1 });
});

it("gives users' modules the whole of zod and drizzle", async () => {
  const packages = ["zod", "drizzle-orm", "drizzle-orm/sqlite-core"];
  const cwd = folderWith({
    "domain.ts": `
      ${packages.map((name, at) => `import * as package${at} from "${name}";`).join("\n")}
      const { z } = package0;
      const parts = [package0, package1, package2, z, z.core, z.locales];
      console.error("has", JSON.stringify(parts.map((part) => Object.keys(part).sort())));
      z.config(z.locales.fr());
      console.error(z.fromJSONSchema({ type: "string" }).safeParse(1).error.issues[0].message);`,
  });
  const { stderr } = shell("tausim list --domain domain.ts", cwd);
  const { z } = await import("zod");
  const parts = [...(await Promise.all(packages.map((name) => import(name)))), z, z.core, z.locales];
  expect(JSON.parse(/^has (.*)/m.exec(stderr)?.[1] ?? "[]")).toEqual(parts.map((part) => Object.keys(part).sort()));
  expect(stderr).toContain("Entrée invalide");
});

it("points at the user's line when a bundled package throws", () => {
  const cwd = folderWith({ "domain.ts": 'import { z } from "zod";\n\nz.fromJSONSchema({ type: "colour" });\n' });
  expect(shell("tausim list --domain domain.ts", cwd).stderr).toMatch(/Correct the code at .*domain\.ts:3\./);
});
