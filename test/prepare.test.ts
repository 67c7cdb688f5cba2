import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";

const { scripts } = z
  .object({ scripts: z.object({ prepare: z.string() }) })
  .parse(JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")));

// The first npx in a clone links it into the cache, which runs `prepare` and shows none of its output.
test("npx builds a clone only if it is not built, and an install always builds it", async () => {
  const root = mkdtempSync(join(tmpdir(), "tausim-prepare-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const clone = join(root, "clone");
  mkdirSync(join(clone, "dist/web"), { recursive: true });
  writeFileSync(join(clone, "bin.js"), "#!/usr/bin/env node\n");
  const build = `node -e "fs.appendFileSync('dist/web/app.js', '+')"`;
  const manifest = { name: "tausim", version: "0.0.0", bin: "bin.js", scripts: { ...scripts, build } };
  writeFileSync(join(clone, "package.json"), JSON.stringify(manifest));
  const buildsAfter = async (command: string, ...args: string[]) => {
    const emptyCache = mkdtempSync(join(root, "cache-"));
    const options = ["--offline", "--no-audit", "--no-update-notifier", "--cache", emptyCache];
    await promisify(execFile)("npm", [command, ...options, ...args], { cwd: clone });
    return readFileSync(join(clone, "dist/web/app.js"), "utf8").length;
  };

  expect(await buildsAfter("exec", "tausim")).toBe(1);
  expect(await buildsAfter("exec", "tausim")).toBe(1);
  expect(await buildsAfter("install")).toBe(2);
}, 120_000);
