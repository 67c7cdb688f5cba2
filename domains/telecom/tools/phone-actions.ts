import { z } from "zod";
import { type Db, defineTool } from "../../../src/define.js";
import { dollars } from "../carrier.js";
import { appByName, DEFAULT_APN, NO_WIFI, requestById, search, setAirplaneMode, theApn, thePhone } from "../handset.js";
import { APN_NAMES, NETWORK_MODES, ONLY_ROW, PERMISSIONS } from "../schema.js";
import { appInput, noInput } from "./inputs.js";
import { noSuchApp, onOff, statusBar } from "./screens.js";

export const apnSettings = z.strictObject({
  apn_name: z.enum(APN_NAMES).default(DEFAULT_APN.apn_name),
  reset_at_reboot: z.boolean().default(false),
  mms_apn: z.string().nullable().default(DEFAULT_APN.mms_apn),
  mmsc_url: z.string().nullable().default(DEFAULT_APN.mmsc_url),
  mms_proxy: z.string().nullable().default(null),
  mms_port: z.int().nullable().default(null),
});

/** A change to the phone. Its result ends with the status bar as it is afterwards. */
function action<Input extends z.ZodType>(
  name: string,
  description: string,
  input: Input,
  act: (db: Db, input: z.output<Input>) => string,
) {
  return defineTool({
    name,
    description,
    owner: "user",
    effect: "write",
    input,
    run: (parsed, { db }) => `${act(db, parsed)}\n${statusBar(db)}`,
  });
}

type Switch = "airplane_mode" | "data_enabled" | "roaming_enabled" | "data_saver_mode" | "wifi_calling_enabled";

function toggle(name: string, label: string, field: Switch, set: (db: Db, on: boolean) => void) {
  return action(name, `${label}: turn it off if it is on, and on if it is off.`, noInput, (db) => {
    const on = !thePhone.get(db)[field];
    set(db, on);
    return `${label} is now ${onOff(on)}.`;
  });
}

const setNetworkMode = action(
  "set_network_mode_preference",
  "Choose which kinds of network your phone uses.",
  z.strictObject({ mode: z.string().describe(`One of ${NETWORK_MODES.join(", ")}.`) }),
  (db, { mode }) => {
    const known = NETWORK_MODES.find((candidate) => candidate === mode);
    if (!known) return `"${mode}" is not a network mode. The choices are ${NETWORK_MODES.join(", ")}.`;
    search(db, { network_mode_preference: known });
    return `The preferred network mode is now ${known}.`;
  },
);

const setApnSettings = action(
  "set_apn_settings",
  "Replace the access point (APN) settings. Whatever you leave out takes its default.",
  z.strictObject({ apn_settings: apnSettings }),
  (db, { apn_settings }) => {
    theApn.update(db, apn_settings);
    search(db);
    return `The APN settings are saved, with the name ${apn_settings.apn_name}.`;
  },
);

const resetApnSettings = action(
  "reset_apn_settings",
  "Have the access point (APN) settings return to their defaults at the next restart.",
  noInput,
  (db) => {
    theApn.update(db, { reset_at_reboot: true });
    search(db);
    return "The APN settings will be reset at the next restart.";
  },
);

const rebootDevice = action("reboot_device", "Restart your phone.", noInput, (db) => {
  const resets = theApn.get(db).reset_at_reboot;
  if (resets) theApn.update(db, DEFAULT_APN);
  search(db);
  return `The phone restarted and searched for the network.${resets ? " The APN settings are back to their defaults." : ""}`;
});

const reseatSimCard = action("reseat_sim_card", "Take the SIM card out and put it back in.", noInput, (db) => {
  search(db, { sim_card_missing: false });
  return "The SIM card is back in its tray.";
});

const toggleWifi = action("toggle_wifi", "Wi-Fi: turn it off if it is on, and on if it is off.", noInput, (db) => {
  const { airplane_mode, wifi_enabled } = thePhone.get(db);
  if (airplane_mode) return "Wi-Fi cannot be switched in airplane mode.";
  thePhone.update(db, { wifi_enabled: !wifi_enabled, ...(wifi_enabled && NO_WIFI) });
  return `Wi-Fi is now ${onOff(!wifi_enabled)}.`;
});

const connectVpn = defineTool({
  name: "connect_vpn",
  description: "Connect to your VPN.",
  owner: "user",
  effect: "write",
  input: noInput,
  run(_, { db }) {
    if (thePhone.get(db).vpn_connected) return "The VPN is already connected.";
    thePhone.update(db, { vpn_connected: true });
    return `The VPN is now connected.\n${statusBar(db)}`;
  },
});

const disconnectVpn = action("disconnect_vpn", "Disconnect from your VPN.", noInput, (db) => {
  if (!thePhone.get(db).vpn_connected) return "No VPN was connected.";
  thePhone.update(db, { vpn_connected: false });
  return "The VPN is now off.";
});

const grantAppPermission = action(
  "grant_app_permission",
  "Give an app a permission.",
  appInput.extend({ permission: z.string().describe(`One of ${PERMISSIONS.join(", ")}.`) }),
  (db, { app_name, permission }) => {
    if (!appByName.get(db, app_name)) return noSuchApp(app_name);
    const known = PERMISSIONS.find((candidate) => candidate === permission.toLowerCase());
    if (!known) return `"${permission}" is not a permission. The choices are ${PERMISSIONS.join(", ")}.`;
    appByName.update(db, app_name, { [known]: true });
    return `The ${app_name} app now has the ${known} permission.`;
  },
);

const makePayment = defineTool({
  name: "make_payment",
  description: "Pay the bill that the carrier has asked you to pay.",
  owner: "user",
  effect: "write",
  input: noInput,
  run(_, { db }) {
    const request = requestById.get(db, ONLY_ROW);
    if (!request) return "There is no payment request, so nothing was paid.";
    requestById.update(db, ONLY_ROW, { paid: true });
    return `Paid ${dollars(request.amount_due)} for bill ${request.bill_id}.`;
  },
});

export const phoneActions = [
  toggle("toggle_airplane_mode", "Airplane mode", "airplane_mode", setAirplaneMode),
  toggle("toggle_data", "Mobile data", "data_enabled", (db, on) => search(db, { data_enabled: on })),
  toggle("toggle_roaming", "Data roaming", "roaming_enabled", (db, on) => search(db, { roaming_enabled: on })),
  toggle("toggle_data_saver_mode", "Data saver", "data_saver_mode", (db, on) =>
    thePhone.update(db, { data_saver_mode: on }),
  ),
  toggle("toggle_wifi_calling", "Wi-Fi calling", "wifi_calling_enabled", (db, on) =>
    thePhone.update(db, { wifi_calling_enabled: on }),
  ),
  toggleWifi,
  reseatSimCard,
  setNetworkMode,
  setApnSettings,
  resetApnSettings,
  rebootDevice,
  connectVpn,
  disconnectVpn,
  grantAppPermission,
  makePayment,
];
