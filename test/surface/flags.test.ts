import { describe, expect, test } from "vitest";
import { cli, scratch } from "../support/cli.js";

const cwd = scratch()("");
const tausim = (...parts: string[]) => cli(parts.join(" ").trim().split(/\s+/), { cwd });

const URL = "http://model.invalid/v1";
const models = (...roles: string[]) =>
  roles
    .map(
      (role) => `--${role}-llm m --${role}-base-url ${URL} --${role}-llm-args {} --${role}-api-key-env KEY
        --${role}-api chat --${role}-price 1,2 --${role}-rpm 1 --${role}-request-timeout 1 --${role}-strict-tools
        --${role}-echo-reasoning --no-${role}-echo-reasoning`,
    )
    .join(" ");

const DATA = "--domain d --tau2-data t";
const TASKS = `${DATA} -d d --tasks t --task-split-name s --task-ids a b --num-tasks 1`;
const SEATS = `--agent a --agent-memory --agent-mcp --user script --plant loop --behaviours terse hedges
  --opening-lines 1 --stop-controller c`;
const EPISODE = `${models("agent", "user", "judge", "stop")} --cache c --replay-only --budgets b --max-steps 1
  --max-errors 1 --max-seconds 1 --timeout 1 --agent-timeout 1 --max-cost 1 --max-tokens 1 --max-calls 1`;
const RESUMABLE = `${EPISODE} --preflight --max-run-cost 1 --max-concurrency 1`;
const RUN = `${TASKS} ${SEATS} ${RESUMABLE} --num-trials 1 --mode dialogue --strict --seed 1 --save-to r`;
const REDIS = "--redis redis://queue.invalid";

/** Each command's positionals, and every flag with a value of its kind. */
const COMMANDS: Record<string, [positionals: string, flags: string]> = {
  run: ["", `${RUN} ${REDIS}`],
  resume: ["r", `${DATA} ${RESUMABLE} ${REDIS} --agent a --close note --episodes a b`],
  serve: [
    "",
    `${TASKS} ${SEATS} ${EPISODE} --port 0 --host 127.0.0.1 --max-episodes 1 --max-body-bytes 1 --idle-seconds 1
      --save-to r --save --no-save --seat agent --mode solo --strict --seed 1`,
  ],
  worker: ["", `${DATA} ${REDIS} --allow a b --max-concurrency 1 --lease-seconds 1`],
  fork: ["r e", `${DATA} ${SEATS} ${RESUMABLE} --at 1 --num-trials 1 --save-to r`],
  gate: ["", `${RUN} --baseline b --update-baseline --junit j`],
  explore: ["", RUN],
  promote: ["r e", "--out o --id i"],
  report: ["r", "--episodes --rates"],
  show: ["r e", "--full"],
  view: ["r", `${DATA} --port 0`],
  compare: ["a b", ""],
  regrade: [
    "r",
    `${DATA} ${models("judge", "stop")} --save-to r --fresh-tasks --strict --rejudge --cache c --replay-only
      --max-concurrency 1`,
  ],
  export: ["r", `${DATA} --format jsonl --out o --passing-only`],
  budgets: ["a b", "--out o --budgets b"],
  "annotate export": ["r", "--out o --format csv --sample 1 --seed 1 --stratify task --show-verdict --annotator a"],
  "annotate import": ["r f", "--annotator a"],
  "annotate report": ["a b", ""],
  review: ["a b", `${DATA} ${models("reviewer")} --save-to r --again --max-concurrency 1`],
  init: ["d", ""],
  list: ["tasks", TASKS],
  audit: ["r", TASKS],
  generate: ["", "--domain d -d d --seed 1 --count 1 --out o --audit --no-audit"],
};

// Help leaves some flags out, so the parser is asked. It refuses the first flag that it does not know, and the last one
// given is made up: if that is the only one named then the rest were accepted, and nothing has been run.
describe("a command takes its released positionals and flags:", () => {
  test.each(Object.entries(COMMANDS))("%s", async (command, [positionals, flags]) => {
    const { status, stderr } = await tausim(command, positionals, flags, "--json --zzzzzz");
    expect(status).toBe(2);
    expect(stderr).toContain("zzzzzz");
    const given = new Set(flags.split(/\s+/));
    expect(stderr.match(/--[\w-]+/g)?.filter((named) => given.has(named)) ?? []).toEqual([]);
  });

  test("which shows, because an unknown flag is named even when another follows it", async () => {
    expect((await tausim("run --domain d --qqqqqq 1 --zzzzzz")).stderr).toContain("--qqqqqq");
  });
});

test.each([
  ["run -d retail --mode", "dialogue solo plan"],
  ["run -d retail --plant", "identity privacy confirmation stale-account loop"],
  ["run -d retail --agent", "llm oracle human reference idle transfer"],
  ["run -d retail --user", "llm human script"],
  [`run -d retail --user script --agent-llm m --agent-base-url ${URL} --agent-api`, "chat responses"],
  [
    `run -d retail --user-llm m --user-base-url ${URL} --behaviours`,
    "hedges changes-subject switches-account fishes changes-mind terse",
  ],
  ["serve --port 0 --seat", "agent user"],
  ["serve --port 0 --mode", "dialogue solo"],
  ["export r --out o --format", "tau2 jsonl csv junit html chat"],
  ["annotate export r --out o --format", "csv jsonl label-studio"],
  ["annotate export r --out o --stratify", "verdict ending task"],
  ["list -d retail", "tasks tools policy"],
])("`%s` offers %s", async (command, choices) => {
  const { status, stderr } = await tausim(command, "zzzzzz");
  expect(status).toBe(2);
  expect(stderr.split(/[^\w-]+/)).toEqual(expect.arrayContaining(["zzzzzz", ...choices.split(" ")]));
});

test.each(["--help", "-h"])("%s lists every command", async (flag) => {
  const { status, stdout } = await tausim(flag);
  expect(status).toBe(0);
  expect(stdout.split(/\s+/)).toEqual(expect.arrayContaining(Object.keys(COMMANDS).map((name) => name.split(" ")[0])));
});

test("--version prints the version", async () => {
  expect(await tausim("--version")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^\d+\.\d+\.\d+/) });
});

test.each([
  ["report missing.sqlite", ["missing.sqlite"]],
  [`run -d retail --agent-llm m --agent-base-url ${URL}`, ["--user-llm", "--user script"]],
])("`%s` is bad input: status 2, the cause, and no stack trace", async (command, named) => {
  const { status, stdout, stderr } = await tausim(command, "--json");
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  for (const words of named) expect(stderr).toContain(words);
  expect(stderr).not.toMatch(/^\s+at /m);
});
