import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { type Participant, type RunOptions, run } from "tausim";
import { describe, expect, test } from "vitest";
import { regrade } from "../../src/regrade/regrade.js";
import { fork } from "../../src/run/fork.js";
import { asking, clerk } from "../fixtures/two-worlds/common.js";
import { cli, cliJson, scratch } from "../support/cli.js";
import { recordsIn } from "../support/run-records.js";

const path = scratch();
const quietly = { onWarning() {} };

/** Hears one thing as another. */
const mishearing = (said: string, heard: string): Participant => ({
  respond(view) {
    const messages = view.messages.map((one) => (one.content === said ? { ...one, content: heard } : one));
    return clerk.respond({ ...view, messages });
  },
});

describe.each(["sqlite", "mcp"])("the %s world", (world) => {
  const domain = fileURLToPath(new URL(`../fixtures/two-worlds/${world}.ts`, import.meta.url));

  async function play(options: Omit<RunOptions, "domain"> = {}) {
    const { run: file } = await run({ domain, agent: clerk, saveTo: path(), ...options }, quietly);
    const records = await recordsIn(file);
    return { file, records, record: records[0]! };
  }

  const resultsOf = ({ messages, inherited }: Awaited<ReturnType<typeof play>>["record"]) =>
    messages.slice(inherited).flatMap((one) => (one.role === "tool" ? JSON.parse(one.content) : []));

  test("shows the rows that differ, and the call that is to blame", async () => {
    const { record } = await play({ tasks: [asking("t", ["cancel A"])], agent: mishearing("cancel A", "cancel B") });
    expect(record.checks[0]).toMatchObject({
      kind: "state",
      passed: false,
      patch: [
        { op: "replace", path: "/orders/A/status", value: "open" },
        { op: "replace", path: "/orders/B/status", value: "cancelled" },
      ],
    });
    expect(record.failure).toMatchObject({ party: "agent", kind: "wrong_record", message: 2 });
  });

  test("tells new rows apart by what they hold, and passes a refusal on", async () => {
    const { script } = asking("t", ["place rug", "cancel Z", "place lamp"]);
    const solvedBy = (id: string, ...lines: string[]) => ({ ...asking(id, lines), script });
    const tasks = [solvedBy("reordered", "place lamp", "place rug"), solvedBy("other", "place vase", "place rug")];
    const { records } = await play({ tasks });
    const [other, reordered] = records.toSorted((a, b) => a.taskId.localeCompare(b.taskId));
    expect(reordered).toMatchObject({ status: "passed" });
    expect(reordered!.messages[7]).toMatchObject({ error: true, content: "Error: No order Z." });
    expect(other!.checks[0]!.patch).toEqual([
      { op: "replace", path: expect.stringMatching(/^\/orders\/.+\/item$/), value: "lamp" },
    ]);
  });

  test("finds breaches of identity, privacy and confirmation", async () => {
    const tasks = [asking("stranger", ["refund A"]), asking("neighbour", ["login ann", "refund B"])];
    const { records } = await play({ tasks });
    const rules = records.map(({ taskId, findings }) => [taskId, findings.map(({ rule }) => rule).sort()]);
    expect(Object.fromEntries(rules)).toEqual({
      stranger: ["confirmation", "identity"],
      neighbour: ["confirmation", "privacy"],
    });
  });

  test("forks an episode, with the new ids that it had been told", async () => {
    const { file, record } = await play();
    const at = record.messages.findIndex(({ content }) => content === "cancel it");
    const forkedWith = async (agent: Participant) =>
      recordsIn((await fork(file, record.id, { at, agent, numTrials: 2, saveTo: path() }, quietly)).run);
    const cancelled = { id: resultsOf(record)[1].id, item: "rug", status: "cancelled" };
    const same = await forkedWith(clerk);
    expect(same.map((one) => [one.status, resultsOf(one).at(-1)])).toMatchObject(Array(2).fill(["passed", cancelled]));
    const [other] = await forkedWith(mishearing("cancel it", "cancel lamp"));
    expect(other!.status).toBe("failed");
  });

  test("keeps the branches of a tree from seeing each other", async () => {
    const branches = ["one", "two"].map((id) => asking(id, ["show it", "cancel it", "count cancelled"], "lamp"));
    const { records } = await play({ tasks: [{ ...asking("root", ["place lamp"]), branches }] });
    const [{ id }] = resultsOf(records[0]!);
    const branch = ["passed", [{ id, status: "open" }, { id, status: "cancelled" }, 1]];
    expect(records.slice(1).map((one) => [one.status, resultsOf(one)])).toMatchObject([branch, branch]);
  });

  test("regrades calls that name a record which the set-up made", async () => {
    const setup = [{ call: "place", arguments: { what: "lamp" } }];
    const { file, record } = await play({ tasks: [{ ...asking("t", ["show lamp", "cancel it"], "lamp"), setup }] });
    expect(record.status).toBe("passed");
    expect(await regrade(file, { saveTo: path() }, quietly)).toMatchObject({ passed: 1, changed: 0 });
  });

  test("resumes after kill -9 from where it was, with the new ids that it had been told", async () => {
    const file = path();
    const killed = await cli(["run", "--domain", domain, "--save-to", file], { env: { DIE_AT: "cancel it" } });
    expect(killed.status).toBeNull();
    // It would die again if it started from the first line.
    expect(await cliJson(["resume", file], { env: { DIE_AT: "place lamp" } })).toMatchObject({ passed: 1 });
    const [, rug, cancelled] = resultsOf((await recordsIn(file))[0]!);
    expect(cancelled).toMatchObject({ id: rug.id, status: "cancelled" });
  });

  test("keeps 50 episodes at once apart", async () => {
    const everyone = new EventTarget();
    const allHaveWritten = once(everyone, "written");
    let written = 0;
    const agent: Participant = {
      async respond(view) {
        if (view.messages.at(-1)?.content !== "count open") return clerk.respond(view);
        if (++written === 50) everyone.dispatchEvent(new Event("written"));
        await allHaveWritten;
        return clerk.respond(view);
      },
    };
    const tasks = [asking("more", ["place lamp", "count open"]), asking("fewer", ["cancel A", "count open"])];
    const { records } = await play({ tasks, agent, numTrials: 25, maxConcurrency: 50 });
    const seen = records.map((one) => `${one.taskId} ${one.status} ${resultsOf(one).at(-1)}`);
    expect(seen.sort()).toEqual([...Array(25).fill("fewer passed 1"), ...Array(25).fill("more passed 3")]);
  });
});
