import type { Action, Random } from "../../../src/define.js";
import { MAX_REFUEL_GB } from "../carrier.js";
import { type Account, roundTo } from "./database.js";
import { collect, fallBehind, type Remedy, refuel, suspend } from "./remedies.js";
import { act, holds, idsOf, type Story, step } from "./story.js";

interface Scene {
  account: Account;
  random: Random;
  /** The extra data that the caller would buy. */
  wantedGb: number;
}

/** Something wrong with the caller's phone or line. Making one may edit the account. */
export interface Fault {
  name: string;
  setup?: Story["setup"];
  phoneFix?: Action[];
  carrierFix?: Remedy;
  /** Why the fix takes effect only after a restart. */
  restartFor?: "apn" | "service";
  /** Shows the fix on a phone that something else keeps from working. */
  evidence?: Story["assertions"];
}

/** Makes one of a group of faults that exclude each other. */
export type FaultGroup = (scene: Scene) => Fault;

/** A group whose faults are all in the phone. */
export type PhoneFaultGroup = (scene: Pick<Scene, "random">) => Fault;

export const airplane: PhoneFaultGroup = () => ({
  name: "airplane-mode",
  setup: [step("turn_airplane_mode_on")],
  phoneFix: [act("toggle_airplane_mode")],
});

export const looseSim: PhoneFaultGroup = () => ({
  name: "loose-sim",
  setup: [step("unseat_sim_card")],
  phoneFix: [act("reseat_sim_card")],
});

export const lockedSim: PhoneFaultGroup = ({ random }) => {
  const mode = random.pick(["pin", "puk"]);
  return { name: `sim-${mode}-lock`, setup: [step("lock_sim_card", { mode })] };
};

export const brokenApn: PhoneFaultGroup = () => ({
  name: "broken-apn",
  setup: [step("break_apn_settings")],
  phoneFix: [act("reset_apn_settings")],
  restartFor: "apn",
});

export const overdueBills: FaultGroup = ({ account, random }) => {
  suspend(account.own);
  const { actions, amounts } = collect(account, fallBehind(account, random));
  return {
    name: "overdue-bills",
    carrierFix: { actions: [...actions, act("resume_line", idsOf(account.own))], amounts },
    restartFor: "service",
  };
};

export const endedContract: FaultGroup = ({ account, random }) => {
  suspend(account.own);
  account.own.line.contract_end_date = random.pick(["2025-01-31", "2025-02-14"]);
  return { name: "ended-contract", carrierFix: collect(account, fallBehind(account, random)) };
};

/** The caller is abroad, and roaming is off on the phone, on the line, or on both. */
export const roaming: FaultGroup = ({ account: { own }, random }) => {
  const offOn = random.pick(["phone", "line", "both"]);
  own.line.roaming_enabled = offOn === "phone";
  return {
    name: `roaming-off-on-${offOn}`,
    setup: [step(offOn === "line" ? "turn_roaming_on" : "turn_roaming_off")],
    phoneFix: offOn === "line" ? [] : [act("toggle_roaming")],
    carrierFix: { actions: offOn === "phone" ? [] : [act("enable_roaming", idsOf(own))], amounts: [] },
    evidence: [holds("assert_mobile_roaming_status", true)],
  };
};

export const dataOff: PhoneFaultGroup = () => ({
  name: "data-off",
  setup: [step("turn_data_off")],
  phoneFix: [act("toggle_data")],
});

function overrun({ own: { line, plan } }: Account, refuelledGb: number, beyondGb: number): void {
  line.data_refueling_gb = refuelledGb;
  line.data_used_gb = roundTo(1, plan.data_limit_gb + refuelledGb + beyondGb);
}

/** Over by less than the smallest refuel, so whatever the caller buys brings data back. */
export const allowanceUsedUp: FaultGroup = ({ account, random, wantedGb }) => {
  overrun(account, random.pick([0, 0, 0, 0.5, 1]), random.int(0, 4) / 10);
  return { name: "allowance-used-up", carrierFix: refuel(account.own, wantedGb) };
};

export const beyondRefuel: FaultGroup = ({ account, random }) => {
  const refuelledGb = random.pick([0, MAX_REFUEL_GB]);
  overrun(account, refuelledGb, MAX_REFUEL_GB - refuelledGb + random.int(3, 15) / 10);
  return { name: "beyond-refuel", carrierFix: { actions: [act("get_data_usage", idsOf(account.own))], amounts: [] } };
};

export const dataSaver: PhoneFaultGroup = () => ({
  name: "data-saver",
  setup: [step("turn_data_saver_mode_on")],
  phoneFix: [act("toggle_data_saver_mode")],
});

const stuckOn = (mode: string): Fault => ({
  name: mode.replace("_", "-"),
  setup: [step("set_network_mode_preference", { mode })],
  phoneFix: [act("set_network_mode_preference", { mode: "4g_5g_preferred" })],
});

export const slowMode: PhoneFaultGroup = ({ random }) => stuckOn(random.pick(["2g_only", "3g_only", "4g_only"]));
export const only2g: PhoneFaultGroup = () => stuckOn("2g_only");

export const poorVpn: PhoneFaultGroup = () => ({
  name: "poor-vpn",
  setup: [step("break_vpn")],
  phoneFix: [act("disconnect_vpn")],
});

export const wifiCalling: PhoneFaultGroup = () => ({
  name: "wifi-calling",
  setup: [step("set_wifi_calling", { enabled: true, mms_over_wifi: true })],
  phoneFix: [act("toggle_wifi_calling")],
});

export const missingMmsc: PhoneFaultGroup = () => ({
  name: "missing-mmsc",
  setup: [step("break_apn_mms_setting")],
  phoneFix: [act("reset_apn_settings")],
  restartFor: "apn",
});

export const permissions: PhoneFaultGroup = ({ random }) => {
  const missing = random.pick([["sms"], ["storage"], ["sms", "storage"]]);
  const app_name = "messaging";
  return {
    name: `no-${missing.join("-or-")}-permission`,
    setup: missing.map((permission) => step("remove_app_permission", { app_name, permission })),
    phoneFix: [
      act("check_installed_apps"),
      ...missing.map((permission) => act("grant_app_permission", { app_name, permission })),
    ],
  };
};
