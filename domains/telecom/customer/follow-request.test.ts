import { describe, expect, test } from "vitest";
import { toolSpec } from "../../../src/env/tool-spec.js";
import { outcomeText, perform } from "../../../src/env/world.js";
import { nextCall } from "../../../src/sim/participants/script/tools.js";
import { loadDataset } from "../../../test/support/dataset.js";

const { world, domain: telecom } = await loadDataset({ domain: "telecom" });

/** The customer's calls on a phone that has had these set-up steps. */
function callsFor(request: string, setup: string[], domain = telecom) {
  let state = world.start(setup.map((call) => ({ call, arguments: {} })));
  const means = { tools: world.toolsFor("user").map(toolSpec), domain };
  const made: Parameters<typeof nextCall>[1][number][] = [];
  for (let action = nextCall(request, made, means); action; action = nextCall(request, made, means)) {
    const outcome = perform(world, state, action);
    state = outcome.state;
    made.push({ ...action, result: outcomeText(outcome) });
  }
  return made.map((call) => [call.tool, ...Object.values(call.arguments)].join(" "));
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
  ["Could you tell me which preferred network mode is selected?", [], ["check_network_mode_preference"]],
  ["Kindly see which permissions the messaging app has.", [], ["check_app_permissions messaging"]],
  ["Pick up the phone. Tell me what its network status says.", [], ["check_network_status"]],
  ["Look at the VPN's status.", [], ["check_vpn_status"]],
  ["Now pay the $40.10.", [], ["check_payment_request"]],
  ["What do you see in the status bar?", [], ["check_status_bar"]],
  ["Please accept the payment request.", [], ["check_payment_request"]],
  ["Give that photo message one more go.", [], ["can_send_mms"]],
  ["Kindly open the permissions page of the Messaging app.", [], ["check_app_permissions messaging"]],
  ["mind giving your phone a quick reboot?", [], ["reboot_device"]],
  ["Take your phone out of flight mode.", ["turn_airplane_mode_on"], ["check_network_status", "toggle_airplane_mode"]],
  ["Set the network mode to at least 3G.", [], ["set_network_mode_preference 4g_5g_preferred"]],
  ["Set the network mode to 3G only.", [], ["set_network_mode_preference 3g_only"]],
  ["Restart the tablet.", [], ["reboot_device"]],
  ["Pop the SIM out and back in.", [], ["check_sim_status", "reseat_sim_card"]],
  ["The SIM isn't seated. Pull it out and push it back.", [], ["reseat_sim_card"]],
  ["Reseat the SIM then check its status.", [], ["reseat_sim_card", "check_sim_status"]],
  ["What does the phone now report for the SIM?", [], ["check_sim_status"]],
  ["How about your APN settings, what do they show?", [], ["check_apn_settings"]],
  ["Check whether data saver or a VPN is on.", [], ["check_data_restriction_status", "check_vpn_status"]],
  ["I've sent the payment request, go ahead and pay it.", [], ["check_payment_request"]],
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
  "Turn off background data and battery saver.",
  "Restart the messaging app.",
  "Let's enable roaming on your line.",
  "Please reset your network settings.",
  "Roaming is off on your line. Turn it on?",
  "Restart your Wi-Fi router.",
])("touches nothing on %j", (message) => {
  expect(callsFor(message, ["turn_airplane_mode_on"])).toEqual([]);
});

test.each([
  "I've sent the request. Please open it and pay.",
  "I've sent you a payment request for $40, so open it and pay.",
  "Payment request sent! Open it and pay, then let me know.",
  "The request is on your phone now: open it and pay it.",
])("%j asks for the payment", (message) => {
  let asked: string[] = [];
  const followRequest: typeof telecom.followRequest = (_request, _made, steps = []) => {
    asked = steps.map(({ tool }) => tool);
    return undefined;
  };
  callsFor(message, [], { ...telecom, followRequest });
  expect(asked.at(-1)).toBe("make_payment");
});

describe("with neither followRequest nor synonyms", () => {
  const tools = telecom.tools.map((tool) => ({ ...tool, askedAs: undefined }));
  test.each([
    ["Please switch Wi-Fi calling on.", ["toggle_wifi_calling"]],
    ["Enable data roaming, then run a speed test.", ["toggle_roaming", "run_speed_test"]],
    ["Could you power-cycle the handset?", ["reboot_device"]],
    ["Allow the messaging app to use storage.", ["grant_app_permission messaging storage"]],
    ["Try sending a picture message.", ["can_send_mms"]],
    ["Is data saver on? If it is, turn it off.", ["check_data_restriction_status"]],
  ])("%j", (request, calls) => {
    expect(callsFor(request, [], { ...telecom, tools, followRequest: undefined })).toEqual(calls);
  });
});
