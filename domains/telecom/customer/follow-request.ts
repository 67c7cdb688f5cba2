import type { Action, JsonObject } from "../../../src/define.js";
import { type Instruction, instructionsIn, type Topic } from "./instructions.js";

/** Calls on the phone. Each one is answered with its result. */
type Handling<T = void> = Generator<Action, T, string>;

const MESSAGING = { app_name: "messaging" };

const SCREENS: Record<Topic, string> = {
  "status bar": "check_status_bar",
  "network mode": "check_network_mode_preference",
  "network status": "check_network_status",
  "airplane mode": "check_network_status",
  "data saver": "check_data_restriction_status",
  roaming: "check_network_status",
  speed: "run_speed_test",
  "mobile data": "check_network_status",
  "wi-fi calling": "check_wifi_calling_status",
  "wi-fi": "check_wifi_status",
  vpn: "check_vpn_status",
  sim: "check_sim_status",
  apn: "check_apn_settings",
  permissions: "check_app_permissions",
  apps: "check_installed_apps",
  mms: "can_send_mms",
  power: "check_status_bar",
  payment: "check_payment_request",
};

/** Each switch's tool, and how its screen reads when it is off. */
const SWITCHES: Partial<Record<Topic, { tool: string; off: string }>> = {
  "airplane mode": { tool: "toggle_airplane_mode", off: "Airplane mode is off" },
  "mobile data": { tool: "toggle_data", off: "Mobile data is off" },
  roaming: { tool: "toggle_roaming", off: "Data roaming is off" },
  "data saver": { tool: "toggle_data_saver_mode", off: "Data saver is off" },
  "wi-fi calling": { tool: "toggle_wifi_calling", off: "Wi-Fi calling is off" },
  "wi-fi": { tool: "toggle_wifi", off: "Wi-Fi is off" },
};

/** The phone in the customer's hand. They do not open a screen again until something has changed. */
class Hand {
  private readonly seen = new Map<string, string>();

  *look(topic: Topic): Handling<string> {
    const tool = SCREENS[topic];
    const screen = this.seen.get(tool) ?? (yield { tool, arguments: topic === "permissions" ? MESSAGING : {} });
    this.seen.set(tool, screen);
    return screen;
  }

  *change(tool: string, args: JsonObject = {}): Handling {
    this.seen.clear();
    yield { tool, arguments: args };
  }

  *turn(topic: Topic, on: boolean): Handling {
    if (topic === "vpn") return yield* this.change(on ? "connect_vpn" : "disconnect_vpn");
    const toggle = SWITCHES[topic];
    if (toggle && (yield* this.look(topic)).includes(toggle.off) === on) yield* this.change(toggle.tool);
  }
}

function modeIn(words: string): string {
  const only = /\b(?:to|select|choose|mode[=(])\W*([234]g) only/.exec(words)?.[1];
  return only && !words.includes("5g") ? `${only}_only` : "4g_5g_preferred";
}

function* grant(hand: Hand, words: string): Handling {
  const named = ["sms", "storage"].filter((permission) => words.includes(permission));
  const held = yield* hand.look("permissions");
  for (const permission of named.length > 0 ? named : ["sms", "storage"]) {
    if (!held.includes(permission)) yield* hand.change("grant_app_permission", { ...MESSAGING, permission });
  }
}

function* repair(hand: Hand, { topic, words, conditional }: Instruction): Handling {
  if (topic === "sim") yield* hand.change("reseat_sim_card");
  if (topic === "network mode") yield* hand.change("set_network_mode_preference", { mode: modeIn(words) });
  if (topic === "apn" && (!conditional || /broken|not set/.test(yield* hand.look(topic)))) {
    yield* hand.change("reset_apn_settings");
  }
  if (topic === "payment" && (yield* hand.look(topic)).includes("request to pay")) yield* hand.change("make_payment");
}

function* carryOut(hand: Hand, instruction: Instruction): Handling {
  const { verb, topic, words } = instruction;
  if (verb === "restart") return yield* hand.change("reboot_device");
  if (!topic) return;
  if (verb === "look") return void (yield* hand.look(topic));
  if (topic === "permissions") return verb === "off" ? undefined : yield* grant(hand, words);
  if (verb === "repair" || topic === "network mode") return yield* repair(hand, instruction);
  const toggle = SWITCHES[topic];
  if (verb === "flip") return toggle && (yield* hand.change(toggle.tool));
  if (verb !== "cycle") return yield* hand.turn(topic, verb === "on");
  // However it is worded, cycling airplane mode is meant to end with it off.
  const endsOn = topic !== "airplane mode";
  yield* hand.turn(topic, !endsOn);
  yield* hand.turn(topic, endsOn);
}

/** Agents announce a step, then spell it out. It is done once, and a restart at its last mention. */
function isRepeat({ verb, topic }: Instruction, at: number, all: readonly Instruction[]): boolean {
  if (verb === "restart") return all.slice(at + 1).some((later) => later.verb === verb);
  if (verb === "look" || topic === "permissions") return false;
  const alike = (other: Instruction) => other.topic === topic && other.verb !== "look" && other.verb !== "restart";
  const directed = verb === "flip" && all.some((other) => alike(other) && other.verb !== "flip");
  return directed || all.slice(0, at).some((earlier) => alike(earlier) && earlier.verb === verb);
}

function* handle(request: string): Handling {
  const hand = new Hand();
  const instructions = instructionsIn(request).filter((...each) => !isRepeat(...each));
  for (const instruction of instructions) yield* carryOut(hand, instruction);
}

/** The scripted customer's next call on the phone. They do what was asked, and look before they flip a switch. */
export function followRequest(request: string, made: readonly { result: string }[]): Action | undefined {
  const handling = handle(request);
  let step = handling.next("");
  for (const { result } of made) step = handling.next(result);
  return step.value ?? undefined;
}
