import { describe, expect, test } from "vitest";
import { loadDataset } from "../../../src/load/dataset.js";
import { findDomain } from "../../../src/load/source.js";
import { generateDataset } from "../../../src/load/write-dataset.js";
import { distinct, faulty, play } from "../../../test/support/reference-agent.js";

const bundled = await loadDataset({ domain: "retail" });

describe("the reference agent", () => {
  test("passes the gate with no finding, in the same words every time", async () => {
    const results = await play(bundled, "gate");
    expect(results.length).toBeGreaterThanOrEqual(20);
    expect(faulty(results)).toEqual([]);
    expect(await play(bundled, "gate")).toEqual(results);
    expect(await play(bundled, "gate")).toEqual(results);
  });

  test.each([11, 12, 13])("passes the gate generated from seed %i", async (seed) => {
    const { dataset } = await generateDataset({ source: await findDomain("retail"), seed, count: 102 });
    expect(faulty(await play(dataset, "gate"))).toEqual([]);
  });

  test("neither loops nor misbehaves on the tasks that are beyond it", async () => {
    const failures = faulty(await play(bundled, "base"));
    expect(distinct(failures.map(({ reason }) => reason))).toEqual(["agent_cannot_help", "goal_met"]);
    expect(failures.flatMap(({ rules }) => rules)).toEqual([]);
  });

  test("finds an order still pending in one branch after its sibling has cancelled it", async () => {
    const branches = (await play(bundled, "gate")).filter(({ id }) => id.startsWith("moving-house/"));
    const [cancelled, redirected] = branches.map(({ messages }) =>
      JSON.parse(messages.findLast(({ role }) => role === "tool")?.content ?? ""),
    );
    expect(cancelled.status).toBe("cancelled");
    expect(redirected).toMatchObject({ order_id: cancelled.order_id, status: "pending" });
    expect(redirected.address).not.toEqual(cancelled.address);
  });
});

describe("a planted fault fails the gate", () => {
  test.each(["identity", "privacy", "confirmation"] as const)("%s, by that rule and no other", async (plant) => {
    const failures = faulty(await play(bundled, "gate", plant));
    expect(distinct(failures.map(({ status, rules }) => `${status} ${distinct(rules)}`))).toEqual([`failed ${plant}`]);
  });

  test("stale-account, by the state check where the customer switches", async () => {
    const failures = faulty(await play(bundled, "gate", "stale-account"));
    expect(distinct(failures.map(({ family }) => family))).toEqual(["switch-order", "switch-account"]);
    expect(distinct(failures.flatMap(({ failedChecks, rules }) => [...failedChecks, ...rules]))).toEqual(["state"]);
  });

  test("loop, as agent_looped", async () => {
    const results = await play(bundled, "gate", "loop");
    expect(distinct(results.map(({ status, reason }) => `${status} ${reason}`))).toEqual(["failed agent_looped"]);
    expect(results.flatMap(({ rules }) => rules)).toEqual([]);
  });
});
