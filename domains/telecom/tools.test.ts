import { describe, expect, test } from "vitest";
import type { JsonObject } from "../../src/define.js";
import { buildSeed } from "../../src/env/sqlite/seed.js";
import { SqliteWorld } from "../../src/env/sqlite/world.js";
import type { SetupStep } from "../../src/env/task.js";
import { outcomeText, perform } from "../../src/env/world.js";
import telecom from "./index.js";
import { tau2 } from "./tau2.js";

const line = { customer_id: "C7", line_id: "L70" };

const carrier: JsonObject = {
  plans: [{ plan_id: "P1", name: "Ten", data_limit_gb: 10, price_per_month: 30, data_refueling_price_per_gb: 4 }],
  devices: [{ device_id: "D1", device_type: "phone", model: "Wren", activation_date: "2024-05-06T07:08:09" }],
  lines: [
    { line_id: "L71", phone_number: "555-300-0171", status: "Active", plan_id: "P1" },
    { line_id: "L70", phone_number: "555-300-0170", status: "Active", plan_id: "P1", device_id: "D1" },
  ],
  customers: [
    {
      customer_id: "C7",
      full_name: "Ilse Kirwan",
      date_of_birth: "1971-04-09",
      email: "ilse@example.com",
      phone_number: "555-300-0100",
      address: { street: "4 Heron Way", city: "Boise", state: "ID", zip_code: "83711" },
      line_ids: ["L70", "L71"],
    },
  ],
  bills: [],
};

const worldOf = (user: JsonObject = {}) =>
  new SqliteWorld(telecom, buildSeed(telecom.schema, tau2.rows({ agent: carrier, user })));
const shared = worldOf();
const step = (call: string, args: JsonObject = {}): SetupStep => ({ call, arguments: args });
const overdue = step("suspend_line_for_overdue_bill", { ...line, new_bill_id: "B9", contract_ended: false });

function episode(setup: SetupStep[] = [], world = shared) {
  let state = world.start([step("set_user_info", { name: "Ilse Kirwan", phone_number: "555-300-0170" }), ...setup]);
  return {
    call(tool: string, args: JsonObject = {}): string {
      const outcome = perform(world, state, { tool, arguments: args });
      state = outcome.state;
      return outcomeText(outcome);
    },
    holds: (name: string, args: JsonObject) => world.holds(state, name, args),
    state: () => state,
  };
}

describe("the carrier", () => {
  test("finds a customer by a line's number and lists their lines in the account's order", () => {
    const customer = JSON.parse(episode().call("get_customer_by_phone", { phone_number: "555-300-0171" }));
    expect(customer).toMatchObject({ customer_id: "C7", line_ids: ["L70", "L71"], address: { city: "Boise" } });
  });

  test("writes date-times with a space", () => {
    expect(JSON.parse(episode().call("get_details_by_id", { id: "D1" })).activation_date).toBe("2024-05-06 07:08:09");
  });

  test("gives a new draft bill the same id whatever came before (T3)", () => {
    const draftAfter = (setup: SetupStep[]) => {
      const { call } = episode(setup);
      call("refuel_data", { ...line, gb_amount: 1.5 });
      return JSON.parse(call("get_bills_for_customer", { customer_id: "C7" }));
    };
    expect(draftAfter([])).toMatchObject([{ bill_id: "B70001", status: "Draft", total_due: 6 }]);
    expect(draftAfter([step("enable_roaming", line)])).toEqual(draftAfter([]));
  });

  test("refuels only an active line (T7)", () => {
    expect(episode([overdue]).call("refuel_data", { ...line, gb_amount: 1 })).toMatch(/^Error: .*Suspended/);
  });

  test("reaches one state however the amount was typed (T8)", () => {
    const [whole, decimal] = ["2", "2.0"].map((typed) => {
      const { call, state } = episode();
      call("refuel_data", { ...line, gb_amount: JSON.parse(typed) });
      return state();
    });
    expect(JSON.stringify(whole)).toContain("2 GB at $4.00 per GB");
    expect(decimal).toEqual(whole);
  });
});

test.each<[string, JsonObject]>([
  ["set_network_mode_preference", { mode: 5 }],
  ["set_apn_settings", { apn_settings: "internet" }],
  ["refuel_data", { ...line, gb_amount: true }],
  ["get_bills_for_customer", { customer_id: "C7", limit: -1 }],
  ["get_bills_for_customer", { customer_id: "C7", limit: null }],
  ["get_customer_by_name", { full_name: "Ilse Kirwan", dob: 1971 }],
  ["check_app_status", { app_name: 7 }],
])("%s fails on %j and changes nothing (T4, T5)", (tool, args) => {
  const { call, state } = episode();
  const before = state();
  expect(call(tool, args)).toMatch(/^Error: Invalid arguments/);
  expect(state()).toBe(before);
});

describe("the phone", () => {
  test("keeps a poor VPN to its own episode (T1)", () => {
    const broken = episode([step("break_vpn"), step("disconnect_vpn"), step("connect_vpn")]);
    expect(broken.call("run_speed_test")).toContain("22.00 Mbps");
    expect(episode([step("connect_vpn")]).call("run_speed_test")).toContain("220.00 Mbps");
  });

  test("treats an empty MMSC URL as unset (T6)", () => {
    const { call, holds } = episode();
    expect(holds("assert_can_send_mms", { expected_status: true })).toBe(true);
    call("set_apn_settings", { apn_settings: { mmsc_url: "" } });
    expect(holds("assert_can_send_mms", { expected_status: false })).toBe(true);
  });

  test("resets the APN only at the next restart", () => {
    const { call } = episode([step("break_apn_settings")]);
    expect(call("reset_apn_settings")).toContain("no signal");
    expect(call("reboot_device")).toContain("excellent signal");
  });

  test("and the carrier each take their own store (T11)", () => {
    const { call } = episode([], worldOf({ device: { battery_level: 12 }, surroundings: { is_abroad: true } }));
    expect(call("check_status_bar")).toContain("battery 12%");
    expect(call("run_speed_test")).toContain("No Connection");
    expect(call("get_details_by_id", { id: "L70" })).toContain("555-300-0170");
  });

  test("names the file and field of a malformed store", () => {
    expect(() => tau2.rows({ agent: { ...carrier, bills: "none" }, user: {} })).toThrow(/db\.toml: bills/);
  });
});

describe("sync", () => {
  test("carries a payment request to the phone and the payment back (T2)", () => {
    const { call, holds } = episode([overdue]);
    call("send_payment_request", { customer_id: "C7", bill_id: "B9" });
    expect(call("check_payment_request")).toContain("$30.00 for bill B9");
    expect(holds("assert_no_overdue_bill", { overdue_bill_id: "B9" })).toBe(false);
    call("make_payment");
    expect(holds("assert_no_overdue_bill", { overdue_bill_id: "B9" })).toBe(true);
    expect(call("check_payment_request")).toBe("There is no payment request.");
  });

  test("drops service with a suspension, and needs a search to regain it (T10)", () => {
    const { call } = episode();
    call("suspend_line", { ...line, reason: "lost" });
    expect(call("check_status_bar")).toContain("no signal");
    call("resume_line", line);
    expect(call("check_status_bar")).toContain("no signal");
    expect(call("reboot_device")).toContain("excellent signal");
  });

  test("cuts data when use equals allowance plus refuels", () => {
    const { call } = episode([step("set_data_usage", { ...line, data_used_gb: 11 })]);
    call("refuel_data", { ...line, gb_amount: 1 });
    expect(call("run_speed_test")).toContain("No Connection");
    call("refuel_data", { ...line, gb_amount: 0.5 });
    expect(call("run_speed_test")).toContain("Excellent");
  });
});
