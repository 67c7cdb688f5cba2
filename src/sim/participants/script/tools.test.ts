import { describe, expect, test } from "vitest";
import type { JsonObject } from "../../../base/json.js";
import type { Step } from "../../../env/domain.js";
import { nextCall } from "./tools.js";

const tool =
  (effect: "read" | "write") =>
  (name: string, description: string, properties: JsonObject = {}, askedAs: string[] = []) => ({
    name,
    description,
    parameters: { properties },
    effect,
    askedAs,
  });
const [read, write] = [tool("read"), tool("write")];

const router = [
  read("check_lights", "Look at the LEDs on the front of the router."),
  read("check_guest_network", "See whether the guest network is on."),
  read("speed_test", "Measure the speed of your connection."),
  write("restart_router", "Restart the router.", {}, ["box"]),
  write("factory_reset", "Erase every setting of the router."),
  write("toggle_guest_network", "Switch the guest network."),
  write("set_band", "Choose the Wi-Fi band.", { band: { enum: ["2.4ghz", "5ghz"] } }),
  write("set_wifi_password", "Change the Wi-Fi password.", { password: { type: "string" } }),
];
const thermostat = [
  read("readDisplay", "Read what the thermostat's display shows."),
  write("setTemperature", "Set the thermostat's target.", { degrees: { type: "number" } }),
  write("setMode", "Choose what the system does.", { mode: { enum: ["heat", "cool", "off"] } }),
  write("setSchedule", "Use the weekly schedule or not.", { enabled: { type: "boolean" } }),
  write("replace_batteries", "Put new batteries in."),
  write("open_valve", "Open the radiator valve."),
];
const account = { enum: ["checking", "savings"] };
const bank = [
  read("get_balance", "See how much is in an account.", { account }),
  read("list_transactions", "See your recent transactions."),
  write("freeze_card", "Stop your debit card from being used."),
  write("unfreeze_card", "Let your debit card be used again."),
  write("transfer_money", "Move money between accounts.", { amount: { type: "number" }, from: account, to: account }),
  write("confirm_payment", "Approve the pending payment."),
  write("enter_code", "Type in a verification code.", { code: { type: "string" } }),
];

function callsFor(request: string, tools: typeof router, shown = "", used: string[] = [], previous = "") {
  const made: Parameters<typeof nextCall>[1][number][] = [];
  const means = { tools, domain: { tools }, used, previous };
  for (let call = nextCall(request, made, means); call; call = nextCall(request, made, means)) {
    made.push({ ...call, result: shown });
  }
  return made.map((call) => [call.tool, ...Object.values(call.arguments)].join(" ")).join(", ");
}

describe("a router", () => {
  test.each([
    ["Would you be so kind as to power-cycle the router?", "restart_router"],
    ["ok just give the box a quick reboot", "restart_router"],
    ["Turn the router off and back on.", "restart_router"],
    ["What colour are the LEDs?", "check_lights"],
    ["Let's restart it.\n1. **Reboot** the router\n2. Run a speed test", "restart_router, speed_test"],
    ["| # | Action |\n|---|---|\n| 1 | Switch to 5 GHz |\n| 2 | Check the lights |", "set_band 5ghz, check_lights"],
    ["Please check the following:\n- the lights\n- the guest network", "check_lights, check_guest_network"],
    ["The guest network is on, which slows the band. Please disable it.", "toggle_guest_network"],
    ["Change the band from 5 GHz to 2.4 GHz.", "set_band 2.4ghz"],
    ['Change the Wi-Fi password to "Blue Heron 7".', "set_wifi_password Blue Heron 7"],
    ["Call `set_wifi_password(password='a*B')` and then `speed_test`.", "set_wifi_password a*B, speed_test"],
    ["Please do a factory reset.", "factory_reset"],
    ["And the lights?", "check_lights"],
    ["One more speed test, please.", "speed_test"],
    ["Redo the speed test for me?", "speed_test"],
    ["Next up: the guest network. Is it on?", "check_guest_network"],
    ["See if the lights or the guest network are off.", "check_lights, check_guest_network"],
    ["Turn off the guest network, then check its state.", "toggle_guest_network, check_guest_network"],
    ["The guest network's on. Kill it.", "toggle_guest_network"],
    ["How about a reboot?", "restart_router"],
    ["May I trouble you to restart the router?", "restart_router"],
    ["Don't reset the router, just restart it.", "restart_router"],
  ])("%j", (request, calls) => {
    expect(callsFor(request, router)).toBe(calls);
  });

  test.each([
    "Restarting the router clears its memory.",
    "I'll restart the router and change the band to 5 GHz from here.",
    "Would you like to restart the router?",
    "Thanks for running restart_router.",
    "Please don't use factory_reset.",
    "If that doesn't help:\n1. Restart the router\n2. Do a factory reset",
    "So far we have:\n- Reset the router\n- Set the band to 5 GHz",
    "Restart the router if the problem comes back.",
    "Next time, restart the router first.",
    "Please restart your laptop.",
    "Since you tried everything (lights, band, and reboot), a colleague will call.",
    "We may need to reset the router.",
    "Let me know if you can find the box and restart it.",
    "Select Band in the menu.",
    "A restart, however, can help.",
    "The guest network is on. Disable it?",
    "Great speed, anything else?",
    "Please reset your email password.",
    "The guest network is fine. Open Bluetooth and turn it off.",
  ])("does nothing on %j", (message) => {
    expect(callsFor(message, router)).toBe("");
  });

  test.each([
    ["Check the guest network and turn it off.", "Guest network: off", "check_guest_network"],
    ["Check the guest network and turn it off.", "Guest network: on", "check_guest_network, toggle_guest_network"],
    ["Check the lights. If they are red, restart the router.", "All green.", "check_lights"],
    ["Check the lights. If they are red, restart the router.", "One is red.", "check_lights, restart_router"],
  ])("%j goes by seeing %j", (request, shown, calls) => {
    expect(callsFor(request, router, shown)).toBe(calls);
  });

  test("another try repeats the last test, and no change", () => {
    expect(callsFor("Give it another try.", router, "", ["speed_test", "restart_router"])).toBe("speed_test");
    expect(callsFor("Give it another try.", router, "", ["restart_router"])).toBe("");
  });

  test.each([
    ["Did that do the trick?", ["speed_test", "check_lights", "restart_router"], "speed_test"],
    ["Any better?", ["check_lights", "restart_router"], "check_lights"],
    ["Does that work for you?", ["speed_test"], ""],
  ])("%j after %j", (request, used, calls) => {
    expect(callsFor(request, router, "", used)).toBe(calls);
  });

  test.each([
    ["Is the guest network on?", "That's the culprit. Go ahead and turn it off.", "toggle_guest_network"],
    ["Restart the router and check the lights.", "Check them once more.", "check_lights"],
    ["Is the guest network on?", "Your voicemail is on. Turn it off.", ""],
    ["Check the lights and the guest network.", "Look at it again.", ""],
    ["Please restart the router.", "Thanks, that helped.", ""],
  ])("after %j, %j", (previous, request, calls) => {
    expect(callsFor(request, router, "", [], previous)).toBe(calls);
  });

  test("a very long message is read to its end", () => {
    expect(callsFor(`Please ${"set the ".repeat(12_500)}\nCheck the lights.`, router)).toBe("check_lights");
  });
});

test.each([
  ["What does the display say?", "readDisplay"],
  ["bump the temp up to 21.5", "setTemperature 21.5"],
  ["Kindly set the thermostat to 19 degrees and switch the mode to heat.", "setTemperature 19, setMode heat"],
  ["Could you turn the schedule off?", "setSchedule false"],
  ["You'll need to replace the batteries.", "replace_batteries"],
  ["Please open the valve.", "open_valve"],
  ["Please look at the valve and the batteries.", ""],
  ["Check whether the schedule is off.", ""],
])("a thermostat: %j", (request, calls) => {
  expect(callsFor(request, thermostat)).toBe(calls);
});

test.each([
  ["Can you tell me your savings balance?", "get_balance savings"],
  ["Have a look at your recent transactions, then lock the card.", "list_transactions, freeze_card"],
  ["Your card is frozen. Please unblock it.", "unfreeze_card"],
  ["Transfer $1,250.50 from savings to checking.", "transfer_money 1250.5 savings checking"],
  ["Please enter the code 481516.", "enter_code 481516"],
  ["Please approve the payment.", "confirm_payment"],
  ["Please confirm whether the payment went through.", ""],
  ["Can you confirm the payment amount?", ""],
  ["I can freeze the card for you.", ""],
])("a banking app: %j", (request, calls) => {
  expect(callsFor(request, bank)).toBe(calls);
});

test("followRequest is given the steps, and has the last word", () => {
  let given: readonly Step[] | undefined;
  const call = nextCall("If it is on, turn off the guest network.", [], {
    tools: router,
    domain: {
      followRequest: (_request, _made, steps) => {
        given = steps;
        return undefined;
      },
    },
  });
  expect(call).toBeUndefined();
  expect(given).toEqual([
    {
      tool: "toggle_guest_network",
      arguments: {},
      words: "turn off the guest network.",
      turn: "off",
      condition: "if it is on",
    },
  ]);
});

test("a name that is all verb takes any object", () => {
  const tools = [write("switch_on", "Let there be light.")];
  expect(callsFor("Please switch on the lamp.", tools)).toBe("switch_on");
  expect(callsFor("Don't switch on the lamp.", tools)).toBe("");
});
