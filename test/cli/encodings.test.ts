import { expect, it } from "vitest";
import { cli } from "../support/cli.js";
import { folderWith } from "../support/folders.js";

const latin = (text: string) => Buffer.from(text, "latin1");

const DOMAIN = `
import { sqliteTable, text } from "drizzle-orm/sqlite-core";
// Café
const users = sqliteTable("users", { name: text().primaryKey() });
const files = { seed: "seed", documents: "help", policy: { file: "policy.md" }, budgets: "budgets.json" };
export default { name: "cafe", schema: { users }, tools: [], ...files, tasks: [{ id: "own" }] };`;

it("names each file that is not UTF-8 once on standard error, whichever reader opens it", async () => {
  const old = {
    ".env": "GREETING=olé",
    "config.yaml": "# Café\ndomain: .\ntasks: tasks.yaml",
    "policy.md": "Serve café.",
    "budgets.json": '{"classes": []} // Café',
    "help/fees.md": "Café is free.",
    "seed/users.csv": "name\nZoë",
    "tasks.yaml": "{ id: a, scenario: You are Zoë. }",
  };
  const files = Object.entries({ ...old, "domain.mjs": DOMAIN }).map(([name, text]) => [name, latin(text)]);
  const cwd = folderWith(Object.fromEntries(files));
  const { stdout, stderr } = await cli(["list", "--config", "config.yaml", "--json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject([{ scenario: "You are Zoë." }]);
  const lines = stderr.trim().split("\n");

  for (const name of Object.keys(old))
    expect(lines).toContainEqual(expect.stringMatching(`^Warning: .*${name}: .*read as Windows-1252`));
  expect(lines).toContainEqual(expect.stringMatching(/domain\.mjs: read as UTF-8, which it is not/));
  expect(lines).toHaveLength(files.length);
});

it("passes over an empty .env in any encoding", async () => {
  const cwd = folderWith({ ".env": Buffer.from("\ufeff\r\n", "utf16le") });
  expect(await cli(["list", "policy", "--domain", "retail"], { cwd })).toMatchObject({ status: 0, stderr: "" });
});
