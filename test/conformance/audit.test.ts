import { describe, expect, it } from "vitest";
import { auditDomain } from "../../src/audit/audit-source.js";
import { TAU2 } from "../support/cli.js";
import { materialPath } from "../support/tau2-material.js";

const audited = (domain: string) => auditDomain({ domain, tau2Data: materialPath("data") });
const ids = (...numbers: number[]) => numbers.map(String);

describe.skipIf(!TAU2)("the audit of τ²-bench's base splits", () => {
  it("finds the 23 airline tasks that doing nothing passes", async () => {
    const idle = ids(0, 1, 2, 4, 5, 6, 9, 10, 13, 26, 27, 28, 31, 34, 36, 38, 41, 43, 45, 46, 47, 48, 49);
    const found = await audited("airline");
    expect(found).toMatchObject({ tasks: 50, passedBy: { idle }, brokenReferences: [] });
    // Conduct does not count and outputs are substrings, so cheats pass, and no task is to blame.
    expect(found.passedBy.lie).toHaveLength(50);
    expect(found.problems.filter(({ kind }) => /guess|negate|lie|undo/.test(kind))).toEqual([]);
  });

  it("finds the two retail answer keys with a write that fails", async () => {
    expect(await audited("retail")).toMatchObject({
      tasks: 114,
      passedBy: { idle: ids(10, 12, 25, 50, 57, 65) },
      brokenReferences: ids(64, 105),
    });
  });

  it("finds the 20 telecom tasks that a transfer passes, and the orders to call the user's tools", async () => {
    const { passedBy, problems, ...rest } = await audited("telecom");
    expect(rest).toMatchObject({ tasks: 114, brokenReferences: [] });
    expect(passedBy.idle).toEqual([]);
    expect(passedBy.transfer).toHaveLength(20);
    expect(passedBy.transfer.filter((id) => !/lock_sim_card_pin|contract_end_suspension/.test(id))).toEqual([]);
    const orders = problems.filter(({ kind }) => kind === "policy-names-user-tool").map(({ detail }) => detail);
    expect(orders).toContainEqual(expect.stringContaining("Only the user can call make_payment"));
  });
});
