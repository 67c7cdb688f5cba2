import { expect, test } from "vitest";
import { toolSpec } from "../../../src/env/tool-spec.js";
import { nextCall } from "../../../src/sim/participants/script/tools.js";
import { loadDataset } from "../../../test/support/dataset.js";

const { world, domain } = await loadDataset({ domain: "telecom" });

/** The steps that the customer hears in a message, as "tool", "tool on" or "tool off". */
function stepsHeard(message: string, previous = ""): string {
  let heard: string[] = [];
  const followRequest: typeof domain.followRequest = (_request, _made, steps = []) => {
    heard = steps.map(({ tool, turn }) => [tool, turn].join(" ").trim());
    return undefined;
  };
  const tools = world.toolsFor("user").map(toolSpec);
  nextCall(message, [], { tools, domain: { ...domain, followRequest }, used: ["run_speed_test"], previous });
  return heard.join(", ");
}

const changesHeard = (message: string, previous?: string) =>
  stepsHeard(message, previous)
    .split(", ")
    .filter((step) => !/^(?:check|run|can)_/.test(step))
    .join(", ");

test.each([
  "I've sent a payment request for $84.20. Please review and accept it.",
  "The request is on its way. Once you've paid it, let me know and I'll resume the line.",
  "Payment request sent. Let me know when it's paid!",
  "You should now see a request for **$84.20**. Please check it and, if the amount is right, complete the payment.",
  "Kindly review the payment request on your device and submit payment at your convenience.",
  "Just sent it over, $84.20 for bill B173837. Go ahead and pay that and ping me.",
  "I have sent the payment request. Please:\n1. Open the request\n2. Confirm the amount\n3. Tap **Pay**",
  "A payment request is waiting on your phone. Could you take care of it?",
  "Please check your payment requests and pay the one for bill B173837.",
  "Please pay the $84.20 request I just sent.",
  "| Step | What to do |\n|---|---|\n| 1 | Open the payment request |\n| 2 | Pay it |",
  "The request has been sent to your phone. All that's left is to approve it.",
])("pays on %j", (message) => expect(changesHeard(message)).toBe("make_payment"));

test.each([
  "Please take the SIM card out, wipe it, and put it back in.",
  "Eject the SIM tray, then slide it back in firmly.",
  "Could you remove and reinsert your SIM?",
  "Your SIM shows as missing. Please re-seat it.",
  "Your SIM isn't being detected, so reseating it is the next step.",
  "Let's get that SIM reseated.",
  "The phone can't see the SIM. Take it out and pop it back in, then tell me what the status bar shows.",
  "**Reseat the SIM:**\n1. Open the tray\n2. Remove the card\n3. Put it back",
  "Kindly remove the SIM card from the device and insert it again.",
  "Check the SIM status, and if it says missing, reseat it.",
  "Next up is the SIM: out, then back in.",
  "Please remove your SIM card and then replace it securely.",
])("reseats the SIM on %j", (message) => expect(changesHeard(message)).toBe("reseat_sim_card"));

test.each([
  ["Check airplane mode. If it's on, switch it off.", "toggle_airplane_mode off"],
  ["Check Data Saver and turn it off.", "toggle_data_saver_mode off"],
  ["Have a look at Data Saver, and if it's enabled, disable it.", "toggle_data_saver_mode off"],
  ["Is Wi-Fi Calling on? If yes, please switch that off.", "toggle_wifi_calling off"],
  ["See whether a VPN is connected, and disconnect it if so.", "disconnect_vpn off"],
  ["Check that mobile data is on, and if not, turn it on.", "toggle_data on"],
  ["Check mobile data. If it isn't on, enable it.", "toggle_data on"],
  ["If Data Saver is on, turn it off.", "toggle_data_saver_mode off"],
  ["If you see a VPN running, please disconnect it.", "disconnect_vpn off"],
  ["Should airplane mode be enabled, kindly disable it.", "toggle_airplane_mode off"],
  ["Check Data Saver (turn it off if it's on).", "toggle_data_saver_mode off"],
  ["Data Saver on? Switch it off.", "toggle_data_saver_mode off"],
  ["Check Data Saver and the VPN, and turn off whichever is on.", "toggle_data_saver_mode off, disconnect_vpn off"],
  ["Mobile data and roaming are both off. Please turn them on.", "toggle_data on, toggle_roaming on"],
  ["Airplane mode is on, and that blocks all signal. Please switch it off.", "toggle_airplane_mode off"],
  ["Data Saver is on. That throttles your speed. Could you turn it off?", "toggle_data_saver_mode off"],
  [
    "1. **Data Saver** – if it's on, turn it off\n2. **VPN** – if connected, disconnect",
    "toggle_data_saver_mode off, disconnect_vpn off",
  ],
  ["Check the APN settings. If the MMSC URL is missing, reset them and reboot.", "reset_apn_settings, reboot_device"],
  ["Check the network mode. If it's not 4G/5G, change it to that.", "set_network_mode_preference"],
  ["If airplane mode is still showing as on, turn it off.", "toggle_airplane_mode off"],
  [
    "| Setting | Action |\n|---|---|\n| Airplane mode | Turn off |\n| Mobile data | Turn on |",
    "toggle_airplane_mode off, toggle_data on",
  ],
  [
    "Please set these:\n\n| Setting | Should be |\n|---|---|\n| Data Saver | **Off** |\n| Data roaming | **On** |",
    "toggle_data_saver_mode off, toggle_roaming on",
  ],
  [
    "| Setting | Now | Change to |\n|---|---|---|\n| Airplane mode | On | Off |\n| Network mode | 2G only | 4G/5G |",
    "toggle_airplane_mode off, set_network_mode_preference",
  ],
  [
    "| # | Check | If so |\n|---|---|---|\n| 1 | Is Data Saver on? | Turn it off |\n| 2 | Is a VPN connected? | Disconnect it |",
    "toggle_data_saver_mode off, disconnect_vpn off",
  ],
  [
    "| Step | Action | Why |\n|---|---|---|\n| 1 | Reset APN settings | Restores the MMSC |\n| 2 | Restart the phone | Applies it |",
    "reset_apn_settings, reboot_device",
  ],
  [
    "| Problem | Fix |\n|---|---|\n| SIM not detected | Reseat it |\n| Wi-Fi calling on | Switch off |",
    "reseat_sim_card, toggle_wifi_calling off",
  ],
  [
    "Here's what I'll have you do:\n\n| 1 | Airplane mode → off |\n| 2 | Mobile data → on |",
    "toggle_airplane_mode off, toggle_data on",
  ],
  ["| Setting | Current | Needed |\n|---|---|---|\n| Mobile data | ❌ Off | ✅ On |", "toggle_data on"],
  [
    "Please make these changes:\n- Airplane mode: **OFF**\n- Mobile data: **ON**",
    "toggle_airplane_mode off, toggle_data on",
  ],
])("makes the changes in %j", (message, changes) => expect(changesHeard(message)).toBe(changes));

test.each([
  "Thanks for running the speed test. What is your phone number?",
  "Good, mobile data is working again. Is there anything else I can help with?",
  "Is the number with the data problem 555-010-2030?",
  "How much data would you like to add?",
  "Are you abroad and roaming at the moment?",
  "Would 1.5 GB of mobile data be enough?",
  "Let me check the network status and the roaming on your line.",
  "Glad the picture messages work! Anything else with your phone or service today?",
  "Your speed test shows 250 Mbps. Are you happy with that speed?",
  "Could you confirm the phone number that has no service?",
  "Please confirm that you'd like 1.5 GB of mobile data added for $3.",
  "Is it OK if I send a payment request for $84.20?",
  "Give me your phone number so I can find the line and check the roaming.",
  "Let's check your signal. First, could you share your phone number?",
  "I'm glad to hear that it is fixed and you can send pictures. Have a nice day and enjoy the connection!",
  "Could you double-check the name?",
  "Have you travelled abroad or changed your SIM recently?",
  "Is the problem no service, slow data, or picture messages?",
  "Which line has the MMS problem?",
  "Tell me your name and date of birth, and I'll look into the signal.",
  "Here is what we fixed:\n\n| Setting | Status |\n|---|---|\n| Airplane mode | Off |\n| Speed test | Excellent |",
  "| Check | Result |\n|---|---|\n| SIM status | Active |\n| Test MMS | Sent |\n| Reset APN | Done |",
  "**Summary**\n- Check SIM: fine\n- Reset APN: done\n- Speed test: 250 Mbps",
  "Mobile data: on. Roaming: on. Signal: excellent. All good?",
  "Let me know if the signal drops again.",
  "Let me know if you have any more trouble with picture messages.",
  "Feel free to run a speed test any time.",
  "Keep an eye on your data usage, and enjoy the faster internet!",
  "Do you want me to enable data roaming on the line?",
  "When did the service stop?",
  "Is this about mobile data or picture messages?",
  "I've enabled roaming. Does that sound good?",
  "Once the payment is made, your line can be resumed. Shall I send the request?",
  "How long has the internet been slow?",
  "Please confirm the payment request amount of $84.20 is OK, and I'll send it.",
  "Your bill is paid and the line is active. Any other questions about your service?",
])("hears no step in %j", (message) => expect(stepsHeard(message)).toBe(""));

test.each([
  ["Please turn off airplane mode so that the signal can come back.", "toggle_airplane_mode off"],
  ["Go to your network settings and disconnect the VPN.", "disconnect_vpn off"],
  ["Your speed is poor and the SIM is fine. Please disconnect the VPN.", "disconnect_vpn off"],
  ["Please restart the phone. After that we'll run a speed test and check the APN.", "reboot_device"],
  ["Please check the SIM status. This tells us whether the network sees it.", "check_sim_status"],
  ["Run a speed test and tell me the result.", "run_speed_test"],
])("hears no more than is asked in %j", (message, steps) => expect(stepsHeard(message)).toBe(steps));

test.each([
  "Start the pass on March 4, and turn on data roaming on each phone when abroad. Anything else?",
  "When you get to Fiji, switch on data roaming and restart the phone.",
  "Remember to turn on data roaming once Jolene lands.",
  "Before the trip, please make sure data roaming is on.",
  "**On arrival:**\n1. Turn on data roaming\n2. Restart the phone",
  "When the new phone arrives, reseat the SIM card and restart it.",
  "Tip: turn on Wi-Fi at home to use less data.",
  "I'd recommend turning on data saver next month.",
])("takes %j as advice for later", (message) => expect(stepsHeard(message)).toBe(""));

test.each([
  ["Once the payment request arrives on your phone, accept it.", "make_payment"],
  ["When you're travelling, roaming has to be on, so please turn on data roaming.", "toggle_roaming on"],
  ["Make sure data roaming is on while you're abroad, and run a speed test.", "toggle_roaming on"],
  ["Turn on data roaming so that it works while abroad.", "toggle_roaming on"],
  ["When you return to the home screen, restart the phone.", "reboot_device"],
  ["Pick up the phone, turn airplane mode off, and then fully restart it.", "toggle_airplane_mode off, reboot_device"],
])("takes %j as meant for now", (message, steps) => expect(changesHeard(message)).toBe(steps));
