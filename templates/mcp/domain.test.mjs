import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

function tausim(command) {
  const options = { cwd: new URL(".", import.meta.url), shell: true, encoding: "utf8" };
  const { stdout, stderr } = spawnSync(`tausim ${command} --domain . --json`, options);
  assert.ok(stdout, stderr);
  return JSON.parse(stdout);
}

test("the reference agent passes every task", () => {
  const { passed, planned } = tausim("run");
  assert.equal(passed, planned);
});

test("the tasks are sound, and the server repeats itself", () => {
  assert.deepEqual(tausim("audit").problems, []);
});
