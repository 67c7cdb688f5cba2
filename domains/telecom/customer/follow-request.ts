import type { Action, JsonObject, Step } from "../../../src/define.js";

/** Calls on the phone. Each one is answered with its result. */
type Handling<T = void> = Generator<Action, T, string>;

const MESSAGING = { app_name: "messaging" };

/** The screen that shows each switch, and how it reads when the switch is off. */
const SWITCHES: Record<string, { screen: string; off: string }> = {
  toggle_airplane_mode: { screen: "check_network_status", off: "Airplane mode is off" },
  toggle_data: { screen: "check_network_status", off: "Mobile data is off" },
  toggle_roaming: { screen: "check_network_status", off: "Data roaming is off" },
  toggle_data_saver_mode: { screen: "check_data_restriction_status", off: "Data saver is off" },
  toggle_wifi_calling: { screen: "check_wifi_calling_status", off: "Wi-Fi calling is off" },
  toggle_wifi: { screen: "check_wifi_status", off: "Wi-Fi is off" },
};

/** For a remedy asked for only in case something is wrong: the screen to look at, and how it reads when it is. */
const FAULTS: Record<string, { screen: string; wrong: RegExp }> = {
  reset_apn_settings: { screen: "check_apn_settings", wrong: /broken|not set/ },
  reseat_sim_card: { screen: "check_sim_status", wrong: /not detected/ },
  set_network_mode_preference: { screen: "check_network_mode_preference", wrong: /_only/ },
  disconnect_vpn: { screen: "check_vpn_status", wrong: /is connected/ },
};

/** Roaming has a second switch, which is the carrier's. */
const ON_THE_LINE = /roaming (?:\w+ ){0,2}(?:on|for) (?:your|the|this) (?:line|account|plan)/i;

/** The phone in the customer's hand. They do not open a screen again until something has changed. */
class Hand {
  private readonly seen = new Map<string, string>();

  *look(tool: string, args: JsonObject = {}): Handling<string> {
    const screen = this.seen.get(tool) ?? (yield { tool, arguments: args });
    this.seen.set(tool, screen);
    return screen;
  }

  *change(tool: string, args: JsonObject = {}): Handling {
    this.seen.clear();
    yield { tool, arguments: args };
  }
}

/** With no permission named, they grant those that picture messages need. */
function* grant(hand: Hand, { tool, arguments: { permission, ...app } }: Step): Handling {
  const args = { ...MESSAGING, ...app };
  for (const each of permission ? [permission] : ["sms", "storage"]) {
    const held = yield* hand.look("check_app_permissions", args);
    if (!held.includes(String(each))) yield* hand.change(tool, { ...args, permission: each });
  }
}

function* carryOut(hand: Hand, step: Step): Handling {
  const { tool, arguments: args, turn, condition, words } = step;
  if (ON_THE_LINE.test(words)) return;
  if (tool.startsWith("check_app_")) return void (yield* hand.look(tool, { ...MESSAGING, ...args }));
  if (/^(?:check|run|can)_/.test(tool)) return void (yield* hand.look(tool));
  if (tool === "grant_app_permission") return yield* grant(hand, step);
  const [toggle, fault] = [SWITCHES[tool], FAULTS[tool]];
  if (toggle && turn && (yield* hand.look(toggle.screen)).includes(toggle.off) === (turn === "off")) return;
  if (fault && condition && !fault.wrong.test(yield* hand.look(fault.screen))) return;
  if (tool === "make_payment" && !(yield* hand.look("check_payment_request")).includes("request to pay")) return;
  // Nobody can type in access point settings that they were not given.
  if (tool === "set_apn_settings" && !args.apn_settings) return;
  if (tool !== "set_network_mode_preference") return yield* hand.change(tool, args);
  // "At least 3G" does not ask for 3G only.
  yield* hand.change(tool, { mode: (/only/i.test(words) && args.mode) || "4g_5g_preferred" });
}

/** However it is worded, cycling airplane mode is meant to end with it off. */
function endingOnline(steps: readonly Step[]): readonly Step[] {
  const [first, second] = steps.filter(({ tool, turn }) => tool === "toggle_airplane_mode" && turn);
  if (first?.turn !== "off" || second?.turn !== "on") return steps;
  return steps.map((step) => (step === first ? second : step === second ? first : step));
}

function* handle(steps: readonly Step[]): Handling {
  const hand = new Hand();
  for (const step of endingOnline(steps)) yield* carryOut(hand, step);
}

/** The scripted customer's next call on the phone. They do what was asked, and look before they flip a switch. */
export function followRequest(
  _request: string,
  made: readonly { result: string }[],
  steps: readonly Step[] = [],
): Action | undefined {
  const handling = handle(steps);
  let call = handling.next("");
  for (const { result } of made) call = handling.next(result);
  return call.value ?? undefined;
}
