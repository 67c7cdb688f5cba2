import { expect, test } from "vitest";
import { outcomeText, perform } from "../../../src/env/world.js";
import { loadDataset } from "../../../src/load/dataset.js";
import { followRequest } from "./follow-request.js";

const { world } = await loadDataset({ domain: "telecom" });

/** The customer's calls on a phone that has had these set-up steps. */
function callsFor(request: string, setup: string[]) {
  let state = world.start(setup.map((call) => ({ call, arguments: {} })));
  const made: { call: string; result: string }[] = [];
  for (let action = followRequest(request, made); action; action = followRequest(request, made)) {
    const outcome = perform(world, state, action);
    state = outcome.state;
    made.push({ call: [action.tool, ...Object.values(action.arguments)].join(" "), result: outcomeText(outcome) });
  }
  return made.map(({ call }) => call);
}

test.each<[string, string[], string[]]>([
  ["Please turn off airplane mode.", ["turn_airplane_mode_on"], ["check_network_status", "toggle_airplane_mode"]],
  ["Please turn off airplane mode.", [], ["check_network_status"]],
  ["Could you switch data roaming on on your phone?", [], ["check_network_status", "toggle_roaming"]],
  ["Use `toggle_data()`, then `run_speed_test()`.", [], ["toggle_data", "run_speed_test"]],
  [
    "Is Data Saver on? It can slow a speed test. If so, try turning it off and run a speed test.",
    ["turn_data_saver_mode_on"],
    ["check_data_restriction_status", "toggle_data_saver_mode", "run_speed_test"],
  ],
  [
    "Let's restart afresh.\n1. **Reset your APN settings.**\n2. Reboot your device.",
    [],
    ["reset_apn_settings", "reboot_device"],
  ],
  ["Check the APN. If it looks wrong, reset it.", [], ["check_apn_settings"]],
  ["Airplane mode is fine. Power off your phone, wait, then turn it back on.", [], ["reboot_device"]],
  [
    "Since it is on 2G only, please change the network mode to 4G/5G.",
    [],
    ["set_network_mode_preference 4g_5g_preferred"],
  ],
  ["What do you see in the status bar?", [], ["check_status_bar"]],
  ["Please accept the payment request.", [], ["check_payment_request"]],
])("%j after %j", (request, setup, calls) => {
  expect(callsFor(request, setup)).toEqual(calls);
});

test.each([
  "Airplane mode turns off every radio, so it can cause this.",
  "Would you like to reset your APN settings?",
  "What is your preferred amount of data?",
  "What is the phone number of the line with the mobile data problem?",
  "I have enabled roaming on your line.",
  "Please confirm that you want me to enable roaming.",
  "Please don't restart your phone yet.",
  "If the problem persists, please reseat the SIM card.",
])("touches nothing on %j", (message) => {
  expect(callsFor(message, ["turn_airplane_mode_on"])).toEqual([]);
});
