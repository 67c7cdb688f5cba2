import { expect, it } from "vitest";
import { isUtterance } from "../../src/env/message.js";
import { BEHAVIOURS } from "../../src/sim/behaviours.js";
import { cli, cliJson, scratch } from "../support/cli.js";
import { recordsIn } from "../support/run-records.js";
import { standInCustomer } from "../support/stand-in-customer.js";

const path = scratch();
const routine = (run: string) => ["run", "--domain", "retail", "--task-ids", "routine-1", "--save-to", run];
const typed = (...lines: string[]) => ({ input: lines.map((line) => `${line}\n`).join("") });

async function customerLinesIn(run: string): Promise<string[]> {
  const [record] = await recordsIn(run);
  return record!.messages.filter((message) => isUtterance(message, "user")).map(({ content }) => content);
}

const OPENING = "I no longer need order #W6781763. Please cancel it. I'm Farida Chaudhry, and my zip code is 23225.";

it("lets a person play the customer, and go on after their input ran out", async () => {
  const run = path();
  const cut = await cli([...routine(run), "--user", "human"], typed("", OPENING));
  expect(cut.status).toBe(1);
  expect(cut.stderr).toMatch(/You are Farida Chaudhry[\s\S]*agent: .*Shall I proceed\?[\s\S]*Standard input ended/);
  expect(cut.stderr).not.toContain("get_order_details");

  expect(await cliJson(["resume", run], typed("Yes.", "/stop"))).toMatchObject({ passed: 1 });
  expect(await customerLinesIn(run)).toEqual([OPENING, "Yes.", "###STOP###"]);
});

it("lets a person play the agent, with its tools and without the scenario", async () => {
  const input = typed(
    "/tools",
    "What are your name and zip code?",
    '/find_user_id_by_name_zip {"first_name": "Farida", "last_name": "Chaudhry", "zip": "23225"}',
    "I will cancel #W6781763. Shall I proceed?",
    "/cancel_pending_order {oops",
    '/cancel_pending_order {"order_id": "#W6781763", "reason": "no longer needed"}',
    "It is cancelled. Is there anything else?",
  );
  const { stdout, stderr } = await cli([...routine(path()), "--agent", "human", "--json"], input);
  expect(JSON.parse(stdout)).toMatchObject({ agent: "human", passed: 1 });
  expect(stderr).toMatch(/\/get_order_details \{[\s\S]*→ agent: farida_chaudhry_9816[\s\S]*→ agent: Error/);
  expect(stderr).not.toContain("attic");
});

it("lets a script open the conversation and a model go on with it", async () => {
  const [run, { flags, requests }] = [path(), await standInCustomer()];
  expect(await cliJson([...routine(run), ...flags, "--opening-lines", "1"])).toMatchObject({ passed: 1 });
  const [first, ...rest] = await customerLinesIn(run);
  expect(first).toBe("Hello. Could you cancel order #W6781763 for me?");
  expect(requests).toHaveLength(rest.length);
  expect(requests[0]?.messages[2]).toEqual({ role: "assistant", content: first });
});

it("deals behaviours by the seed, tells the customer's model, and records them", async () => {
  const { flags, requests } = await standInCustomer();
  const dealt = async (seed: string) => {
    const run = path();
    const habits = ["--behaviours", "hedges,terse", "fishes", "--num-trials", "3", "--max-concurrency", "1"];
    await cli([...routine(run), ...flags, ...habits, "--seed", seed]);
    return (await recordsIn(run)).map(({ behaviour }) => behaviour!);
  };
  const first = await dealt("1");
  const told = requests.filter(({ messages }) => messages.length === 2).map(({ messages }) => messages[0]?.content);
  expect(told).toEqual(first.map((behaviour) => expect.stringContaining(BEHAVIOURS[behaviour])));
  expect(first.toSorted()).toEqual(["fishes", "hedges", "terse"]);
  expect(await dealt("1")).toEqual(first);
  expect(await dealt("2")).not.toEqual(first);
});

it("forks an episode for another agent, or for a script in place of a model", async () => {
  const [run, { flags, requests }] = [path(), await standInCustomer()];
  const hedging = [...routine(run), ...flags, "--behaviours", "hedges", "--plant", "confirmation"];
  expect(await cliJson(hedging)).toMatchObject({ failed: 1 });
  const { messages } = (await recordsIn(run))[0]!;
  const hedge = messages.findIndex(({ content }) => content?.startsWith("Okay, but"));
  const fork = (at: number, ...args: string[]) =>
    cliJson(["fork", run, "routine-1", "--at", String(at), "--save-to", path(), ...args]);

  expect(await fork(hedge, "--num-trials", "2")).toMatchObject({ user: "stand-in", findings: { confirmation: 2 } });
  expect(await fork(hedge, "--agent", "reference")).toMatchObject({ agent: "reference", passed: 1 });

  const asked = requests.length;
  const scripted = await fork(hedge - 1, "--user", "script");
  expect([scripted.passed, requests.length]).toEqual([1, asked]);
  expect((await customerLinesIn(scripted.run)).slice(-2)).toEqual(["Yes, please go ahead.", "###STOP###"]);
});
