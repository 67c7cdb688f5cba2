import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { test } from "node:test";

const run = (agent) =>
  JSON.parse(execSync(`tausim run --domain . --agent ${agent} --json`, { cwd: new URL(".", import.meta.url) }));

test("the reference agent passes every task", () => {
  const { passed, planned } = run("reference");
  assert.equal(passed, planned);
});

test("doing nothing passes no task", () => {
  assert.equal(run("idle").passed, 0);
});
